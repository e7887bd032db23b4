"""Parts of a sentence left untranslated, or left out."""

from collections.abc import Iterator

import numpy as np
import regex

from language.words import is_content, size
from scoring.checks.suspects import Case, Suspect
from scoring.tariff import MAJOR, MINOR

SCRIPTS = {
    "Han": "zh ja ko", "Hiragana": "ja", "Katakana": "ja", "Hangul": "ko", "Cyrillic": "ru uk bg sr mn", "Thai": "th",
    "Arabic": "ar fa ur", "Devanagari": "hi mr", "Bengali": "as", "Malayalam": "ml", "Hebrew": "he", "Gujarati": "gu",
}  # fmt: skip
_IN_BRACKETS = regex.compile(r"[(（][^()（）]*[)）]")
_CLAUSE = regex.compile(r"(?:[^,，;；:：.。!！?？]|(?<=\d)[.,:](?=\d))+")
UNMATCHED = 0.2
"""A clause with at most this share of its content words matched is missing, if the sentence is short by as much."""


def untranslated(case: Case) -> Iterator[Suspect]:
    """A source word kept in brackets, as a gloss, is no fault."""
    text = _IN_BRACKETS.sub(lambda match: " " * len(match[0]), case.target.text)
    foreign = "".join(rf"\p{{{script}}}" for script, langs in SCRIPTS.items() if case.target.lang not in langs.split())
    has_own_script = any(case.target.lang in langs.split() for langs in SCRIPTS.values()) and case.target.lang != "sr"
    # Between languages that share the Latin alphabet, a word or two may well be the same.
    latin = (
        rf"(?<![\p{{Latin}}./@#-])[a-z]{{3,}}(?: [a-z]+){{{0 if has_own_script else 3},}}(?![\p{{Latin}}/@]|\.[a-z])"
    )
    for match in regex.finditer(rf"[{foreign}][{foreign}\p{{M}}]*(?: [{foreign}\p{{M}}]+)*|{latin}", text):
        kept_by_reference = any(match[0] in reference.text for reference in case.references)
        copied = match[0] in case.source.text and is_content(match[0], case.source.lang)
        if not kept_by_reference and (
            not match[0].isascii() or (copied and (has_own_script or case.source.lang != "zh"))
        ):
            penalty = MAJOR if not match[0].isascii() or size(match[0]) > 2.5 else 2 * MINOR
            yield Suspect(*match.span(), "untranslated", "untranslated", penalty)


def omitted(case: Case) -> Iterator[Suspect]:
    """These explain part of the network's penalty, and add nothing to it."""
    source, target = case.source, case.target
    similarity = source.vectors @ target.vectors.T
    matched = (similarity.argmax(0)[similarity.argmax(1)] == np.arange(len(source.tokens))) & (similarity.max(1) > 0.45)
    shortfall = 1 - target.size / (case.pair.reference or source).size
    for clause in _CLAUSE.finditer(source.text):
        inside = np.array([clause.start() <= token.start < clause.end() for token in source.tokens]) & source.content
        share = size(clause[0]) / source.size
        missing = (
            inside.sum() >= 3
            and share < 0.8
            and matched[inside].mean() <= UNMATCHED
            and shortfall > max(0.8 * share, 0.15)
        )
        if missing and case.judgement.other_cost > 1.5:
            start = clause.start() + len(clause[0]) - len(clause[0].lstrip())
            yield Suspect(start, clause.end(), "omission", "omission", MAJOR, "source", exact=False)
