"""Fitting the network's marks to a teacher's own. All marks here are out of 100."""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from scoring.records import Calibration

WANTED = 10
# What is believed before any mark is seen: the teacher's marks rise as the network's do, give or take.
PRIOR_SLOPE, PRIOR_SLOPE_DEVIATION = 1.0, 0.6
PRIOR_NOISE, PRIOR_COUNT = 5.0, 1.5
OUTLIER = 2.5
"""In standard deviations. A mark further than this from the line counts for less (Huber 1964)."""
UNCALIBRATED_NOISE = 10.0
NINE_IN_TEN = 1.645


def fit(machine: Sequence[float], manual: Sequence[float]) -> Calibration | None:
    """A line through the mean of the teacher's marks, with a slope shrunk towards the prior and never negative.

    Marks that say nothing about the network's order flatten it, and every script then gets about their mean.
    """
    if not manual:
        return None
    x, y = np.array(sorted(zip(machine, manual, strict=True))).T
    weights, noise = np.ones(len(x)), PRIOR_NOISE
    for _ in range(10):
        centre, level = float(np.average(x, weights=weights)), float(np.average(y, weights=weights))
        evidence = weights @ (x - centre) ** 2 / noise**2
        variance = 1 / (evidence + PRIOR_SLOPE_DEVIATION**-2)
        slope = variance * (weights @ ((x - centre) * (y - level)) / noise**2 + PRIOR_SLOPE / PRIOR_SLOPE_DEVIATION**2)
        slope = max(slope, 0)
        errors = y - level - slope * (x - centre)
        freedom = len(x) - 1 - evidence * variance
        noise = math.sqrt((errors @ errors + PRIOR_COUNT * PRIOR_NOISE**2) / (freedom + PRIOR_COUNT))
        typical = max(1.48 * float(np.median(np.abs(errors))), PRIOR_NOISE / 2)
        weights = np.minimum(1, OUTLIER * typical / np.maximum(np.abs(errors), 1e-9))
    return Calibration(
        count=len(x), centre=centre, level=level, slope=slope, slope_variance=variance, noise=noise, lowest=x[0]
    )


def apply(calibration: Calibration | None, mark: float) -> float:
    if not calibration:
        return mark
    on_line = calibration.level + calibration.slope * (mark - calibration.centre)
    # The teacher's marks say nothing about far weaker work: below theirs, marks fall at least in proportion.
    knee = 0.9 * calibration.lowest
    if mark < knee:
        on_line = min(on_line, apply(calibration, knee) * mark / knee)
    return min(max(on_line, 0), 100)


def margin(calibration: Calibration | None, mark: float) -> float:
    """Half the width of the 90% interval round the network's `mark`, once calibrated."""
    if not calibration:
        return NINE_IN_TEN * UNCALIBRATED_NOISE * _doubt(mark) / _doubt(85)
    noise = calibration.noise * _doubt(mark) / _doubt(calibration.centre)
    variance = noise**2 * (1 + 1 / calibration.count) + calibration.slope_variance * (mark - calibration.centre) ** 2
    # Student's t, by the first term of its expansion in the degrees of freedom.
    return (NINE_IN_TEN + 1.52 / (calibration.count - 1 + PRIOR_COUNT)) * math.sqrt(variance)


def suggest(marks: Mapping[str, float], marked: Collection[str]) -> tuple[str, ...]:
    """Scripts spread evenly over the class's order, in the places that those already marked leave open."""
    ranked = sorted(marks, key=lambda id_: (marks[id_], id_))
    if len(ranked) <= WANTED:
        return tuple(id_ for id_ in ranked if id_ not in marked)
    places = [int((step + 0.5) * len(ranked) / WANTED) for step in range(WANTED)]
    taken = [place for place, id_ in enumerate(ranked) if id_ in marked]
    for place in sorted(taken, key=lambda place: place not in places)[:WANTED]:
        places.remove(min(places, key=lambda wanted: abs(wanted - place)))
    return tuple(ranked[place] for place in places)


def _doubt(mark: float) -> float:
    """Markers differ most over middling work, and least over the nearly flawless and the nearly worthless."""
    return math.sqrt((mark + 10) * (110 - mark))
