"""Names of people and places."""

from collections.abc import Iterator

import regex
from rapidfuzz import fuzz, process

from language import places
from language.english import dictionary
from language.words import Word, is_content, tagged
from scoring.checks import romanisation
from scoring.checks.suspects import Case, Suspect
from scoring.pieces import Piece

PENALTY = 3.0
ALIKE = 75
"""Out of 100: two spellings at least this alike are one name."""
DOUBTED = 0.45
_CAPITALISED = regex.compile(r"\b\p{Lu}\p{Ll}+(?:[ -]\p{Lu}\p{Ll}+)*")


def check(case: Case) -> Iterator[Suspect]:
    for name in (*_wrong_places(case), *_wrong_pinyin(case), *_unlike_the_references(case)):
        yield Suspect(name.start, name.end, "name", "name", PENALTY, grave=True)


def _wrong_places(case: Case) -> Iterator[Word]:
    """One country or continent for another."""
    ours, given = _places(case.target), _places(case.source)
    known = set(given).union(*map(_places, case.references))
    if given.keys() - ours.keys():
        yield from (
            name for code, name in ours.items() if code not in known and case.doubt(name.start, name.end) > 0.15
        )


def _places(piece: Piece) -> dict[str, Word]:
    return dict(places.find(piece.text, piece.lang))


def _wrong_pinyin(case: Case) -> Iterator[Word]:
    """A Chinese name that the source does not spell, where one that it does spell is missing."""
    if case.source.lang != "zh":
        return
    strangers = [name for name in _names(case.target) if _is_unspelt_pinyin(name, case)]
    if not strangers:
        return
    written = [part for name in _names(case.target) for part in name.text.split()]
    if case.pair.reference:
        expected = [part for name in _names(case.pair.reference) for part in name.text.split()]
        missing = any(part not in written and romanisation.spells(part, case.source.text) for part in expected)
    else:
        people = (w for (w, _, _), tag in tagged(case.source.text) if tag in ("nr", "nrfg", "ns") and len(w) > 1)
        missing = any(
            sum(len(part) for part in written if romanisation.spells(part, word)) < 2.2 * len(word) for word in people
        )
    if missing:
        yield from (name for name in strangers if case.doubt(name.start, name.end) > (0.1 if case.references else 0.3))


def _is_unspelt_pinyin(name: Word, case: Case) -> bool:
    """Common English words are passed over: "China" and "Chinese" read as pinyin too."""
    if not all(map(romanisation.is_pinyin, name.text.split()[-2:])):
        return False
    parts = (
        part for part in _unknown_parts(name, case) if len(part) < 5 or dictionary().get(part.lower(), 9999) > 5000
    )
    return any(romanisation.is_pinyin(part) and not romanisation.spells(part, case.context) for part in parts)


def _unlike_the_references(case: Case) -> Iterator[Word]:
    """A name that no reference has, which the error finder doubts too, in the place of a name that is missing."""
    if not (reference := case.pair.reference):
        return
    written = [token.text for token in case.target.tokens]
    missing = [name for name in _names(reference) if not all(_is_among(part, written) for part in name.text.split())]
    for name in _names(case.target) if missing and case.contradiction > 0.5 else []:
        unknown = _unknown_parts(name, case) == name.text.split()
        doubted = case.doubt(name.start, name.end) > DOUBTED or (case.contradiction > 0.95 and len(missing) <= 2)
        if unknown and doubted and _stands_for(name, missing, case.target, reference):
            yield name


def _stands_for(name: Word, missing: list[Word], target: Piece, reference: Piece) -> bool:
    place = next(place for place, token in enumerate(target.tokens) if token.end >= name.end)
    partner = reference.tokens[int((reference.vectors @ target.vectors[place]).argmax())]
    return any(other.start <= partner.start < other.end for other in missing)


def _unknown_parts(name: Word, case: Case) -> list[str]:
    known = regex.findall(r"\w+", " ".join([case.context, case.source.text, *(each.text for each in case.references)]))
    return [part for part in name.text.split() if not _is_among(part, known)]


def _is_among(part: str, words: list[str]) -> bool:
    return (
        process.extractOne(
            part, words, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=ALIKE + 5 * (len(part) < 6)
        )
        is not None
    )


def _names(piece: Piece) -> list[Word]:
    if piece.lang == "zh":
        return [word for word, tag in tagged(piece.text) if tag in ("nr", "nrt", "nrfg", "ns") and len(word.text) > 1]
    capitals = sum(token.text[0].isupper() for token in piece.tokens)
    if piece.lang == "de" or capitals > max(0.6 * len(piece.tokens), 4):  # German nouns, and titles, have capitals too.
        return []
    return [
        Word(match[0], *match.span())
        for match in _CAPITALISED.finditer(piece.text)
        if is_content(match[0], piece.lang)
        and (match.start() > 1 or " " in match[0] or romanisation.is_pinyin(match[0]))
    ]
