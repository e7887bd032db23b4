"""Slips of English grammar that a pattern can find with few false alarms. The error finder looks for the rest."""

from collections.abc import Iterator

import regex

from scoring.checks import verbs
from scoring.checks.agreement import ADVERB
from scoring.checks.suspects import Case, Suspect

_BEGINS_WITH_Y_OR_W = r"uni(?![mnd])|us[eua]|ut[ie]|eu|ewe|one|once|ur[aeio]|ubi|unanim"
PATTERNS = [
    (
        "article",
        rf"(?:^(?P<slip>A)|(?<![\w'/-])(?P<slip>a)) "
        rf"(?!{_BEGINS_WITH_Y_OR_W}|(?:and|are)\b)(?:[aeiou][a-z]{{2}}|hour|hones|hono)",
        {"better": "an"},
    ),
    ("article", rf"\b(?P<slip>[Aa]n) (?:[bcdfgjklmnpqrstvwyz][aeiouylr][a-z]|{_BEGINS_WITH_Y_OR_W})", {"better": "a"}),
    (
        "uncountable",
        r"\b(?P<slip>(?:information|advice|equipment|furniture|homework|luggage|baggage|child(?:ren)?|wom[ae]n|sheep)s)\b",
        {},
    ),
    (
        "comparative",
        r"\b(?P<slip>more (?:better|worse|easier|bigger|faster|larger|higher|happier|cheaper|stronger)|most best)\b",
        {},
    ),
    ("doubled", r"\b(?P<slip>(?P<word>the|an?|of|to|and|for|with|are|was|will) (?P=word))\b(?!-)", {}),
]
_AFTER_A_MODAL = regex.compile(
    r"\b(?:could|would|should|must|cannot|(?:did|does)(?: not|n't)"
    r"|(?<!\b(?:the|a|free|of|at|his|her|their|good|political|own|strong|to|and|'s) )(?:will|can))"
    rf"{ADVERB}(?: not)? (?P<verb>to [a-z]+|[a-z]+)\b(?![-'])"
)


def check(case: Case) -> Iterator[Suspect]:
    if case.target.lang != "en":
        return
    for code, pattern, details in PATTERNS:
        for match in regex.finditer(pattern, case.target.text):
            if not any(match[0] in reference.text for reference in case.references):
                yield Suspect(*match.span("slip"), "grammar", code, details=details)
    for match in _AFTER_A_MODAL.finditer(case.target.text):
        if _is_inflected(match["verb"]) and case.doubt(*match.span()) > 0.1:
            yield Suspect(*match.span(), "grammar", "base_form")


def _is_inflected(verb: str) -> bool:
    if verb.startswith("to "):
        return verbs.is_base(verb[3:])
    stems = (regex.sub("(ed|ing)$", ending, verb) for ending in ("", "e"))
    regular = not verbs.is_base(verb) and any(map(verbs.is_base, stems))
    return regular or verbs.is_third_person(verb) or verb in ("went", "came", "took", "gave", "became")
