"""The report as a workbook. `manage.py agreement` reads its last sheet, and gives the same figures."""

from collections.abc import Callable

from django.utils.translation import gettext as _

from grading.evidence import wording
from grading.evidence.pairs import DIMENSIONS
from grading.evidence.report import BREAKDOWN_FIGURES, Report
from grading.files.writing import Cell, Rows
from scoring.agreement import Estimate


def sheets(report: Report, notes: list[str], address: Callable[[int], str]) -> dict[str, Rows]:
    lines = [report.verdict_text, *report.reasons, *notes]
    counts = [(_("Scripts counted"), len(report.counted)), (_("Scripts left out"), report.left_out_count)]
    verdict: Rows = [*([line] for line in lines), *counts, *report.left_out]
    return {
        _("Verdict"): verdict,
        _("Figures"): _figures(report),
        _("Breakdowns"): _breakdowns(report),
        _("Marks"): _marks(report, address),
    }


def _figures(report: Report) -> Rows:
    return [
        ["", *_headings(_("Machine and marker")), *_headings(_("Marker and second marker"))],
        [_("Scripts"), report.agreement.n, None, None, report.agreement.n_double],
        *([figure.label, *_cells(figure.machine), *_cells(figure.human)] for figure in report.figures),
    ]


def _breakdowns(report: Report) -> Rows:
    headings = (each for name in BREAKDOWN_FIGURES for each in _headings(str(wording.LABELS[name])))
    rows: list[list[Cell]] = [["", "", _("Scripts"), *headings, None if report.everything else _("Verdict")]]
    for dimension, label in DIMENSIONS.items():
        for group in report.breakdown(report.groups(dimension)):
            figures = (cell for name in BREAKDOWN_FIGURES for cell in _cells(group.agreement[name]))
            rows.append(
                [
                    str(label),
                    group.label,
                    group.agreement.n,
                    *figures,
                    None if report.everything else group.outcome_text,
                ]
            )
    return rows


def _marks(report: Report, address: Callable[[int], str]) -> Rows:
    """The largest disagreement first."""
    headings = [_("Receipt"), "machine", "human", "human2", _("Marked out of"), *map(str, DIMENSIONS.values())]
    rows: list[list[Cell]] = [[*headings, _("Left out of the verdict"), _("Script")]]
    for pair in report.by_disagreement:
        labels = (pair.categories[dimension][0] for dimension in DIMENSIONS)
        rows.append(
            [
                pair.receipt,
                pair.machine,
                pair.human,
                pair.human2,
                pair.scale,
                *labels,
                pair.reason,
                address(pair.script),
            ]
        )
    return rows


def _headings(label: str) -> list[str]:
    return [label, _("Interval from (95%)"), _("Interval to (95%)")]


def _cells(estimate: Estimate) -> list[Cell]:
    values = (estimate.value, *(estimate.interval or (None, None)))
    return [None if value is None else round(value, 6) for value in values]
