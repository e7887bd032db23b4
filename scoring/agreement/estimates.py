"""Each statistic with its 95% percentile bootstrap interval, from resampling scripts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.agreement import statistics
from scoring.agreement.statistics import Array

RESAMPLES = 1_000
MIN_FOR_INTERVAL = 10
"""With fewer scripts, a bootstrap interval is far too narrow to be shown."""

_SEED = 0
_CELLS_AT_ONCE = 1_000_000
_NEEDS_SECOND_MARKS = ("human_", "prmse", "qwk_degradation", "pearson_degradation")


@dataclass(frozen=True)
class Estimate:
    value: float | None = None
    """None where the marks do not define it, such as a correlation when all marks are the same."""
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Agreement:
    n: int
    n_double: int
    """How many of the scripts have a second mark."""
    estimates: dict[str, Estimate]
    """By the names in `statistics.everything`, and `dsm` for a subgroup."""

    def __getitem__(self, name: str) -> Estimate:
        return self.estimates.get(name, Estimate())


def measure(
    machine: Sequence[float],
    human: Sequence[float],
    human2: Sequence[float | None] | None = None,
    *,
    scale: float | None = None,
    differences: Sequence[float] | None = None,
) -> Agreement:
    """The same marks give the same result in any order. For a subgroup, pass its `standardised_differences`."""
    absent = [None] * len(machine)
    rows = zip(machine, human, absent if human2 is None else human2, strict=True)
    if not (marks := np.array(list(rows), dtype=float)).size:
        return Agreement(0, 0, {})
    if not np.isfinite(marks[:, :2]).all() or np.isinf(marks[:, 2]).any():
        raise ValueError("Every script needs a finite machine mark and human mark.")
    order = np.lexsort(marks.T)
    m, h, h2 = marks[order].T

    def compute(counts: Array) -> dict[str, Array]:
        with np.errstate(divide="ignore", invalid="ignore"):
            values = statistics.everything(counts, m, h, h2, scale)
        if differences is not None:
            values["dsm"] = statistics.mean(counts, np.asarray(differences)[order])
        return values

    n, n_double = len(m), int((~np.isnan(h2)).sum())
    resampled = [compute(counts) for counts in _resamples(n)] if n >= MIN_FOR_INTERVAL else []
    estimates = {}
    for name, [value] in compute(np.ones((1, n))).items():
        enough = (n_double if name.startswith(_NEEDS_SECOND_MARKS) else n) >= MIN_FOR_INTERVAL
        interval = _interval(np.concatenate([block[name] for block in resampled])) if enough else None
        estimates[name] = Estimate(float(value), interval) if np.isfinite(value) else Estimate()
    return Agreement(n, n_double, estimates)


def standardised_differences(machine: Sequence[float], human: Sequence[float]) -> list[float]:
    """Each script's z-score from the machine, less that from the marker. A subgroup's mean of these is its DSM."""
    marks = np.array([machine, human], dtype=float)
    if marks.shape[1] < 2 or np.isclose(marks.std(axis=1), 0).any():
        return [np.nan] * len(machine)
    z = (marks - marks.mean(axis=1, keepdims=True)) / marks.std(axis=1, ddof=1, keepdims=True)
    return (z[0] - z[1]).tolist()


def _resamples(n: int) -> Iterator[Array]:
    """Counts of each script in each sample, a block of samples at a time to bound the memory."""
    random = np.random.default_rng(_SEED)
    block = max(1, _CELLS_AT_ONCE // n)
    for start in range(0, RESAMPLES, block):
        samples = min(block, RESAMPLES - start)
        drawn = random.integers(n, size=(samples, n)) + n * np.arange(samples)[:, None]
        yield np.bincount(drawn.ravel(), minlength=samples * n).reshape(samples, n).astype(float)


def _interval(values: Array) -> tuple[float, float] | None:
    defined = values[np.isfinite(values)]
    if len(defined) < 0.95 * len(values):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)
