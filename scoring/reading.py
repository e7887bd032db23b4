"""What the error finder sees: a translation read together with its reference or source, word by word."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from language import entailment
from language.entailment import CrossEncoder
from language.pretrained import ENGLISH_NLI, LARGER_ENGLISH_NLI, MULTILINGUAL_NLI, Pretrained
from language.vectors import Floats, pooling
from language.words import is_word
from scoring.pieces import Piece
from scoring.records import Route


class Reader(NamedTuple):
    model: Pretrained
    layers: tuple[int, ...]


READERS: dict[Route, tuple[Reader, ...]] = {
    "reference": (Reader(ENGLISH_NLI, (5, 8, 11)), Reader(LARGER_ENGLISH_NLI, (5, 7, 9))),
    "source": (Reader(MULTILINGUAL_NLI, (5, 8, 11)),),
}
"""The first gives the verdict too. Any other stops at its last layer."""
OPENING, PREMISE, TARGET = range(3)
CLUES = 16


@dataclass(frozen=True, eq=False)
class Pair:
    source: Piece
    target: Piece
    references: tuple[Piece, ...] = ()
    """The closest to the target first."""
    sentences: int = 1
    """How many of the source's it spans."""

    @property
    def reference(self) -> Piece | None:
        return self.references[0] if self.references else None

    @property
    def route(self) -> Route:
        return "reference" if self.references and self.target.lang == "en" else "source"

    @property
    def premise(self) -> Piece:
        return self.references[0] if self.route == "reference" else self.source


@dataclass(frozen=True)
class Reading:
    """One row for the pair as a whole, then one for each token of the premise, then of the target."""

    states: torch.Tensor
    clues: Floats
    """(rows, CLUES). The first three say which kind of row it is."""
    verdict: Floats
    """The log probabilities of entailment, neutrality and contradiction."""


def read(route: Route, pairs: Sequence[Pair]) -> Iterator[tuple[int, Reading]]:
    """Each pair's index and reading, in any order."""
    judge, *others = READERS[route]
    model = entailment.load(judge.model)
    streams = [_pooled(model, [*judge.layers, model.depth], pairs)]
    streams += [_pooled(entailment.load(other.model), other.layers, pairs) for other in others]
    waiting: dict[int, dict[int, torch.Tensor]] = defaultdict(dict)
    for step in zip(*streams, strict=True):
        for reader, (index, states) in enumerate(step):
            waiting[index][reader] = states
            if len(waiting[index]) == len(streams):
                first, *rest = (states for _, states in sorted(waiting.pop(index).items()))
                verdict = model.verdict(first[-1, 0]).numpy()
                states = torch.cat([layer for layers in (first[:-1], *rest) for layer in layers], dim=1)
                yield index, Reading(states, _clues(pairs[index], verdict), verdict)


def columns(route: Route) -> list[slice]:
    """Where each reader's states are in a reading."""
    widths = (len(reader.layers) * entailment.load(reader.model).width for reader in READERS[route])
    return [slice(*bounds) for bounds in pairwise(accumulate(widths, initial=0))]


def _pooled(model: CrossEncoder, layers: Sequence[int], pairs: Sequence[Pair]) -> Iterator[tuple[int, torch.Tensor]]:
    """Each pair's index and states: (layers, rows, width)."""
    encodings = model.tokenizer.encode_batch([(pair.premise.text, pair.target.text) for pair in pairs])
    for index, states in model.run([encoding.ids for encoding in encodings], layers):
        pair, offsets, sides = pairs[index], np.array(encodings[index].offsets), np.array(encodings[index].sequence_ids)
        weights = [np.eye(1, len(offsets), dtype=np.float32)]
        for side, piece in enumerate((pair.premise, pair.target)):
            weights.append(pooling(piece.tokens, offsets * (sides == side)[:, None]))
        yield index, torch.from_numpy(np.concatenate(weights)) @ states


def _clues(pair: Pair, verdict: Floats) -> Floats:
    premise, target = pair.premise, pair.target
    similarity = premise.vectors @ target.vectors.T
    to_source = (target.vectors @ pair.source.vectors.T).max(1)
    rows = np.zeros((1 + sum(similarity.shape), CLUES), np.float32)
    rows[0, OPENING] = 1
    rows[1 : 1 + len(premise.tokens), :12] = _side(PREMISE, premise, target, similarity, np.zeros(len(premise.tokens)))
    rows[1 + len(premise.tokens) :, :12] = _side(TARGET, target, premise, similarity.T, 4 * (to_source - 0.6))
    rows[:, 12:15] = verdict / 4 + 0.5
    rows[:, 15] = 3 * math.log((target.size + 2) / (premise.size + 2))
    return rows


def _side(
    kind: int, piece: Piece, other: Piece, similarity: Floats, to_source: NDArray[np.floating]
) -> NDArray[np.floating]:
    count, stems, forms = len(piece.tokens), set(other.stems), {token.text for token in other.tokens}
    best = similarity.argmax(1)
    return np.column_stack([
        np.tile(np.eye(3)[kind], (count, 1)),
        piece.content,
        [(is_word(t.text), t.text[0].isupper(), t.text in forms) for t in piece.tokens],
        [stem in stems for stem in piece.stems],
        4 * (similarity.max(1) - 0.7),
        similarity.argmax(0)[best] == np.arange(count),
        np.abs(np.diff(best, prepend=-1) - 1).clip(0, 4) / 4,
        to_source,
    ])  # fmt: skip
