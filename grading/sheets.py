"""Lays a script out beside its source, sentence by sentence, with findings marked in the text. No text is left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from grading.notes import Feedback, Note

Span = Sequence[int]

_NUMBERING = re.compile(r"\W*\d{0,3}\W*")


@dataclass
class Piece:
    text: str
    start: int
    notes: list[Note]
    """The findings that cover it."""
    numbers: list[int]
    """The numbers of the findings that end with it."""

    @property
    def keys(self) -> str:
        return " ".join(note.key for note in self.notes)

    @property
    def style(self) -> str:
        severities = {note.severity for note in self.notes if note.counts}
        strongest = next((each for each in ("critical", "major", "minor", "praise") if each in severities), "")
        return strongest or ("offered" if any(note.state == "offered" for note in self.notes) else "")


@dataclass
class Row:
    source_span: Span | None
    target_span: Span | None
    segments: Sequence[int] = ()
    references: Sequence[str] = ()
    source: list[Piece] = field(default_factory=list)
    target: list[Piece] = field(default_factory=list)
    notes: list[tuple[int, Note]] = field(default_factory=list)

    @property
    def set_aside(self) -> bool:
        """It translates nothing and is not faulted for that, like a name or a title."""
        return self.source_span is None and not self.notes

    def span(self, side: str) -> Span | None:
        return self.source_span if side == "source" else self.target_span


def rows_of(text: str, feedback: Feedback) -> list[Row]:
    rows = [
        Row(link["source"], link["target"], link["segments"], list(dict.fromkeys(filter(None, link["references"]))))
        for link in feedback.links
    ] or [Row((0, len(feedback.source)), (0, len(text)))]
    # Text that scoring set aside, such as a name or a title, goes before whatever follows it in the script.
    for start, end in list(_gaps(text, [row.target_span for row in rows if row.target_span])):
        following = [
            (row.target_span, i) for i, row in enumerate(rows) if row.target_span and row.target_span[0] >= end
        ]
        span, place = min(following, key=lambda each: each[0][0], default=(None, len(rows)))
        if span and _NUMBERING.fullmatch(text, start, end):
            rows[place].target_span = (start, span[1])
        else:
            rows.insert(place, Row(None, (start, end)))

    homes: list[list[Note]] = [[] for _ in rows]
    for note in sorted(feedback.notes, key=lambda note: (note.side, note.start, note.end)):
        homes[min(range(len(rows)), key=lambda i: _distance(note, rows[i].span(note.side)))].append(note)
    numbered: list[tuple[int, Note]] = []
    for row, notes in zip(rows, homes, strict=True):
        row.notes = list(enumerate(notes, len(numbered) + 1))
        numbered += row.notes
    for row in rows:
        row.source = _pieces(feedback.source, "source", row, feedback.notes)
        row.target = _pieces(text, "target", row, feedback.notes)
    return rows


def _gaps(text: str, spans: list[Span]) -> Iterator[Span]:
    reached = 0
    for start, end in [*sorted(tuple(span) for span in spans), (len(text), len(text))]:
        between = text[reached:start]
        if between.strip():
            yield start - len(between.lstrip()), reached + len(between.rstrip())
        reached = max(reached, end)


def _distance(note: Note, span: Span | None) -> float:
    if span is None:
        return float("inf")
    return 0 if span[0] <= note.start < span[1] else 1 + min(abs(note.start - edge) for edge in span)


def _pieces(text: str, side: str, row: Row, notes: list[Note]) -> list[Piece]:
    span = row.span(side)
    if span is None:
        return []
    first, last = span
    touching = [note for note in notes if note.side == side and note.start <= last and note.end >= first]
    cuts = sorted({first, last} | {edge for note in touching for edge in (note.start, note.end) if first < edge < last})
    pieces = [
        Piece(text[start:end], start, [note for note in touching if note.start <= start and end <= note.end], [])
        for start, end in pairwise(cuts)
    ]
    for number, note in row.notes:
        if note.side == side and note.state != "dismissed" and pieces:
            next((p for p in reversed(pieces) if p.start < note.end), pieces[0]).numbers.append(number)
    return pieces
