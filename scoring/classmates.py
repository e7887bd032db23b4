"""Agreement with the rest of the class. Each script is compared with the class's sums, so the cost is linear."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from language.words import size, stem
from scoring.records import Analysis, ClassProfile, Link, SegmentProfile

MEASURES = ("class_words", "class_pairs", "class_shared", "class_recall", "class_meaning", "class_length")
NEAR_IDENTICAL = 0.85
"""The Dice coefficient of two scripts' word pairs."""
HALF_TRUST = 4
"""With this many classmates, agreement counts half."""
_UNIT = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\w+")
_stem = lru_cache(maxsize=50_000)(stem)


class Rendering:
    """A link, as the class sees it."""

    def __init__(self, link: Link) -> None:
        self.segments = link.segments
        units = [_stem(unit) for unit in _UNIT.findall(link.text)]
        self.words, self.pairs = set(units), {f"{first} {second}" for first, second in pairwise(units)}
        self.size = size(link.text)
        self.vector = _unit(np.frombuffer(link.vector, np.int8).astype(float))


Script = dict[int, Rendering]
"""By the link's place in its analysis."""


def renderings(analysis: Analysis) -> Script:
    return {place: Rendering(link) for place, link in enumerate(analysis.links) if link.segments and link.vector}


def groups(scripts: Mapping[str, Script]) -> list[list[str]]:
    """All the ids, with near-identical scripts together."""
    ids = sorted(scripts)
    columns: dict[str, int] = {}
    held = [
        [columns.setdefault(pair, len(columns)) for pair in _union(r.pairs for r in scripts[id_].values())]
        for id_ in ids
    ]
    holders: list[list[int]] = [[] for _ in columns]
    for row, pairs in enumerate(held):
        for column in pairs:
            holders[column].append(row)
    rows_of, sizes, labels = (
        [np.array(rows) for rows in holders],
        np.array([len(pairs) for pairs in held]),
        np.arange(len(ids)),
    )
    for row, pairs in enumerate(held):
        if pairs:
            shared = np.bincount(np.concatenate([rows_of[column] for column in pairs]), minlength=len(ids))
            alike = labels[2 * shared >= NEAR_IDENTICAL * (sizes + sizes[row])]
            labels[np.isin(labels, alike)] = alike.min()
    found = defaultdict(list)
    for id_, label in zip(ids, labels.tolist(), strict=True):
        found[label].append(id_)
    return list(found.values())


def profile(scripts: Mapping[str, Script]) -> ClassProfile:
    """A group of near-identical scripts counts as one."""
    members = [(scripts[id_], 1 / len(group)) for group in groups(scripts) for id_ in group if scripts[id_]]
    by_segment = defaultdict(list)
    for script, weight in members:
        for rendering in script.values():
            for segment in rendering.segments:
                by_segment[segment].append((rendering, weight))
    summed = ClassProfile(
        count=sum(weight for _, weight in members),
        grams=_tally((_union(r.words | r.pairs for r in script.values()), weight) for script, weight in members),
        segments={
            segment: SegmentProfile(
                count=sum(weight for _, weight in found),
                size=sum(weight * r.size / len(r.segments) for r, weight in found),
                vector=tuple(np.sum([weight * r.vector / len(r.segments) for r, weight in found], axis=0).tolist()),
                grams=_tally((r.words, weight / len(r.segments)) for r, weight in found),
            )
            for segment, found in by_segment.items()
        },
    )
    measure = Agreement(summed).measure
    segments = {}
    for segment, found in by_segment.items():
        usual = np.average([measure(r, own=1) for r, _ in found], axis=0, weights=[weight for _, weight in found])
        segments[segment] = summed.segments[segment].model_copy(update={"usual": tuple(usual.tolist())})
    return summed.model_copy(update={"segments": segments})


class Agreement:
    def __init__(self, profile: ClassProfile) -> None:
        self.profile = profile
        self.vectors = {place: np.array(segment.vector) for place, segment in profile.segments.items()}
        self.totals = {place: sum(segment.grams.values()) for place, segment in profile.segments.items()}

    def features(self, rendering: Rendering, own: int) -> dict[str, float]:
        """How far above the class's usual agreement it stands. `own` is 1 if the profile counts it, else 0."""
        others = self._others(rendering, own)
        if others < 1.5:
            return dict.fromkeys(MEASURES, 0.0)
        usual = np.mean([self.profile.segments[segment].usual for segment in rendering.segments], axis=0)
        standing = (self.measure(rendering, own) - usual) * others / (others + HALF_TRUST)
        return dict(zip(MEASURES, standing.tolist(), strict=True))

    def measure(self, rendering: Rendering, own: int) -> NDArray[np.float64]:
        """In the order of MEASURES."""
        if (others := self._others(rendering, own)) < 0.5:
            return np.zeros(len(MEASURES))
        segments, used = [self.profile.segments[segment] for segment in rendering.segments], self.profile.grams
        words, pairs = (
            np.array([used.get(gram, 0) for gram in grams] or [0]) - own for grams in (rendering.words, rendering.pairs)
        )
        found = sum(segment.grams.get(word, 0) for segment in segments for word in rendering.words)
        expected, mine = sum(self.totals[segment] for segment in rendering.segments), own * len(rendering.words)
        centre = np.sum([self.vectors[segment] for segment in rendering.segments], axis=0) - own * rendering.vector
        usual_size = max(sum(segment.size for segment in segments) - own * rendering.size, 0) / others
        return np.array([
            words.clip(0).mean() / (self.profile.count - own),
            pairs.clip(0).mean() / (self.profile.count - own),
            words.clip(0, 1).mean(),
            max(found - mine, 0) / max(expected - mine, 1),
            -math.log(1.02 - float(_unit(centre) @ rendering.vector)),
            math.log((rendering.size + 2) / (usual_size + 2)),
        ])  # fmt: skip

    def _others(self, rendering: Rendering, own: int) -> float:
        known = self.profile.segments
        return min(known[segment].count if segment in known else 0 for segment in rendering.segments) - own


def _union(sets: Iterable[set[str]]) -> set[str]:
    return set().union(*sets)


def _tally(weighted: Iterable[tuple[Sequence[str] | set[str], float]]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for grams, weight in weighted:
        for gram in grams:
            totals[gram] += weight
    return totals


def _unit(vector: NDArray[np.float64]) -> NDArray[np.float64]:
    return vector / (float(np.linalg.norm(vector)) or 1)
