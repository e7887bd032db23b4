"""A photo's text in pieces for a page: with its doubtful words, or with what a person changed."""

from collections.abc import Iterator, Sequence

import regex
from rapidfuzz.distance import Indel

_TOKEN = regex.compile(r"\p{Han}|(?:(?!\p{Han})\w)+|\s+|.")


def with_doubts(text: str, doubts: Sequence[Sequence[int]]) -> Iterator[tuple[str, bool]]:
    done = 0
    for start, end in doubts:
        yield text[done:start], False
        yield text[start:end], True
        done = end
    yield text[done:], False


def changes(read: str, confirmed: str) -> list[tuple[str, str]]:
    """Whole words, each stretch with its kind: "equal", "delete" or "insert"."""
    before, after = _TOKEN.findall(read), _TOKEN.findall(confirmed)
    pieces = []
    for kind, start, end, new_start, new_end in Indel.opcodes(before, after).as_list():
        pieces.append(("".join(after[new_start:new_end] if kind == "insert" else before[start:end]), kind))
        if [kind for _text, kind in pieces[-2:]] == ["insert", "delete"]:
            pieces[-2:] = reversed(pieces[-2:])
    return pieces
