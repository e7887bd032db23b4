"""Pages of lines to running text, with the lines that were only wrapped joined again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_low

import regex

from grading.files import plain
from grading.files.photos import layout
from grading.files.photos.layout import Row
from grading.files.photos.records import Page, Transcript, Word
from language.english import dictionary

_UNSPACED = regex.compile(r"[\p{Han}\u3000-\u303f\uff00-\uffef]")
_FINISHED = regex.compile(r"""[\p{Sentence_Terminal}…:：]["'\p{Pf}\p{Pe}]*$""")
_LIST_ITEM = regex.compile(r"[•·●■◆]|[(（]?\d{1,2}[.)）、](?!\d)")
_BROKEN = regex.compile(r"(\p{L}[\p{L}\p{M}]*)[-‐]$")


def transcript(pages: Sequence[Page]) -> Transcript:
    text, doubts = "", []
    for paragraph in _paragraphs(pages):
        text += "\n" * bool(text)
        for word in paragraph:
            text += plain.tidy(word.text)
            if word.doubtful or _is_unknown(word):
                doubts.append((len(text) - len(plain.tidy(word.text).lstrip()), len(text)))
    return Transcript(text, tuple(doubts))


def _paragraphs(pages: Sequence[Page]) -> Iterator[list[Word]]:
    words: list[Word] = []
    full = False
    for page in pages:
        if page.typed:
            yield from filter(None, [words, [Word(page.typed, 1)]])
            words = []
        for block in layout.blocks(page.lines):
            for place, row in enumerate(block):
                if words and (_runs_on(block, place) if place else _runs_over(words, row, full)):
                    _extend(words, row.words)
                else:
                    yield from filter(None, [words])
                    words = list(row.words)
            full = len(block) > 1 and block[-1].right > _margin(block, len(block) - 1) - block[-1].height
    yield from filter(None, [words])


def _runs_on(block: list[Row], place: int) -> bool:
    """Whether the row before this one ended only for want of room."""
    above, row = block[place - 1], block[place]
    height = min(above.height, row.height)
    pitch = median_low(lower.middle - upper.middle for upper, lower in pairwise(block))
    if row.middle - above.middle > min(1.45 * pitch, 3 * height) or _LIST_ITEM.match(_text(row.words)):
        return False
    if _goes_on(above.words, row.words):
        return True
    if max(above.height, row.height) > 1.45 * height or _is_latin(above) != _is_latin(row):
        return False
    if row.left > above.left + 0.6 * height and _FINISHED.search(_text(above.words)):  # An indent.
        return False
    reach = above.right + (len(row.words[0].text) + 1.5) * (row.right - row.left) / len(_text(row.words))
    centred = above.left - row.left > 3 * height and reach - above.left < row.right - row.left
    return reach > _margin(block, place - 1) and not centred


def _runs_over(words: list[Word], row: Row, full: bool) -> bool:
    """Whether a sentence goes on in the next column, or on the next page."""
    return _goes_on(words, row.words) or (full and not _FINISHED.search(_text(words[-3:])))


def _goes_on(before: Sequence[Word], after: Sequence[Word]) -> bool:
    end = _text(before[-3:])
    return end.endswith((",", "，", "、")) or (after[0].text[0].islower() and not _FINISHED.search(end))


def _margin(block: list[Row], place: int) -> float:
    """Near this row, since a page that is seen at a slant has no one margin."""
    return max(row.right for row in block[max(0, place - 3) : place + 4])


def _extend(words: list[Word], more: Sequence[Word]) -> None:
    last, first = words[-1], more[0]
    if (head := _BROKEN.search(last.text)) and (tail := regex.match(r"\p{L}+", first.text)):
        # Whether the writer meant the hyphen cannot be seen, so a person is asked to look.
        kept = last.text if _is_compound(head[1], tail[0]) else last.text[:-1]
        words[-1] = Word(kept + first.text, min(last.confidence, first.confidence), doubtful=True)
    else:
        words.append(
            first if _UNSPACED.search(last.text[-1] + first.text[0]) else replace(first, text=" " + first.text)
        )
    words += more[1:]


def _is_unknown(word: Word) -> bool:
    """A dropped letter or space leaves the reader sure of the rest, and would be marked as a misspelling."""
    match = regex.fullmatch(r"\W*([a-z]{2,})\W*", word.text)
    return match is not None and match[1] not in dictionary()


def _is_compound(head: str, tail: str) -> bool:
    if tail[0].isupper() and not head.isupper():
        return True
    known = dictionary()
    return (head + tail).lower() not in known and head.lower() in known and tail.lower() in known


def _is_latin(row: Row) -> bool:
    return not regex.search(r"[^\P{L}\p{Latin}]", _text(row.words))


def _text(words: Sequence[Word]) -> str:
    return "".join(word.text for word in words)
