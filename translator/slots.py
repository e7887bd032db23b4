"""Names, numbers and glossary terms, carried into a translation letter for letter.

The source keeps its words, and the tokens of a carried span are tagged with a slot's number. The model writes that
slot's mark where the span belongs, and the mark is then replaced by the span's rendering (after Crego et al. 2016).
"""

import random
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

import regex

from translator.vocabulary import SLOT_MARKS, Span

NUMBER = r"\d+(?:[.,:]\d+)*"
LATIN_WORD = r"\d*\p{Latin}[\p{Latin}\d]*"
CARRIED = regex.compile(
    rf"(?P<name>{LATIN_WORD}(?:(?:[-.&'’/@_]|\.? ){LATIN_WORD}|[-.]\d+)*)"
    rf"|(?P<number>{NUMBER})(?: ?(?P<power>[百千]?[万萬]?[亿億]|[百千]?[万萬])|[%％])?"
)
POWERS = {"百": 2, "千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8}
# Months, centuries, decades, hours and ordinals change their form in English.
REWORDED = regex.compile(r"(?<=第 ?\d+)| ?(?:月|世[纪紀]|年代|[点點]|多[万萬亿億])")
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
LETTER = rf"[[\p{{L}}\p{{M}}\d]--{UNSPACED}]"
JOINED = regex.compile(rf"(?V1)(?<={LETTER}){LETTER}")
TERM_SHARE = 0.15
LONGEST_TERM = 6


class Slot(NamedTuple):
    start: int
    end: int
    rendering: str


def find(source: str, target_lang: str, glossary: Mapping[str, str], carries: bool = True) -> list[Slot]:
    """What must appear in the translation of `source`, in order. Longer terms win, and terms win over names."""
    terms = [
        Slot(*span, glossary[term].strip())
        for term in sorted(glossary, key=len, reverse=True)
        if glossary[term].strip()
        for span in occurrences(term.strip(), source)
    ]
    return _disjoint([*terms, *(_verbatim(source, target_lang) if carries else [])])


def occurrences(term: str, text: str) -> list[Span]:
    """Where `term` stands as whole words, in any letter case."""
    term, found = term.lower(), []
    lowered = text.replace("İ", "i").lower()  # The one letter whose lower case is longer.
    start = lowered.find(term) if term else -1
    while start >= 0:
        end = start + len(term)
        if not (JOINED.match(text, start) or JOINED.match(text, end)):
            found.append((start, end))
        start = lowered.find(term, end)
    return found


def dictionary(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The pairs of a corpus that are entries of a word list. They stand in for glossaries during training."""
    return {zh: en for zh, en in pairs if 2 <= len(zh) <= LONGEST_TERM and zh.isalpha() and len(en) > 3}


def teach(
    source: str, target: str, target_lang: str, terms: Mapping[str, str], chance: random.Random
) -> tuple[dict[int, Slot], str]:
    """A training pair's numbered slots, and its target with their marks in place of their renderings."""
    glossary = {}
    if terms and source not in terms and chance.random() < TERM_SHARE:
        phrases = (source[i : i + n] for i in range(len(source)) for n in range(2, LONGEST_TERM + 1))
        used = [phrase for phrase in phrases if phrase in terms and occurrences(terms[phrase], target)]
        glossary = {phrase: terms[phrase] for phrase in chance.sample(used, min(len(used), chance.randint(1, 3)))}
    slots = {}
    if found := find(source, target_lang, glossary)[: len(SLOT_MARKS)]:
        for number, slot in zip(chance.sample(range(len(SLOT_MARKS)), len(found)), found, strict=True):
            if places := occurrences(slot.rendering, target):
                slots[number] = slot
                target = target[: places[0][0]] + SLOT_MARKS[number] + target[places[0][1] :]
    return slots, target


def tags(spans: Sequence[Span], slots: Mapping[int, Slot]) -> list[int]:
    """For each source token, one more than the number of its slot, or 0."""
    found = [0] * len(spans)
    for number, slot in slots.items():
        for index, (start, end) in enumerate(spans):
            if start < slot.end and slot.start < end:
                found[index] = number + 1
    return found


def _verbatim(source: str, target_lang: str) -> Iterable[Slot]:
    foreign_script = regex.search(r"(?V1)[\p{L}--\p{Latin}--\p{Greek}]", source) is not None
    for match in CARRIED.finditer(source):
        text = unicodedata.normalize("NFKC", match[0])
        if match["name"]:
            if foreign_script and len(text) > 1:
                yield Slot(match.start(), match.end(), text)
        elif match["power"]:
            if target_lang == "en" and regex.fullmatch(r"\d+(,\d{3})*(\.\d+)?", match["number"]):
                exponent = sum(POWERS[character] for character in match["power"])
                yield Slot(
                    match.start(), match.end(), _in_english(Decimal(match["number"].replace(",", "")).scaleb(exponent))
                )
        elif len(text) > 1 and not (text.isdigit() and int(text[:4]) < 2100 and REWORDED.match(source, match.end())):
            yield Slot(match.start(), match.end(), text)


def _in_english(number: Decimal) -> str:
    for exponent, word in (12, " trillion"), (9, " billion"), (6, " million"):
        if number >= 10**exponent:
            return f"{number.scaleb(-exponent).normalize():,f}{word}"
    return f"{number.normalize():,f}"


def _disjoint(slots: Iterable[Slot]) -> list[Slot]:
    kept: list[Slot] = []
    for slot in slots:
        if all(slot.end <= other.start or other.end <= slot.start for other in kept):
            kept.append(slot)
    return sorted(kept)
