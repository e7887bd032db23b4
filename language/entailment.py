"""A cross-encoder trained on entailment: it reads two texts together, and says whether the second follows."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from language.linear import DEVICE, INT8
from language.pretrained import Pretrained
from language.transformer import Transformer

VERDICTS = ("entailment", "neutral", "contradiction")


class CrossEncoder(Transformer):
    """DeBERTa V3 (He et al. 2021), whose positions are relative: it has no longest input."""

    prefix = "deberta."
    projections = ("query_proj", "key_proj", "value_proj")

    def __init__(self, folder: Path, int8: bool = INT8) -> None:
        super().__init__(folder, int8)
        self.scale /= math.sqrt(3)
        distances = self.normalise(self.parameter("encoder.rel_embeddings.weight"), "encoder")
        # The projected distances do not depend on the text. Each is (heads, buckets, size).
        self.distance_queries, self.distance_keys = (
            [
                self._dense(distances, f"encoder.layer.{index}.attention.self.{part}")
                .view(len(distances), self.heads, -1)
                .transpose(0, 1)
                .to(self.attention_type)
                .contiguous()
                for index in range(self.depth)
            ]
            for part in self.projections[:2]
        )

    def verdict(self, opening_state: Tensor) -> Tensor:
        """Log probabilities in the order of VERDICTS, from the last layer's state of the first token."""
        logits = self._dense(functional.gelu(self._dense(opening_state.to(DEVICE), "pooler.dense")), "classifier")
        return logits.log_softmax(-1)[[self.config["label2id"][name] for name in VERDICTS]].cpu()

    def embed(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        return self.look_up(sequences)

    def attention_scores(self, layer: int, query: Tensor, key: Tensor) -> Tensor:
        """Content to content, content to position and position to content (section 3.1 of the DeBERTa paper)."""
        buckets = _buckets(query.shape[2], self.config["position_buckets"], self.config["max_position_embeddings"])
        scores = query @ key.mT
        scores += _by_distance(query, self.distance_keys[layer].index_select(1, buckets.flip(0))).contiguous()
        scores += _by_distance(key, self.distance_queries[layer].index_select(1, buckets)).mT.contiguous()
        return scores

    def _dense(self, rows: Tensor, name: str) -> Tensor:
        return functional.linear(rows, self.parameter(f"{name}.weight"), self.parameter(f"{name}.bias"))


def _by_distance(tokens: Tensor, distances: Tensor) -> Tensor:
    """[h, b, i, j] = tokens[h, b, i] · distances[h, j - i + length - 1], as a skewed view of one product."""
    heads, batch, length, size = tokens.shape
    products = tokens.view(heads, batch * length, size) @ distances.mT
    row = 2 * length - 1
    return products.as_strided(
        (heads, batch, length, length), (batch * length * row, length * row, row - 1, 1), length - 1
    )


@lru_cache(maxsize=256)
def _buckets(length: int, count: int, furthest: int) -> Tensor:
    """The bucket of each distance from 1 - length to length - 1: exact when near, logarithmic when far."""
    distance = torch.arange(1 - length, length)
    near = count // 2
    far = (
        torch.log(distance.abs().clamp_min(near) / near) / math.log((furthest - 1) / near) * (near - 1)
    ).ceil() + near
    buckets = torch.where(distance.abs() <= near, distance, far.long() * distance.sign())
    return (buckets + count).clamp(0, 2 * count - 1).to(DEVICE)


@cache
def load(model: Pretrained) -> CrossEncoder:
    return CrossEncoder(model.folder())
