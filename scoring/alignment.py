"""Many-to-many sentence alignment. Students join, split, reorder, skip and add sentences.

Dynamic programming over sentence meanings finds the links that keep their order (as in Gale and Church 1993). Moved
sentences are then paired up, and words decide whether a sentence at a link's edge belongs to it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from language.vectors import Floats, unit
from scoring.pieces import Piece

MOST = 6
SHAPES = [(n, m) for n in range(1, MOST + 1) for m in range(1, MOST + 1) if min(n, m) == 1 or max(n, m) <= 3]
RELATED = 0.25
"""The cosine below which two sentences gain nothing by being linked."""
MOVED = 0.5
ATTEMPTED = 0.12
"""Enough for a sentence that stands just where a source sentence is otherwise missing."""
CROSSING = 0.88
"""What a link keeps of its gain for each sentence that it has on both sides beyond the first."""
MATCH = 0.5
"""The cosine from which two words are partners."""
BELONGS, STRAY, RUN_ON = 0.25, 0.19, 0.65
"""Shares of a sentence's content words that have partners in a link."""
LENGTH = 0.35
"""What a better fit of lengths adds to such a share."""
TINY = 2.5


@dataclass
class Bead:
    """Sentences that render one another. One side is empty for an omission or an addition."""

    sources: list[int]
    targets: list[int]


Block = Sequence[Piece]
"""Versions of one stretch of the source: itself first, then any references' renderings."""


def align(blocks: Sequence[Block], targets: Sequence[Piece]) -> list[Bead]:
    """Every block and every target is in exactly one bead, with consecutive neighbours. In the source's order."""
    beads: list[Bead] = []
    if blocks and targets:
        meanings = np.stack(
            [unit(np.sum([unit(p.meaning) for p in block], axis=0)) * block[-1].size for block in blocks]
        )
        theirs = np.stack([target.meaning for target in targets])
        cosines = unit(meanings) @ unit(theirs).T
        beads = _in_order(meanings, theirs)
        words = _Words(blocks, targets, beads)
        for bead in beads:
            words.trim(bead)
        beads = _with_moved(
            _with_moved(beads, meanings, theirs), meanings, theirs
        )  # The first pass may free sentences for the second.
        words.absorb(beads)
        beads += _attempts(beads, cosines)
        words.absorb_run_on(beads)
    free_sources, free_targets = _free(beads, len(blocks), len(targets))
    beads = sorted(beads + [Bead([index], []) for index in free_sources], key=lambda bead: bead.sources)
    for index in free_targets:
        after = next((place for place, bead in enumerate(beads) if index - 1 in bead.targets), -1)
        beads.insert(after + 1, Bead([], [index]))
    return beads


def _in_order(sources: Floats, targets: Floats) -> list[Bead]:
    """A link gains its cosine above RELATED for each word that both sides have; a skip gains nothing."""
    rows, columns = len(sources), len(targets)
    (source_units, source_sizes), (target_units, target_sizes) = _runs(sources), _runs(targets)
    best, came = np.zeros((rows + 1, columns + 1)), np.zeros((rows + 1, columns + 1, 2), int)
    came[0, :, 1] = came[1:, :, 0] = 1
    for row in range(1, rows + 1):
        best[row] = best[row - 1]
        for n, m in SHAPES:
            if n <= row and m <= columns:
                ours, theirs = source_sizes[n][row - n], target_sizes[m]
                shared = np.minimum(ours, theirs) ** 0.75 * np.maximum(ours, theirs) ** 0.25
                gain = (target_units[m] @ source_units[n][row - n] - RELATED) * shared * CROSSING ** (min(n, m) - 1)
                total = best[row - n, : columns + 1 - m] + gain
                better = total > best[row, m:] + 1e-4
                best[row, m:][better], came[row, m:][better] = total[better], (n, m)
        running = np.maximum.accumulate(best[row])
        came[row, running > best[row]], best[row] = (0, 1), running
    beads, row, column = [], rows, columns
    while row or column:
        n, m = came[row, column].tolist()
        if n and m:
            beads.append(Bead(list(range(row - n, row)), list(range(column - m, column))))
        row, column = row - n, column - m
    return beads[::-1]


def _runs(meanings: Floats) -> tuple[dict[int, Floats], dict[int, Floats]]:
    """For each count of consecutive sentences, and each first one: their joint direction, and their size."""
    totals = np.concatenate([np.zeros_like(meanings[:1]), meanings.cumsum(0)])
    sizes = np.append(0, np.linalg.norm(meanings, axis=1).cumsum())
    counts = range(1, MOST + 1)
    return {n: unit(totals[n:] - totals[:-n]) for n in counts}, {n: sizes[n:] - sizes[:-n] for n in counts}


def _free(beads: Sequence[Bead], sources: int, targets: int) -> tuple[list[int], list[int]]:
    return (
        sorted(set(range(sources)).difference(*(bead.sources for bead in beads))),
        sorted(set(range(targets)).difference(*(bead.targets for bead in beads))),
    )


