"""Inference for BERT-shaped encoders, on sequences packed end to end with no padding."""

import json
import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from itertools import groupby
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from language.linear import BFLOAT16, DEVICE, INT8, Linear
from language.threads import WORKERS, workers

# Few enough on a processor that a batch's activations stay in its cache.
BATCH_TOKENS = 640 if DEVICE.type == "cpu" else 16_384
GELU_ZERO_POINT = 12


class Transformer:
    """BERT (Devlin et al. 2019), from a folder in the Hugging Face layout."""

    prefix = ""
    projections = ("query", "key", "value")

    def __init__(self, folder: Path, int8: bool = INT8) -> None:
        self.config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # A "[SEP]" that somebody typed is text.
        self.width: int = self.config["hidden_size"]
        self.heads: int = self.config["num_attention_heads"]
        self.depth: int = self.config["num_hidden_layers"]
        self.scale = (self.width / self.heads) ** -0.5
        self.attention_type = torch.bfloat16 if int8 and BFLOAT16 else torch.float32
        self.path, self.int8 = folder / "model.safetensors", int8
        self.weights = self._mapped()
        self.layers: list[list[Linear]] = []
        """As many as have been asked for."""

    def run(self, sequences: Sequence[Sequence[int]], layers: Sequence[int]) -> Iterator[tuple[int, Tensor]]:
        """Each sequence's index and its states after the given layers, (layers, tokens, width), shortest first."""
        self.layers += [self._layer(f"encoder.layer.{index}") for index in range(len(self.layers), max(layers))]

        def forward(batch: list[int]) -> Iterable[tuple[int, Tensor]]:
            return zip(batch, self._forward([sequences[member] for member in batch], layers), strict=True)

        # The caller works on one batch's states while the next few are computed.
        pending: deque[Future[Iterable[tuple[int, Tensor]]]] = deque()
        for batch in _batches(list(map(len, sequences))):
            pending.append(workers().submit(forward, batch))
            if len(pending) > 2 * WORKERS:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()

    def parameter(self, name: str) -> Tensor:
        return self.weights[name].to(DEVICE, torch.float32)

    def normalise(self, states: Tensor, name: str) -> Tensor:
        weight, bias = self.parameter(f"{name}.LayerNorm.weight"), self.parameter(f"{name}.LayerNorm.bias")
        return functional.layer_norm(states, (self.width,), weight, bias, self.config["layer_norm_eps"])

    def embed(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        positions = torch.cat([torch.arange(len(sequence)) for sequence in sequences])
        places = self.weights["embeddings.position_embeddings.weight"][positions]
        return self.look_up(sequences) + (places + self.weights["embeddings.token_type_embeddings.weight"][0]).to(
            DEVICE
        )

    def look_up(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        ids = torch.tensor([token for sequence in sequences for token in sequence])
        return self.weights["embeddings.word_embeddings.weight"][ids].to(DEVICE, torch.float32)

    def attention_scores(self, layer: int, query: Tensor, key: Tensor) -> Tensor:
        """Two of (heads, batch, tokens, size) → (heads, batch, tokens, tokens), before scaling."""
        return query @ key.mT

    def _mapped(self) -> dict[str, Tensor]:
        """Mapped, not read: most of the file is the embedding table, of which a class touches a few rows."""
        return {name.removeprefix(self.prefix): tensor for name, tensor in load_file(self.path).items()}

    def _layer(self, name: str) -> list[Linear]:
        weights = self._mapped()  # A mapping of its own, so that the float32 pages leave memory with it.

        def joined(*parts: str) -> Linear:
            weight, bias = (
                torch.cat([weights[f"{name}.{part}.{kind}"] for part in parts]) for kind in ("weight", "bias")
            )
            return Linear(weight, bias, self.int8)

        projections = joined(*(f"attention.self.{part}" for part in self.projections))
        return [projections, joined("attention.output.dense"), joined("intermediate.dense"), joined("output.dense")]

    @torch.no_grad()
    def _forward(self, sequences: Sequence[Sequence[int]], layers: Sequence[int]) -> tuple[Tensor, ...]:
        lengths = [len(sequence) for sequence in sequences]
        shapes = [(len(list(alike)), length) for length, alike in groupby(lengths)]
        states = self.normalise(self.embed(sequences), "embeddings")
        kept = {0: states}
        for index, (project, merge, expand, contract) in enumerate(self.layers[: max(layers)]):
            name = f"encoder.layer.{index}"
            attended = self._attend(index, project(states), shapes)
            states = self.normalise(merge(attended).add_(states), f"{name}.attention.output")
            expanded = functional.gelu(expand(states))
            states = self.normalise(contract(expanded, GELU_ZERO_POINT).add_(states), f"{name}.output")
            if index + 1 in layers:
                kept[index + 1] = states
        return torch.stack([kept[layer] for layer in layers]).cpu().split(lengths, dim=1)

    def _attend(self, layer: int, projected: Tensor, shapes: list[tuple[int, int]]) -> Tensor:
        """Sequences of one length are attended to together, so nothing needs a mask."""
        attended = projected.new_empty(len(projected), self.width)
        sizes = [count * length for count, length in shapes]
        for shape, rows, output in zip(shapes, projected.split(sizes), attended.split(sizes), strict=True):
            by_head = rows.view(*shape, 3, self.heads, -1).permute(2, 3, 0, 1, 4)
            query, key, value = by_head.to(self.attention_type, memory_format=torch.contiguous_format).contiguous()
            # Softmax, spelt out: torch's own is several times slower on short rows.
            scores = self.attention_scores(layer, query, key).float()
            weights = scores.sub_(scores.amax(-1, keepdim=True)).mul_(self.scale / math.log(2)).exp2_()
            mixed = (weights.to(self.attention_type) @ value).float()
            torch.div(mixed, weights.sum(-1, keepdim=True), out=output.view(*shape, self.heads, -1).permute(2, 0, 1, 3))
        return attended


def _batches(lengths: Sequence[int]) -> list[list[int]]:
    """Shortest first, and as many as will keep every worker busy to the end."""
    total, filled = sum(lengths), 0
    share = total / (WORKERS * math.ceil(total / (WORKERS * BATCH_TOKENS)) or 1)
    batches = defaultdict(list)
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        batches[(filled + lengths[index] / 2) // share].append(index)
        filled += lengths[index]
    return list(batches.values())
