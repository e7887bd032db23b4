"""A text's sentences, without what people type around a translation: numbers, bullets and labels."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from language import sentences, traditional
from language.cleaning import Cleaned, clean
from scoring.records import Span

_NUMBERING = regex.compile(
    r"""(?xi)\s*(?:
        (?:translation|answer|english|source|original|译文|翻译|答案?|原文)\ ?[:：]
        | [(（\[]\d{1,3}[)）\]][.、]? | \d{1,3}(?:[)）、]|[.．](?!\d)) | [①-⑳]
        | [-*•·●▪](?=\s)
    )\s*"""
)
_STRAY_NUMBER = regex.compile(r"(?<=[.!?。！？]\W?)\s*[(（]?\d{1,3}[.．)）、]$")


class Sentence(NamedTuple):
    place: int
    """Among the spans that the text was split into."""
    cleaned: Cleaned


def of(text: str, lang: str, spans: Sequence[Span] = ()) -> list[Sentence]:
    """Those that hold any text."""
    found = []
    for index, (start, end) in enumerate(spans or sentences.split(text, lang)):
        while (numbering := _NUMBERING.match(text, start, end)) and numbering.end() > start:
            start = numbering.end()
        if stray := _STRAY_NUMBER.search(text, start, end):
            end = stray.start()
        if regex.search(r"[\p{L}\p{N}]", (cleaned := clean(text, start, end)).text):
            found.append(Sentence(index, Cleaned(traditional.unified(cleaned.text, lang), cleaned.origins)))
    return found
