"""Findings from the error finder's word-by-word probabilities."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from scoring.checks.suspects import Case, Suspect
from scoring.finder import KINDS
from scoring.marking import FLUENCY
from scoring.tariff import MAJOR, MINOR

PEAK, EDGE = 0.32, 0.2
"""A finding needs one word as likely as PEAK to be wrong, and takes in neighbours as likely as EDGE."""
SURE = 0.45
"""From here on a slip of grammar or spelling has a penalty of its own."""
GRAVE, CERTAIN = 0.5, 0.9
"""The probability of a major error that makes a finding major: as a rule, and against a verdict of entailment."""
CONTRADICTED = 0.95
REVERSAL, SLIP = 2.5, 0.6
"""Added to the network's penalty: the machine translations that it learnt from seldom contradict or break grammar."""
LONGEST = 8


def check(case: Case) -> Iterator[Suspect]:
    judged, tokens = case.judgement, case.target.tokens
    # When a sentence contradicts its reference, the likeliest word is blamed on less evidence.
    culprit = int(judged.major.argmax()) if case.contradiction > CONTRADICTED and judged.major.max() > EDGE else -1
    for doubted, run in groupby(range(len(tokens)), key=lambda place: judged.error[place] > EDGE or place == culprit):
        places = list(run)
        if not doubted or (judged.error[places].max() < PEAK and culprit not in places):
            continue
        first = int(np.convolve(judged.error[places], np.ones(min(len(places), LONGEST)), "valid").argmax())
        span = tokens[places[first]].start, tokens[places[first : first + LONGEST][-1]].end
        kind = KINDS[int((judged.error[places] @ judged.kind[places]).argmax())]
        if kind in FLUENCY:
            slip = kind in ("grammar", "spelling") and bool(judged.error[places].max() >= SURE)
            yield Suspect(*span, kind, kind, SLIP if slip else MINOR, exact=slip)
        elif culprit in places:
            yield Suspect(*span, kind, kind, REVERSAL, grave=True)
        else:
            major = judged.major[places].max() > (CERTAIN if case.entailment > 0.8 else GRAVE)
            yield Suspect(*span, kind, kind, MAJOR if major else MINOR, exact=False)
