"""An interpolated trigram model: q(w | u, v) = λ1·qML(w | u, v) + λ2·qML(w | v) + λ3·qML(w)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

UNKNOWN, START, END = "<unk>", "<s>", "</s>"
Counts = tuple[NDArray[np.int64], NDArray[np.int64]]
"""Sorted n-grams, each packed into one integer, and the running total of their counts from 0."""


@dataclass(frozen=True)
class TrigramModel:
    vocabulary: list[str]
    tables: tuple[Counts, ...]
    """Trigrams, bigrams, unigrams."""
    lambdas: NDArray[np.float64]

    @classmethod
    def train(
        cls, sentences: Sequence[Sequence[str]], held_out: Sequence[Sequence[str]], size: int, min_count: int = 1
    ) -> "TrigramModel":
        """Keep `size` words, and the bigrams and trigrams seen `min_count` times. `held_out` sets the λs."""
        common = Counter(word for sentence in sentences for word in sentence).most_common(size)
        blank = cls([UNKNOWN, START, END, *(word for word, _ in common)], (), np.full(3, 1 / 3))
        trigrams, bigrams, unigrams = blank._grams(sentences)
        unigrams = np.append(unigrams, 0)  # An unknown word is never impossible.
        tables = []
        for grams, least in (trigrams, min_count), (bigrams, min_count), (unigrams, 1):
            keys, counts = np.unique(grams, return_counts=True)
            tables.append((keys[counts >= least], np.append(0, counts[counts >= least].cumsum())))
        model = replace(blank, tables=tuple(tables))
        estimates, lambdas = model.estimates(held_out), model.lambdas
        for _ in range(30):  # Expectation-maximisation (Jelinek and Mercer 1980).
            shares = estimates * lambdas[:, None]
            lambdas = (shares / shares.sum(0)).mean(1)
        return replace(model, lambdas=lambdas)

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.vocabulary)}

    def estimates(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.float64]:
        """(3, words and sentence ends). An order that never saw the context takes the next lower one's estimate."""
        base, rows = len(self.vocabulary), [np.zeros(1)]
        for (keys, totals), grams in reversed(list(zip(self.tables, self._grams(sentences), strict=True))):
            context = grams - grams % base
            first, at, after, last = totals[np.searchsorted(keys, [context, grams, grams + 1, context + base])]
            rows.insert(0, np.where(last > first, (after - at) / np.maximum(last - first, 1), rows[0]))
        return np.stack(rows[:3])

    def probabilities(self, sentence: Sequence[str]) -> NDArray[np.float64]:
        """Of each word, and of the sentence's ending there."""
        return self.lambdas @ self.estimates([sentence])

    def save(self, path: Path) -> None:
        # Differences are small numbers, which compress well.
        arrays = {f"keys{order}": np.diff(keys, prepend=0) for order, (keys, _) in enumerate(self.tables)}
        arrays |= {f"counts{order}": np.diff(totals).astype(np.int32) for order, (_, totals) in enumerate(self.tables)}
        vocabulary = np.frombuffer("\n".join(self.vocabulary).encode(), np.uint8)
        np.savez_compressed(path, allow_pickle=False, vocabulary=vocabulary, lambdas=self.lambdas, **arrays)

    @classmethod
    def load(cls, path: Path) -> "TrigramModel":
        with np.load(path) as stored:
            tables = tuple((stored[f"keys{n}"].cumsum(), np.append(0, stored[f"counts{n}"].cumsum())) for n in range(3))
            return cls(stored["vocabulary"].tobytes().decode().split("\n"), tables, stored["lambdas"])

    def _grams(self, sentences: Sequence[Sequence[str]]) -> list[NDArray[np.int64]]:
        ids = np.array(
            [self.index.get(word, 0) for words in sentences for word in (START, START, *words, END)], np.int64
        )
        base, predicted = len(self.vocabulary), np.flatnonzero(ids != self.index[START])
        bigrams = ids[predicted - 1] * base + ids[predicted]
        return [ids[predicted - 2] * base**2 + bigrams, bigrams, ids[predicted]]