def _with_moved(beads: list[Bead], sources: Floats, targets: Floats) -> list[Bead]:
    """Pair leftovers that match well, best first. They also undo a poor link that only the order had made."""
    cosines, held = unit(sources) @ unit(targets).T, (np.zeros(len(sources)), np.zeros(len(targets)))
    for bead in beads:
        strength = float(cosines[np.ix_(bead.sources, bead.targets)].max()) + 0.15
        if min(len(bead.sources), len(bead.targets)) > 1:  # It may be no more than neighbours in another order.
            strength = float(unit(sources[bead.sources].sum(0)) @ unit(targets[bead.targets].sum(0))) - 0.001
        held[0][bead.sources] = held[1][bead.targets] = strength
    candidates = np.argwhere(cosines > np.maximum(np.maximum.outer(*held), MOVED))
    moved: dict[int, int] = {}
    for source, target in sorted(candidates.tolist(), key=lambda pair: -cosines[pair[0], pair[1]]):
        if source not in moved and target not in moved.values():
            moved[source] = target
    kept = [b for b in beads if moved.keys().isdisjoint(b.sources) and set(moved.values()).isdisjoint(b.targets)]
    return kept + [Bead([source], [target]) for source, target in moved.items()]


def _attempts(beads: Sequence[Bead], cosines: Floats) -> list[Bead]:
    """A leftover sentence where a source sentence is missing is a poor translation of it, not two faults."""
    free_sources, free_targets = _free(beads, *cosines.shape)
    following = {0: 0} | {bead.sources[-1] + 1: bead.targets[-1] + 1 for bead in beads}
    found = []
    for source in free_sources:
        target = following.get(source)
        if target is not None and target in free_targets and cosines[source, target] > ATTEMPTED:
            found.append(Bead([source], [target]))
            free_targets.remove(target)
            following[source + 1] = target + 1
    return found


class _Words:
    """Asks how many of a sentence's content words find their partner within a link."""

    def __init__(self, blocks: Sequence[Block], targets: Sequence[Piece], beads: Sequence[Bead]) -> None:
        self.blocks, self.targets = blocks, targets
        self.usual = float(np.median([0, *(self._stretch(bead.sources, bead.targets) for bead in beads)]))

    def trim(self, bead: Bead) -> None:
        for side, members in enumerate((bead.sources, bead.targets)):
            for end in 0, -1:
                while len(members) > 1 and self._share(bead, side, members[end]) < STRAY:
                    members.pop(end)

    def absorb(self, beads: Sequence[Bead]) -> None:
        for side, free in enumerate(_free(beads, len(self.blocks), len(self.targets))):
            for index in free + free[::-1]:
                sides = [(bead.sources, bead.targets)[side] for bead in beads]
                if any(index in members for members in sides):
                    continue
                options = [
                    (self._share(bead, side, index), members)
                    for bead, members in zip(beads, sides, strict=True)
                    if index in (members[0] - 1, members[-1] + 1) and len(members) < 2 * MOST
                ]
                share, members = max(options, key=lambda option: option[0], default=(0, []))
                tiny = (self.targets[index] if side else self.blocks[index][0]).size < TINY
                if options and (share >= BELONGS or tiny):
                    members[:] = sorted([*members, index])

    def absorb_run_on(self, beads: Sequence[Bead]) -> None:
        """A heading typed into the next sentence repeats its words, so only the length shows that it is there."""
        for index in _free(beads, len(self.blocks), len(self.targets))[0]:
            version = self.blocks[index][-1]
            for bead in beads:
                if index in (bead.sources[0] - 1, bead.sources[-1] + 1):
                    written = [self.targets[place] for place in bead.targets]
                    spare = sum(piece.size for piece in written) - sum(self.blocks[i][-1].size for i in bead.sources)
                    found = (_content([version])[0] @ _content(written)[0].T).max(1) > MATCH + 0.1
                    if spare > 0.6 * version.size and found.mean() >= RUN_ON:
                        bead.sources = sorted([*bead.sources, index])
                        break

    def _share(self, bead: Bead, side: int, index: int) -> float:
        """The share of that sentence's content words in mutually best matches were it in the bead, and its fit."""
        sources, targets = (
            sorted({*members, index}) if s == side else members
            for s, members in enumerate((bead.sources, bead.targets))
        )
        shares = []
        for version in 0, -1:
            pieces = [self.blocks[i][version] for i in sources], [self.targets[i] for i in targets]
            (ours, owners), (theirs, _) = _content(pieces[side]), _content(pieces[1 - side])
            similarity = ours @ theirs.T
            mutual = similarity.argmax(0)[similarity.argmax(1)] == np.arange(len(ours))
            mine = owners == (sources, targets)[side].index(index)
            shares.append(float((mutual & (similarity.max(1) > MATCH))[mine].mean()))
        without = [[i for i in members if s != side or i != index] for s, members in enumerate((sources, targets))]
        fit = abs(self._stretch(*without) - self.usual) - abs(self._stretch(sources, targets) - self.usual)
        return sum(shares) / 2 + LENGTH * min(max(fit, -0.5), 0.5)

    def _stretch(self, sources: list[int], targets: list[int]) -> float:
        """How much longer the translation is than its model, as a logarithm."""
        written, given = sum(self.targets[i].size for i in targets), sum(self.blocks[i][-1].size for i in sources)
        return math.log((written + 3) / (given + 3))


def _content(pieces: Sequence[Piece]) -> tuple[Floats, NDArray[np.int64]]:
    vectors = [piece.vectors[piece.content] if piece.content.any() else piece.vectors for piece in pieces]
    return np.concatenate(vectors), np.repeat(np.arange(len(pieces)), [len(part) for part in vectors])
