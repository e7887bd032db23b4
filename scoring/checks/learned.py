"""Findings from the error finder's word-by-word probabilities."""

from collections.abc import Iterator
from itertools import groupby

from scoring.checks.suspects import Case, Suspect
from scoring.finder import KINDS
from scoring.marking import FLUENCY
from scoring.tariff import MAJOR, MINOR

PEAK, EDGE = 0.45, 0.25
"""A finding needs one word as likely as PEAK to be wrong, and takes in neighbours as likely as EDGE."""
GRAVE = 0.6
LONGEST = 8


def check(case: Case) -> Iterator[Suspect]:
    judged, tokens = case.judgement, case.target.tokens
    for doubted, run in groupby(range(len(tokens)), key=lambda place: judged.error[place] > EDGE):
        places = list(run)
        peak = max(places, key=judged.error.__getitem__)
        if not doubted or judged.error[peak] < PEAK:
            continue
        while len(places) > LONGEST:
            places.pop(
                0
                if places[0] != peak and (places[-1] == peak or judged.error[places[0]] < judged.error[places[-1]])
                else -1
            )
        kind = KINDS[int((judged.error[places] @ judged.kind[places]).argmax())]
        major = kind not in FLUENCY and judged.major[places].max() > GRAVE
        yield Suspect(
            tokens[places[0]].start, tokens[places[-1]].end, kind, kind, MAJOR if major else MINOR, exact=False
        )
