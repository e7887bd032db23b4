"""All the checks, in their order of precedence."""

from scoring.checks import agreement, coverage, figures, glossary, grammar, learned, names, polarity, spelling
from scoring.checks.suspects import Case, Suspect

CHECKS = (
    glossary.check, figures.check, coverage.untranslated, polarity.check, names.check, spelling.check, grammar.check,
    agreement.check,    coverage.omitted, learned.check,
)  # fmt: skip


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
                found.append(new)
    return sorted(found, key=lambda suspect: (suspect.side == "source", suspect.start))
