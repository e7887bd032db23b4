"""Meanings turned round: a negation added or lost, or a word replaced by one that excludes it."""

from collections.abc import Iterator

import regex

from scoring import contrasts
from scoring.checks.suspects import Case, Suspect
from scoring.pieces import Piece
from scoring.tariff import MAJOR

NEGATORS = {
    "en": r"not|no|never|cannot|\w+n't|none|nobody|nothing|nowhere|neither|nor|without|hardly|unable",
    "zh": r"(?!不[仅但过断管论少久得禁错同]|非[常洲]|未来|无[论数线疑]|.*得不)(?:[并绝从毫永决尚也都还而就]?[不没未无非]|别|勿).{0,2}|.不.",
    "de": r"nicht|kein\w*|nie|niemals|nichts|niemand|ohne",
    "es": r"no|nunca|jamás|nada|nadie|ningun\w*|ningún|sin",
    "fr": r"pas|jamais|aucune?|rien|sans",
    "ru": r"не|нет|без|нельзя",
}
SURE = 0.9
"""The probability of contradiction at which a difference in negation is taken for an error, not a rewording."""
DOUBTED = 0.3


def check(case: Case) -> Iterator[Suspect]:
    ours, models = _negators(case.target), (case.source, *case.references)
    known = [len(_negators(piece)) for piece in models if piece.lang in NEGATORS]
    if case.target.lang in NEGATORS and known and case.contradiction > SURE:
        if len(ours) > max(known):
            yield from _added(case, ours)
        elif len(ours) < min(known):
            yield from _lost(case)
    yield from _contrasts(case, negated=any(len(_negators(piece)) != len(ours) for piece in case.references))


def _negators(piece: Piece) -> list[int]:
    pattern = NEGATORS.get(piece.lang, "")
    return [place for place, token in enumerate(piece.tokens) if regex.fullmatch(pattern, token.text.casefold())]


def _added(case: Case, places: list[int]) -> Iterator[Suspect]:
    place, tokens = max(places, key=case.judgement.error.__getitem__), case.target.tokens
    last = tokens[place + 1] if place + 1 < len(tokens) and tokens[place + 1].text.isalpha() else tokens[place]
    if case.doubt(tokens[place].start, last.end) > DOUBTED:
        yield Suspect(tokens[place].start, last.end, "negation", "negation", MAJOR)


def _lost(case: Case) -> Iterator[Suspect]:
    """Shown on the words that should have been denied."""
    premise, target = case.pair.reference or case.source, case.target
    if not (places := _negators(premise)):
        return
    kept = target.vectors[_negators(target)]
    place = min(places, key=lambda place: (kept @ premise.vectors[place]).max(initial=0))
    partners = (premise.vectors[max(place - 1, 0) : place + 2] @ target.vectors.T).argmax(1)
    centre = int(partners[-1])
    near = [int(partner) for partner in partners if abs(partner - centre) <= 2] + [max(centre - 1, 0)]
    start, end = target.tokens[min(near)].start, target.tokens[max(near)].end
    if case.doubt(0, len(target.text)) > DOUBTED:
        yield Suspect(start, end, "negation", "negation_lost", MAJOR)


def _contrasts(case: Case, negated: bool) -> Iterator[Suspect]:
    """A listed word, in the very place where a reference has one that excludes it."""
    table, reference = contrasts.table(case.target.lang), case.pair.reference
    if not reference or negated:
        return
    ours = _forms(case.target)
    approved = {form for each in case.references for form in _forms(each)}
    for place, form in enumerate(ours):
        if form not in table or table[form][0] & approved:
            continue
        partner = _forms(reference)[int((reference.vectors @ case.target.vectors[place]).argmax())]
        token = case.target.tokens[place]
        replaced = partner in table[form][1] and table[partner][0].isdisjoint(ours)
        if replaced and case.contradiction > 0.5 and case.doubt(token.start, token.end) > DOUBTED:
            yield Suspect(token.start, token.end, "mistranslation", "contrast", MAJOR)


def _forms(piece: Piece) -> list[str]:
    table = contrasts.table(piece.lang)
    return [token.text if token.text in table else token.text.lower() for token in piece.tokens]
