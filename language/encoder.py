"""The pretrained multilingual encoder: a vector for each token, comparable across languages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor

from language.pretrained import MINILM, Pretrained
from language.transformer import Transformer

WINDOW = 254


@dataclass(frozen=True)
class Encoded:
    """One text's tokens, without the opening and closing marks."""

    ids: list[int]
    offsets: list[tuple[int, int]]
    states: Tensor
    """(layers, tokens, width), float32, on the processor."""


class Encoder(Transformer):
    def states(self, texts: Sequence[str], layers: Sequence[int]) -> list[Encoded]:
        """Layer 0 is the embeddings. A long text is read in windows, and none of it is left out."""
        opening, closing = self.tokenizer.encode("").ids
        encodings = self.tokenizer.encode_batch(list(texts), add_special_tokens=False)
        windows = [
            (owner, [opening, *ids[start : start + WINDOW], closing])
            for owner, ids in enumerate(encoding.ids for encoding in encodings)
            for start in range(0, len(ids) or 1, WINDOW)
        ]
        found = dict(self.run([ids for _, ids in windows], layers))
        pieces: list[list[Tensor]] = [[] for _ in texts]
        for index, (owner, _) in enumerate(windows):
            pieces[owner].append(found[index][:, 1:-1])
        return [
            Encoded(encoding.ids, encoding.offsets, torch.cat(parts, dim=1))
            for encoding, parts in zip(encodings, pieces, strict=True)
        ]


@cache
def load(model: Pretrained = MINILM) -> Encoder:
    return Encoder(model.folder())
