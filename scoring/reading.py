"""What the error finder sees: a translation read together with its reference or source, word by word."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from language.entailment import CrossEncoder
from language.pretrained import ENGLISH_NLI, MULTILINGUAL_NLI, Pretrained
from language.vectors import Floats, pooling
from language.words import is_word
from scoring.pieces import Piece
from scoring.records import Route

MODELS: dict[Route, Pretrained] = {"reference": ENGLISH_NLI, "source": MULTILINGUAL_NLI}
LAYERS = (5, 8, 11)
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


def read(model: CrossEncoder, pairs: Sequence[Pair]) -> Iterator[tuple[int, Reading]]:
    """Each pair's index and reading, in any order."""
    encodings = model.tokenizer.encode_batch([(pair.premise.text, pair.target.text) for pair in pairs])
    for index, states in model.run([encoding.ids for encoding in encodings], [*LAYERS, model.depth]):
        pair, offsets, sides = pairs[index], np.array(encodings[index].offsets), np.array(encodings[index].sequence_ids)
        weights = [np.eye(1, len(offsets), dtype=np.float32)]
        for side, piece in enumerate((pair.premise, pair.target)):
            weights.append(pooling(piece.tokens, offsets * (sides == side)[:, None]))
        pooled = (torch.from_numpy(np.concatenate(weights)) @ states[:-1]).transpose(0, 1).flatten(1)
        verdict = model.verdict(states[-1, 0]).numpy()
        yield index, Reading(pooled, _clues(pair, verdict), verdict)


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
