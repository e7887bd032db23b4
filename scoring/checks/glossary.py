"""The teacher's glossary."""

from collections.abc import Iterable, Iterator

import regex

from language.cleaning import UNSPACED, clean
from scoring.checks.suspects import Case, Suspect
from scoring.pieces import Piece
from scoring.records import Span
from scoring.tariff import MAJOR

MISSING = 2.0
_UNIT = regex.compile(rf"(?V1)[{UNSPACED}\p{{Thai}}]|[\w--[{UNSPACED}]]+")
_ENGLISH_ENDING = regex.compile(r"(?<=[a-z]{2})(?:ies|ied|ing|e[sd]?|(?<!s)s|y)$")


def check(case: Case) -> Iterator[Suspect]:
    accepted_anywhere = list(protected(case))
    present = [(term, spans) for term in case.glossary if (spans := occurrences([term.source], case.source))]
    every = [span for _, spans in present for span in spans]
    for term, spans in present:
        # The 图书馆 of 图书馆长 answers to the longer entry.
        spans = [span for span in spans if not any(other != span and _within(span, other) for other in every)]
        if not spans or not term.weight:
            continue
        wrong = [
            s for s in occurrences(term.wrong, case.target) if not any(_within(s, right) for right in accepted_anywhere)
        ]
        for span in wrong:
            yield Suspect(
                *span, "terminology", "glossary_wrong", MAJOR * term.weight, details={"source": term.source}, grave=True
            )
        if term.accepted and not wrong and not occurrences(term.accepted, case.target):
            yield Suspect(*spans[0], "terminology", "glossary_missing", MISSING * term.weight, "source")


def protected(case: Case) -> Iterator[Span]:
    """Where the target has an accepted rendering. No other check may fault the choice of those words."""
    for term in case.glossary:
        if occurrences([term.source], case.source):
            yield from occurrences(term.accepted, case.target)


def occurrences(phrases: Iterable[str], piece: Piece) -> list[Span]:
    """As whole words, in any letter case and any inflection."""
    units = list(_UNIT.finditer(piece.text))
    forms = [_form(unit[0], piece.lang) for unit in units]
    found = set()
    for phrase in phrases:
        if wanted := [_form(unit, piece.lang) for unit in _UNIT.findall(clean(phrase).text)]:
            found |= {
                (units[at].start(), units[at + len(wanted) - 1].end())
                for at in range(len(units) - len(wanted) + 1)
                if all(_same(ours, theirs, piece.lang) for ours, theirs in zip(wanted, forms[at:], strict=False))
            }
    return sorted(found)


def _form(word: str, lang: str) -> str:
    word = word.casefold()
    return regex.sub(r"([a-z])\1$", r"\1", _ENGLISH_ENDING.sub("", word)) if lang == "en" else word


def _same(wanted: str, found: str, lang: str) -> bool:
    """In a language whose endings are not known, the last letters of a longer word may differ."""
    if lang == "en" or len(wanted) < 5:
        return wanted == found
    return found.startswith(wanted[:-2]) and len(found) <= len(wanted) + 4


def _within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
