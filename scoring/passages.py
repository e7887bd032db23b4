"""A passage made ready for marking: its sentences' vectors, and each reference's rendering of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from language.encoder import Encoder, covering
from language.sentences import paragraphs
from scoring import sentences, spellings
from scoring.alignment import Bead, Block, align
from scoring.pieces import Piece, cosine, embed, join
from scoring.records import Passage

Renderings = dict[int, tuple[range, Piece]]
"""A reference: for each source sentence that it renders, all those that it renders together with it, and how."""


@dataclass(frozen=True)
class Prepared:
    passage: Passage
    encoder: Encoder
    indexes: list[int]
    """Each source sentence's place among the passage's segments."""
    sources: list[Piece]
    references: list[Renderings]
    context: str
    spellings: spellings.Spellings

    @property
    def blocks(self) -> list[Block]:
        """To align a script with."""
        return [[source, *filter(None, self.renderings([place]))] for place, source in enumerate(self.sources)]

    def renderings(self, places: Sequence[int]) -> list[Piece | None]:
        """Each reference's rendering of just these sentences, if it has one."""
        found: list[Piece | None] = []
        for reference in self.references:
            fits = all(place in reference and set(reference[place][0]) <= set(places) for place in places)
            found.append(join(list(dict.fromkeys(reference[place][1] for place in places))) if fits else None)
        return found


def prepare(passage: Passage, speller: spellings.Speller | None = None) -> Prepared:
    split = sentences.of(passage.source, passage.source_lang, passage.segments)
    if not split:
        raise ValueError("The source has no text.")
    encoder = covering(passage.source_lang, passage.target_lang)
    sources = embed(encoder, [sentence.cleaned for sentence in split], passage.source_lang)
    references = [_renderings(encoder, passage, sources, reference) for reference in passage.references]
    context = " ".join([*(source.text for source in sources), *passage.references])
    fair = spellings.of(sources, passage, speller) if speller else {}
    return Prepared(passage, encoder, [sentence.place for sentence in split], sources, references, context, fair)


def _renderings(encoder: Encoder, passage: Passage, sources: list[Piece], reference: str) -> Renderings:
    """A reference may cover only part of the source."""
    lang = passage.target_lang
    pieces = embed(encoder, [sentence.cleaned for sentence in sentences.of(reference, lang)], lang)
    ours, theirs = _by_line(passage.source, sources), _by_line(reference, pieces)
    if len(ours) == len(theirs) and _parallel(ours, theirs, sources, pieces):
        beads = [bead for line in zip(ours, theirs, strict=True) for bead in _whole(*line, sources, pieces)]
    else:
        beads = [bead for bead in align([[source] for source in sources], pieces) if bead.sources and bead.targets]
    return {
        place: (range(bead.sources[0], bead.sources[-1] + 1), rendering)
        for bead in beads
        for rendering in [join([pieces[target] for target in bead.targets])]
        for place in bead.sources
    }


def _by_line(text: str, pieces: Sequence[Piece]) -> list[list[int]]:
    lines = (
        [place for place, piece in enumerate(pieces) if start <= piece.span[0] < end] for start, end in paragraphs(text)
    )
    return [line for line in lines if line]


def _parallel(ours: list[list[int]], theirs: list[list[int]], sources: list[Piece], pieces: list[Piece]) -> bool:
    """Whether line answers to line: four in five are of like length, with no far better match nearby."""
    left, right = (
        [join([sources[i] for i in line]) for line in ours],
        [join([pieces[i] for i in line]) for line in theirs],
    )
    return 0.8 * len(ours) <= sum(
        0.5 < (rendering.size + 5) / (line.size + 5) < 2.5
        and cosine(line, rendering)
        > max(cosine(other, rendering) for other in left[max(place - 2, 0) : place + 3]) - 0.15
        for place, (line, rendering) in enumerate(zip(left, right, strict=True))
    )


def _whole(ours: list[int], theirs: list[int], sources: list[Piece], pieces: list[Piece]) -> list[Bead]:
    """The beads of two lines that render one another. A short line that does not divide cleanly stays in one."""
    beads = align([[sources[place]] for place in ours], [pieces[place] for place in theirs])
    linked = [
        Bead([ours[i] for i in b.sources], [theirs[i] for i in b.targets]) for b in beads if b.sources and b.targets
    ]
    return linked if len(linked) == len(beads) or min(len(ours), len(theirs)) > 2 else [Bead(ours, theirs)]
