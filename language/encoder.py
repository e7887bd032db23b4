"""The pretrained multilingual encoder: a vector for each token, comparable across languages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import torch
from torch import Tensor

from language.pretrained import BEYOND_MINILM, LABSE, MINILM, Pretrained
from language.transformer import Transformer

WINDOW = 254
UNRELATED = (
    "The river froze early that winter.", "She asked whether the shop was still open.", "Prices rose by 4% in March.",
    "Our team has never won a match abroad.", "Cells divide when they have grown large enough.", "Please sit down.",
    "The minister refused to comment on the report.", "He painted the old door green and went to bed.",
    "Visitors must book their tickets online.", "Nobody knows who wrote the song.", "The king built a temple there.",
    "Heat the oil in a pan, then add the onions.",
)  # fmt: skip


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


class CentredEncoder(Encoder):
    """LaBSE's states share a large common part. Without it, unrelated texts have cosines near 0, as with MiniLM."""

    def states(self, texts: Sequence[str], layers: Sequence[int]) -> list[Encoded]:
        found = super().states([*UNRELATED, *texts], layers)
        centre = torch.cat([each.states for each in found[: len(UNRELATED)]], dim=1).mean(1, keepdim=True)
        return [replace(each, states=each.states - centre) for each in found[len(UNRELATED) :]]


@cache
def load(model: Pretrained = MINILM) -> Encoder:
    return (CentredEncoder if model == LABSE else Encoder)(model.folder())


def covering(*langs: str) -> Encoder:
    return load() if BEYOND_MINILM.isdisjoint(langs) else load(LABSE)
