"""Whether agreement meets the thresholds that RSMTool highlights.

A threshold counts as met, or as missed, only when the whole interval lies on one side of it. On a few dozen scripts a
bare value lands on the wrong side too often to decide by.
"""

from dataclasses import dataclass
from math import inf
from typing import Literal

from scoring.agreement.estimates import Agreement, Estimate

Outcome = Literal["meets", "fails", "insufficient"]

MIN_SCRIPTS = 30
THRESHOLDS = {"qwk": (0.70, inf), "pearson": (0.70, inf), "smd": (-0.15, 0.15)}
DEGRADATION_THRESHOLDS = {"qwk_degradation": (-0.10, inf), "pearson_degradation": (-0.10, inf)}
"""They count once `MIN_SCRIPTS` scripts have a second mark."""
SUBGROUP_THRESHOLDS = {"dsm": (-0.10, 0.10)}


@dataclass(frozen=True)
class Check:
    name: str
    estimate: Estimate
    allowed: tuple[float, float]
    outcome: Outcome


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    checks: tuple[Check, ...]


def judge(agreement: Agreement, thresholds: dict[str, tuple[float, float]] | None = None) -> Verdict:
    if thresholds is None:
        thresholds = THRESHOLDS | (DEGRADATION_THRESHOLDS if agreement.n_double >= MIN_SCRIPTS else {})
    checks = tuple(
        Check(name, agreement[name], allowed, _outcome(agreement[name], allowed, agreement.n))
        for name, allowed in thresholds.items()
    )
    outcomes = {check.outcome for check in checks}
    return Verdict("fails" if "fails" in outcomes else "meets" if outcomes == {"meets"} else "insufficient", checks)


def _outcome(estimate: Estimate, allowed: tuple[float, float], n: int) -> Outcome:
    if n < MIN_SCRIPTS or estimate.interval is None:
        return "insufficient"
    low, high = estimate.interval
    if high < allowed[0] or low > allowed[1]:
        return "fails"
    return "meets" if allowed[0] <= low and high <= allowed[1] else "insufficient"
