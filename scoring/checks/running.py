"""All the checks, in their order of precedence."""

from dataclasses import replace

from scoring.checks import agreement, coverage, figures, glossary, grammar, learned, names, polarity, spelling
from scoring.checks.suspects import Case, Suspect

CHECKS = (
    glossary.check, figures.check, coverage.untranslated, polarity.check, names.check, spelling.check, grammar.check,
    agreement.check, coverage.omitted, learned.check,
)  # fmt: skip
ADDED_ONCE = ("name", "number_missing")
"""Several in one sentence are as a rule one fault, such as a title or a clause left out, which the network has seen."""


def suspects(case: Case) -> list[Suspect]:
    """A stretch of text gets one finding, from the first check that has any."""
    accepted = [*glossary.protected(case), *case.names]
    found: list[Suspect] = []
    for check in CHECKS:
        for new in check(case):
            taken = [(old.start, old.end) for old in found if old.side == new.side]
            if new.side == "target" and check not in (glossary.check, grammar.check, agreement.check):
                taken += accepted
            if not any(start < new.end and new.start < end for start, end in taken):
                again = new.code in ADDED_ONCE and any(old.code == new.code for old in found)
                found.append(replace(new, exact=False) if again else new)
    return sorted(found, key=lambda suspect: (suspect.side == "source", suspect.start))
