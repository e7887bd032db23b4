"""Word alignments of a corpus, by maximum-weight matching of the multilingual encoder's vectors (Sabet et al. 2020)."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_dilation
from scipy.optimize import linear_sum_assignment

from language import encoder, words
from language.vectors import Floats, pooling, unit
from translator.config import Direction

LAYER = 6
CHUNK = 500
RELATED = 0.3
"""The cosine below which two words are not linked."""
FERTILITY = 3
"""The most words that one word renders. Each after the first must be FURTHER more alike."""
FURTHER = 0.08

Links = list[tuple[int, int]]
"""Places among `words.tokens` of the source, and of the target."""


class Aligned(NamedTuple):
    forward: Links
    """At most one source word for each target word."""
    reverse: Links
    """At most one target word for each source word."""

    def links(self, direction: Direction) -> Links:
        """Symmetrised links are those of both directions, and those of either that touch one (Koehn et al. 2003)."""
        if direction == "reverse" or not self.reverse:
            return self.reverse
        votes = np.zeros(np.max(self.forward + self.reverse, axis=0) + 1, int)
        np.add.at(votes, tuple(np.transpose(self.forward + self.reverse)), 1)
        return _listed(binary_dilation(votes == 2, np.ones((3, 3))) & (votes > 0))


def align(
    pairs: Sequence[tuple[str, str]], langs: tuple[str, str], cache: Path, advance: Callable[[int], object]
) -> Iterator[Aligned]:
    """Each chunk of pairs is kept in `cache`, so that a stopped run does not align it again."""
    cache.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(pairs), CHUNK):
        chunk = pairs[start : start + CHUNK]
        path = cache / f"{hashlib.sha256(json.dumps([langs, chunk]).encode()).hexdigest()[:16]}.json"
        if not path.exists():
            sides = (_vectors(texts, lang, langs) for texts, lang in zip(zip(*chunk, strict=True), langs, strict=True))
            found = [match(source @ target.T) for source, target in zip(*sides, strict=True)]
            path.with_suffix(".partial").write_text(json.dumps(found))
            path.with_suffix(".partial").replace(path)
        yield from (Aligned(*([(i, j) for i, j in links] for links in both)) for both in json.loads(path.read_bytes()))
        advance(len(chunk))


def match(similarity: Floats) -> Aligned:
    """similarity: (source words, target words)."""
    return Aligned(_listed(_matching(similarity)), _listed(_matching(similarity.T).T))


def _matching(similarity: Floats) -> NDArray[np.bool_]:
    """Each column takes at most one row. A row stands in the matching FERTILITY times, for less each time."""
    gains = np.concatenate([similarity - RELATED - FURTHER * copy for copy in range(FERTILITY)]).clip(min=0)
    rows, columns = linear_sum_assignment(gains, maximize=True)
    linked = np.zeros(similarity.shape, bool)
    linked[rows % len(similarity), columns] = gains[rows, columns] > 0
    return linked


def _listed(linked: NDArray[np.bool_]) -> Links:
    return [(source, target) for source, target in np.argwhere(linked).tolist()]


def _vectors(texts: Sequence[str], lang: str, langs: tuple[str, str]) -> list[Floats]:
    distinct = list(dict.fromkeys(texts))
    found = {
        text: unit(pooling(words.tokens(text, lang), encoded.offsets) @ encoded.states[0].numpy())
        for text, encoded in zip(distinct, encoder.covering(*langs).states(distinct, [LAYER]), strict=True)
    }
    return [found[text] for text in texts]
