"""Sentence splitting, for text as people type and paste it."""

from collections.abc import Iterator
from itertools import pairwise
from unicodedata import east_asian_width

import regex
import sentencex

from language.words import size

Span = tuple[int, int]

LONGEST = 80
"""In English words. A longer sentence is divided at its clauses, which bounds the cost of reading it."""
LONGEST_CHARACTERS = 700
NARROW, WIDEST = 60, 140
"""Margins, in columns. Short lines of like length are common by chance, as in a dialogue."""

_LINE = regex.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_FINISHED = regex.compile(r"""[\p{Sentence_Terminal}…][ "'\p{Pf}\p{Pe}]*$""")
_MISSING_SPACE = regex.compile(r"(?<=\b\p{Ll}{2,}[.?!])(?=\p{Lu}\p{Ll}|[AI] )")
_CLOSING = regex.compile(r"""\ *(?:["'\p{Pf}\p{Pe}]+(?:\ +|$))?""")
_PAUSES = tuple(
    map(regex.compile, (r"""[.!?。！？]+["'”’]*(?=\s|\p{Han})""", r"[;；:：](?!\d)", r"[,，、](?!\d)", r"\s"))
)


def split(text: str, lang: str) -> list[Span]:
    """Spans in order, without the space around them. Together they hold every other character of the text."""
    spans = []
    for start, end in paragraphs(text):
        flat = regex.sub(r"\s", " ", text[start:end])
        cuts = {0, len(flat), *(match.start() for match in _MISSING_SPACE.finditer(flat))}
        safe = regex.sub(r"\p{Cs}", "?", flat)
        for found in sentencex.get_sentence_boundaries(lang, safe):
            closing = _CLOSING.match(flat, found["end_index"])  # A mark with a space after it opens nothing.
            cuts.add(closing.end() if closing else found["end_index"])
        for left, right in _with_words(flat, sorted(cuts)):
            spans += _shortened(text, start + left, start + right)
    return spans


def is_finished(text: str) -> bool:
    """Whether it ends as a sentence does."""
    return bool(_FINISHED.search(text))


def paragraphs(text: str) -> list[Span]:
    """Lines, with those that were only wrapped put together again."""
    lines = [_trimmed(text, *line.span()) for line in _LINE.finditer(text) if line[0].strip()]
    widths = [_width(text[start:end]) for start, end in lines]
    margin = max(widths, default=0)
    # Wrapped text has a margin that most of its unfinished lines reach. Headings and lists do not.
    unfinished = [i for i, (start, end) in enumerate(lines[:-1]) if not is_finished(text[start:end])]
    full = {i for i in unfinished if widths[i] + _first_word_width(text, lines[i + 1][0]) >= 0.85 * margin}
    needed = max(len(unfinished) / 2, (len(lines) - 1) * (1 / 3 if margin >= NARROW else 2 / 3))
    wrapped = full if margin <= WIDEST and len(full) >= needed else set()
    joined = lines[:1]
    for i, ((_, previous_end), (start, end)) in enumerate(pairwise(lines)):
        last = text[previous_end - 1]
        runs_on = last in ",，、" or (
            text[start].islower() and not is_finished(text[max(previous_end - 3, 0) : previous_end])
        )
        if (i in wrapped and text.count("\n", previous_end, start) < 2) or runs_on:
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return joined


def _width(line: str) -> int:
    return len(line) + sum(east_asian_width(character) in "WF" for character in line)


def _first_word_width(text: str, start: int) -> int:
    match = regex.compile(r"[^\s\p{Han}]*").match(text, start)
    return len(match[0]) if match else 0


def _trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    return start + len(part) - len(part.lstrip()), start + len(part.rstrip())


def _with_words(text: str, cuts: list[int]) -> Iterator[Span]:
    """A bare number or mark, such as the "1." of a list, belongs to its neighbour."""
    letters = [match.end() for match in regex.finditer(r"\p{L}+", text)]
    start = 0
    for cut in cuts[1:-1]:
        if letters and cut < letters[-1] and regex.search(r"\p{L}", text[start:cut]):
            yield start, cut
            start = cut
    yield start, len(text)


def _shortened(text: str, start: int, end: int) -> list[Span]:
    start, end = _trimmed(text, start, end)
    if start >= end:
        return []
    if end - start <= LONGEST_CHARACTERS and size(text[start:end]) <= LONGEST:
        return [(start, end)]
    middle, margin = (start + end) // 2, (end - start) // 5
    found = ([match.end() for match in pause.finditer(text, start + margin, end - margin)] for pause in _PAUSES)
    cut = min(next((places for places in found if places), [middle]), key=lambda place: abs(place - middle))
    return _shortened(text, start, cut) + _shortened(text, cut, end)
