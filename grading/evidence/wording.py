"""Agreement figures in words. The page, its exports and the command all take them from here."""

from dataclasses import dataclass
from math import inf

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from scoring.agreement import Agreement, Check, Estimate, Verdict
from scoring.agreement.verdict import MIN_SCRIPTS

LABELS = {
    "qwk": gettext_lazy("Quadratic weighted kappa (QWK)"),
    "pearson": gettext_lazy("Pearson correlation"),
    "mae": gettext_lazy("Mean absolute error"),
    "rmse": gettext_lazy("Root mean squared error"),
    "bias": gettext_lazy("Mean difference"),
    "smd": gettext_lazy("Standardised mean difference (SMD)"),
    "exact": gettext_lazy("Exact agreement"),
    "adjacent": gettext_lazy("Adjacent agreement (within 1 point)"),
    "close": gettext_lazy("Within a tenth of the scale"),
    "prmse": gettext_lazy("PRMSE"),
    "qwk_degradation": gettext_lazy("QWK, less that between markers"),
    "pearson_degradation": gettext_lazy("Correlation, less that between markers"),
    "dsm": gettext_lazy("Difference of standardised means (DSM)"),
    "within": gettext_lazy("Correlation within classes"),
}
OUTCOMES = {
    "meets": gettext_lazy("Meets the usual thresholds"),
    "fails": gettext_lazy("Does not meet the usual thresholds"),
    "insufficient": gettext_lazy("Not enough evidence yet"),
}
_PERCENTAGES = {"exact", "adjacent", "close"}


@dataclass(frozen=True)
class Figure:
    name: str
    label: str
    machine: Estimate
    human: Estimate

    @property
    def machine_text(self) -> str:
        return show(self.machine, self.name)

    @property
    def human_text(self) -> str:
        return show(self.human, self.name)


def figures(agreement: Agreement) -> list[Figure]:
    return [
        Figure(name, str(label), agreement[name], agreement[f"human_{name}"])
        for name, label in LABELS.items()
        if name in agreement.estimates
    ]


def show(estimate: Estimate, name: str = "") -> str:
    """Such as "0.74 [0.65, 0.81]"."""
    if estimate.value is None:
        return "–"
    number = "{:z.0f}%" if name in _PERCENTAGES else "{:z.2f}"
    interval = f" [{', '.join(map(number.format, estimate.interval))}]" if estimate.interval else ""
    return number.format(estimate.value) + interval


def reasons(agreement: Agreement, verdict: Verdict) -> list[str]:
    if agreement.n < MIN_SCRIPTS:
        message = _("A verdict needs at least %(least)d scripts with both marks. So far: %(count)d.")
        return [message % {"least": MIN_SCRIPTS, "count": agreement.n}]
    lines = [_reason(check) for check in verdict.checks]
    if agreement.n_double < MIN_SCRIPTS:
        message = _("Agreement between markers counts once %(least)d scripts have a second mark. So far: %(count)d.")
        lines.append(message % {"least": MIN_SCRIPTS, "count": agreement.n_double})
    return lines


def _reason(check: Check) -> str:
    low, high = check.allowed
    wanted = _("at least %(limit).2f") % {"limit": low} if high == inf else _("within ±%(limit).2f") % {"limit": high}
    if check.estimate.interval is None:
        message = _("%(label)s: the marks vary too little to tell.")
    else:
        message = {
            "meets": _("%(label)s: %(figure)s is %(wanted)s."),
            "fails": _("%(label)s: %(figure)s should be %(wanted)s."),
            "insufficient": _("%(label)s: %(figure)s may or may not be %(wanted)s. More marks will tell."),
        }[check.outcome]
    return message % {"label": LABELS[check.name], "figure": show(check.estimate), "wanted": wanted}
