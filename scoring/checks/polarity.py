"""Meanings turned round: a negation added or lost, or a word replaced by one that excludes it."""

from collections.abc import Iterator

import numpy as np
import regex

from language.words import is_word
from scoring import contrasts
from scoring.checks.suspects import Case, Suspect
from scoring.pieces import Piece
from scoring.tariff import MAJOR

NEGATORS = {
    "en": r"not|no|never|cannot|\w+n't|none|nobody|nothing|nowhere|neither|nor|without|hardly|unable",
    "zh": r"(?!不[仅但过断管论少久得禁错同]|非[常洲]|未来|无[论数线疑]|.*得不)"
    r"(?:[并绝从毫永决尚也都还而就]?[不没未无非]|别|勿).{0,2}|.不.",
    "de": r"nicht|kein\w*|nie|niemals|nichts|niemand|ohne",
    "es": r"no|nunca|jamás|nada|nadie|ningun\w*|ningún|sin",
    "fr": r"pas|jamais|aucune?|rien|sans",
    "ru": r"не|нет|без|нельзя",
}
DEGREES = "最更很较太极"
"""The word splitter may leave one of these joined to its adjective."""
SURE = 0.75
"""The probability of contradiction at which a difference is taken for an error, and not a rewording."""
DOUBTED = 0.4
"""The error finder's doubt that does as well."""


def check(case: Case) -> Iterator[Suspect]:
    ours, models = _negators(case.target), (case.source, *case.references)
    known = [len(_negators(piece)) for piece in models if piece.lang in NEGATORS]
    if case.target.lang in NEGATORS and known:
        if len(ours) > max(known):
            yield from _added(case, ours)
        elif len(ours) < min(known) and case.contradiction > SURE:
            yield from _lost(case)
    yield from _contrasts(case, negated=any(len(_negators(piece)) != len(ours) for piece in case.references))


def _negators(piece: Piece) -> list[int]:
    pattern = NEGATORS.get(piece.lang, "")
    return [place for place, token in enumerate(piece.tokens) if regex.fullmatch(pattern, token.text.casefold())]


def _added(case: Case, places: list[int]) -> Iterator[Suspect]:
    place, tokens = max(places, key=case.judgement.error.__getitem__), case.target.tokens
    last = tokens[place + 1] if place + 1 < len(tokens) and tokens[place + 1].text.isalpha() else tokens[place]
    if case.judgement.error[place] > (DOUBTED if case.contradiction < SURE else 0.1) and case.entailment < 0.9:
        yield Suspect(tokens[place].start, last.end, "negation", "negation", MAJOR)


def _lost(case: Case) -> Iterator[Suspect]:
    """Shown on the words that should have been denied."""
    premise, target = case.pair.reference or case.source, case.target
    if not (places := _negators(premise)):
        return
    kept = target.vectors[_negators(target)]
    place = min(places, key=lambda place: (kept @ premise.vectors[place]).max(initial=0))
    partners = (premise.vectors[place : place + 2] @ target.vectors.T).argmax(1)
    blame = case.judgement.major + 0.15 * np.isin(np.arange(len(target.tokens)), partners)
    centre = int(blame.argmax())
    if case.judgement.error[centre] > 0.1:
        start = target.tokens[centre - (centre > 0 and is_word(target.tokens[centre - 1].text))].start
        yield Suspect(start, target.tokens[centre].end, "negation", "negation_lost", MAJOR)


def _contrasts(case: Case, negated: bool) -> Iterator[Suspect]:
    """A listed word, in the very place where a reference has one that excludes it."""
    table, reference = contrasts.table(case.target.lang), case.pair.reference
    if not reference or negated:
        return
    ours, theirs = _forms(case.target), _forms(reference)
    approved = {form for each in case.references for form in _forms(each)}
    for place, (form, token) in enumerate(zip(ours, case.target.tokens, strict=True)):
        if form not in table or table[form][0] & approved or not case.target.content[place]:
            continue
        for other in (reference.vectors @ case.target.vectors[place]).argsort()[-2:]:
            replaced = theirs[other] in table[form][1] and table[theirs[other]][0].isdisjoint(ours)
            # Where a word beside it is the reference's too, a change of viewpoint (buy for sell) is unlikely.
            in_place = any(_neighbour(ours, place, step) == _neighbour(theirs, other, step) for step in (-1, 1))
            if replaced and (in_place or case.contradiction > SURE or case.judgement.error[place] > 0.15):
                yield Suspect(token.start, token.end, "mistranslation", "contrast", MAJOR)


def _neighbour(forms: list[str], place: int, step: int) -> str | object:
    """Equal to another only if both are the same word."""
    found = forms[place + step] if 0 <= place + step < len(forms) else ""
    return found if len(found) > (3 if found.isascii() else 1) else object()


def _forms(piece: Piece) -> list[str]:
    bases = contrasts.base_forms(piece.lang)
    return [
        bases.get(text) or bases.get(text.lower()) or bases.get(text.lstrip(DEGREES), text.lower())
        for text in (token.text for token in piece.tokens)
    ]
