"""The statistics, as RSMTool 12 defines them (github.com/EducationalTestingService/rsmtool, doc/evaluation.rst).

M is the machine's mark, H the first marker's and H2 the second's. Each function takes `counts`, of shape
(samples, scripts), which says how often each script is in each sample, and gives one value a sample. So the same code
serves the marks as they are (one row of ones) and a thousand bootstrap samples. An undefined value is NaN.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

CLOSE_SHARE_OF_SCALE = 0.1
_NEGLIGIBLE = 1e-12


def mean(counts: Array, values: Array) -> Array:
    return counts @ values / counts.sum(axis=1)


def covariance(counts: Array, a: Array, b: Array) -> Array:
    """Dividing by N. What is left of a zero after rounding is zero again, so that nothing is divided by it."""
    a, b = a - a.mean(), b - b.mean()
    value = mean(counts, a * b) - mean(counts, a) * mean(counts, b)
    return np.where(np.abs(value) < _NEGLIGIBLE * (1 + np.abs(a * b).max()), 0, value)


def ratio(numerator: Array, denominator: Array) -> Array:
    return numerator / np.where(denominator > 0, denominator, np.nan)


def sample_variance(counts: Array, values: Array) -> Array:
    n = counts.sum(axis=1)
    return ratio(covariance(counts, values, values) * n, n - 1)


def qwk(counts: Array, m: Array, h: Array) -> Array:
    """Quadratic weighted kappa for continuous marks: 2 Cov(M, H) / (Var M + Var H + (mean M - mean H)²)."""
    spread = covariance(counts, m, m) + covariance(counts, h, h) + mean(counts, m - h) ** 2
    return ratio(2 * covariance(counts, m, h), spread)


def pearson(counts: Array, m: Array, h: Array) -> Array:
    spread = np.sqrt(covariance(counts, m, m) * covariance(counts, h, h))
    return np.clip(ratio(covariance(counts, m, h), spread), -1, 1)


def smd(counts: Array, m: Array, h: Array, pooled: bool = False) -> Array:
    """Standardised mean difference: (mean M - mean H) / SD of H. Between two markers the SD is pooled."""
    variance = sample_variance(counts, h)
    if pooled:
        variance = (variance + sample_variance(counts, m)) / 2
    return ratio(mean(counts, m - h), np.sqrt(variance))


def within(counts: Array, m: Array, h: Array, points: float) -> Array:
    """The percentage of scripts whose marks differ by no more than `points`."""
    return 100 * mean(counts, (np.abs(m - h) <= points + 1e-9).astype(float))


def prmse(counts: Array, m: Array, h: Array, h2: Array) -> Array:
    """Proportional reduction in mean squared error: 1 - MSE(true mark, M) / Var(true mark).

    The markers' own error variance, Σ(H - H2)² / 2N, comes from the scripts that have both marks. H2 is NaN elsewhere.
    """
    double = ~np.isnan(h2)
    error_variance = mean(counts[:, double], (h - h2)[double] ** 2 / 2)
    markers = 1.0 + double
    average = np.where(double, (h + h2) / 2, h)
    scripts, marks = counts.sum(axis=1), counts @ markers
    between = covariance(counts * markers, average, average) * marks
    true_variance = ratio(between - (scripts - 1) * error_variance, marks - counts @ markers**2 / marks)
    true_error = (counts @ (markers * (average - m) ** 2) - scripts * error_variance) / marks
    return 1 - ratio(true_error, true_variance)


def between(counts: Array, m: Array, h: Array, scale: float | None, pooled: bool = False) -> dict[str, Array]:
    """Every statistic of one pair of markers."""
    values = {
        "qwk": qwk(counts, m, h),
        "pearson": pearson(counts, m, h),
        "mae": mean(counts, np.abs(m - h)),
        "rmse": np.sqrt(mean(counts, (m - h) ** 2)),
        "bias": mean(counts, m - h),
        "smd": smd(counts, m, h, pooled),
        "exact": within(counts, m.round(), h.round(), 0),
        "adjacent": within(counts, m.round(), h.round(), 1),
    }
    if scale:
        values["close"] = within(counts, m, h, CLOSE_SHARE_OF_SCALE * scale)
    return values


def everything(counts: Array, m: Array, h: Array, h2: Array, scale: float | None) -> dict[str, Array]:
    """Machine against marker; with second marks, also marker against marker (`human_…`) and what follows from it."""
    values = between(counts, m, h, scale)
    double = ~np.isnan(h2)
    if double.any():
        humans = between(counts[:, double], h2[double], h[double], scale, pooled=True)
        values["prmse"] = prmse(counts, m, h, h2)
        values |= {f"{name}_degradation": values[name] - humans[name] for name in ("qwk", "pearson")}
        values |= {f"human_{name}": value for name, value in humans.items()}
    return values
