"""Continuous bag-of-words vectors (Mikolov et al. 2013)."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class WordVectors:
    index: dict[str, int]
    vectors: NDArray[np.int8]
    """Of equal length, so that only direction counts."""

    @classmethod
    def train(cls, sentences: Sequence[Sequence[str]], size: int, width: int = 64) -> "WordVectors":
        from gensim.models import Word2Vec

        # One worker makes the result repeatable.
        trained = Word2Vec(sentences, sg=0, vector_size=width, min_count=2, max_final_vocab=size, workers=1, seed=0).wv
        return cls(dict(trained.key_to_index), np.round(trained.get_normed_vectors() * 127).astype(np.int8))

    def similarity(self, first: Sequence[str], second: Sequence[str]) -> float:
        """The cosine between the two texts' summed vectors; 0 if either has no known word."""
        ours, theirs = (
            self.vectors[[self.index[word] for word in text if word in self.index]].sum(0, dtype=float)
            for text in (first, second)
        )
        return float(ours @ theirs / (np.linalg.norm(ours) * np.linalg.norm(theirs) or 1))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, words=np.frombuffer("\n".join(self.index).encode(), np.uint8), vectors=self.vectors)

    @classmethod
    def load(cls, path: Path) -> "WordVectors":
        with np.load(path) as stored:
            listed = stored["words"].tobytes().decode().split("\n")
            return cls({word: place for place, word in enumerate(listed)}, stored["vectors"])
