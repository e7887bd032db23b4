"""From a script's text to its links: which of its sentences render which of the source's, and which render none."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scoring import boundaries, screening
from scoring.alignment import Bead, align
from scoring.passages import Prepared
from scoring.pieces import Piece, cosine, join
from scoring.records import Flag

OFF_TOPIC = 0.4
"""The cosine that neither the whole script nor any of its sentences reaches."""
TELLING = 30
"""In words. A free rendering of a shorter source may well have a low cosine, so less is asked of it."""
REPEAT = 0.85
FLAGGED_SHARE = 0.25
"""The share of the source that must be missing, or be written twice, for a flag."""


@dataclass
class Layout:
    targets: list[Piece] = field(default_factory=list)
    beads: list[Bead] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    repeats: set[int] = field(default_factory=set)
    """The added sentences that say again what another has said."""


def lay_out(text: str, pieces: Sequence[Piece], prepared: Prepared) -> Layout:
    """`pieces` are the script's sentences, less any pasted from the source."""
    targets = screening.without_headings(text, pieces, prepared)
    whole, source, blocks = join(targets), join(prepared.sources), prepared.blocks
    if screening.is_other_language(whole.text, whole.lang):
        return Layout(flags=["wrong_language"])
    beads, targets = boundaries.refined(_in_references_units(align(blocks, targets), prepared), targets, prepared)
    layout = Layout(targets, beads)
    linked = [bead for bead in layout.beads if bead.sources and bead.targets]
    closest = [
        cosine(version, targets[t]) for b in linked for s in b.sources for version in blocks[s] for t in b.targets
    ]
    if max([cosine(whole, source), *closest]) < OFF_TOPIC * min(source.size / TELLING, 1) or not linked:
        return Layout(flags=["off_topic"])
    used = [targets[place] for bead in linked for place in bead.targets]
    added = [bead.targets[0] for bead in layout.beads if not bead.sources]
    layout.repeats = {place for place in added if any(cosine(targets[place], other) > REPEAT for other in used)}
    missing = sum(prepared.sources[bead.sources[0]].size for bead in layout.beads if not bead.targets)
    if missing >= FLAGGED_SHARE * source.size:
        layout.flags.append("incomplete")
    if sum(targets[place].size for place in layout.repeats) >= FLAGGED_SHARE * source.size:
        layout.flags.append("repeated")
    return layout


def _in_references_units(beads: list[Bead], prepared: Prepared) -> list[Bead]:
    """Where the references join sentences that the script keeps apart, join them too: like is compared with like."""
    joined: list[Bead] = []
    while beads:
        count = next(
            (count for count in range(1, min(len(beads), 6) + 1) if _has_reference(beads[:count], prepared)), 1
        )
        sources = [place for bead in beads[:count] for place in bead.sources]
        joined.append(Bead(sources, sorted(place for bead in beads[:count] for place in bead.targets)))
        beads = beads[count:]
    return joined


def _has_reference(beads: Sequence[Bead], prepared: Prepared) -> bool:
    targets = sorted(place for bead in beads for place in bead.targets)
    whole = all(bead.sources and bead.targets for bead in beads) and targets[-1] - targets[0] == len(targets) - 1
    return whole and any(prepared.renderings([place for bead in beads for place in bead.sources]))
