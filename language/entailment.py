"""A cross-encoder trained on entailment: it reads two texts together, and says whether the second follows."""

import math
from functools import cache, lru_cache
from collections.abc import Sequence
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
        self.scale = (3 * self.width / self.heads) ** -0.5
        distances = self.normalise(self.parameter("encoder.rel_embeddings.weight"), "encoder")
        # The projected distances do not depend on the text. Each is (heads, size, distances).
        self.distance_queries, self.distance_keys = (
            [
                (self._dense(distances, f"encoder.layer.{index}.attention.self.{part}") * self.scale)
                .view(len(distances), self.heads, -1)
                .permute(1, 2, 0)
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

    def attention_bias(self, layer: int, query: Tensor, key: Tensor) -> tuple[Tensor, float]:
        """Content-to-position and position-to-content scores (section 3.1 of the DeBERTa paper)."""
        used, buckets = _buckets(query.shape[2], self.config["position_buckets"], self.config["max_position_embeddings"])
        buckets = buckets.expand(*query.shape[:2], -1, -1)
        from_content = (query @ self.distance_keys[layer][..., used]).gather(3, buckets)
        from_position = (self.distance_queries[layer][..., used].mT @ key.mT).gather(2, buckets)
        return from_content.add_(from_position), self.scale

    def _dense(self, rows: Tensor, name: str) -> Tensor:
        return functional.linear(rows, self.parameter(f"{name}.weight"), self.parameter(f"{name}.bias"))


@lru_cache(maxsize=32)
def _buckets(length: int, count: int, furthest: int) -> tuple[slice, Tensor]:
    """The distance buckets that this length uses, and each pair of tokens' place among them, (tokens, tokens)."""
    distance = torch.arange(length)[:, None] - torch.arange(length)
    near = count // 2
    far = (torch.log(distance.abs().clamp_min(near) / near) / math.log((furthest - 1) / near) * (near - 1)).ceil() + near
    buckets = (torch.where(distance.abs() <= near, distance, far.long() * distance.sign()) + count).clamp(0, 2 * count - 1)
    return slice(int(buckets.min()), int(buckets.max()) + 1), (buckets - buckets.min()).to(DEVICE)


@cache
def load(model: Pretrained) -> CrossEncoder:
    return CrossEncoder(model.folder())
