"""The admin's evidence: automatic against manual marks."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from grading.access import Request, admins_only
from grading.errors import RefusedError
from grading.evidence import samples, workbook
from grading.evidence.pairs import DIMENSIONS, Pair, has_manual_mark
from grading.evidence.report import Report
from grading.exports.printing import standalone
from grading.files.writing import to_xlsx
from grading.forms.agreement import SampleForm, ScopeForm
from grading.forms.imports import CheckUploadForm
from grading.imports.marks import CheckMarksPlan, take_back
from grading.models import HumanMark, MachineMark, Script
from grading.queries.feedback import feedback_of
from grading.services.marks import record_sightings
from grading.sheets import rows_of
from grading.tasks.demo import COMMENT as DEMO_COMMENT
from grading.views.common import chosen_ids, page_of, submitted
from grading.views.exports import attachment
from grading.views.imports import ImportPage

GROUPS_SHOWN = 20


@admins_only
def report(request: Request) -> HttpResponse:
    scope, found = _report(request)
    by = request.GET["by"] if request.GET.get("by") in DIMENSIONS else "assignment"
    page = page_of(request, found.groups(by), GROUPS_SHOWN)
    breakdowns = [(DIMENSIONS[by], found.breakdown(page))]
    context = _context(request, scope, found, found.disagreements)
    choices = {"scope": scope, "dimensions": DIMENSIONS, "by": by, "page": page, "breakdowns": breakdowns}
    return render(request, "agreement/page.html", context | choices)


@admins_only
def report_html(request: Request) -> HttpResponse:
    scope, found = _report(request)
    breakdowns = [(label, found.breakdown(found.groups(by))) for by, label in DIMENSIONS.items()]
    context = _context(request, scope, found, found.disagreements)
    own = {"breakdowns": breakdowns, "site": request.build_absolute_uri("/").removesuffix("/")}
    return attachment(
        context["title"], "html", standalone(context["title"], render_to_string("agreement/file.html", context | own))
    )


@admins_only
def report_xlsx(request: Request) -> HttpResponse:
    scope, found = _report(request)
    context = _context(request, scope, found, found.pairs)

    def address(pk: int) -> str:
        return request.build_absolute_uri(reverse("compared_script", args=[pk]))

    notes = [context["subject"], *context["warnings"]]
    return attachment(context["title"], "xlsx", to_xlsx(workbook.sheets(found, notes, address)))


@admins_only
def script(request: Request, script_id: int) -> HttpResponse:
    """To read only, and under its receipt: an admin is not the student's teacher."""
    found = get_object_or_404(Script.objects.select_related("assignment__course"), pk=script_id)
    if not Script.objects.filter(has_manual_mark(), pk=script_id).exists():
        raise RefusedError(_("This script has no manual mark to compare."))
    record_sightings(request.user, [script_id])
    context = {
        "script": found,
        "assignment": found.assignment,
        "rows": rows_of(found.text, feedback_of(found)),
        "machine": MachineMark.objects.filter(script=found).first(),
        "humans": found.human_marks.select_related("marker"),
        "checks": found.check_marks.all(),
        "teaches": request.user.courses.filter(pk=found.assignment.course_id).exists(),
    }
    return render(request, "agreement/script.html", context)


@admins_only
def sample(request: Request) -> HttpResponse:
    scope, form = ScopeForm(request.GET), SampleForm(*submitted(request))
    assignments = scope.assignments()
    if "withdraw" in request.POST:
        samples.withdraw(assignments)
        return redirect(request.get_full_path())
    if form.is_valid():
        drawn = samples.draw(assignments, form.cleaned_data["size"])
        messages.success(request, _("Scripts drawn: %(count)d.") % {"count": drawn})
        return redirect(request.get_full_path())
    counts = {"waiting": samples.waiting(assignments).count(), "seen": samples.needing_an_outsider(assignments).count()}
    return render(request, "agreement/sample.html", {"scope": scope, "form": form} | counts)


@admins_only
def sample_xlsx(request: Request) -> HttpResponse:
    return attachment(_("Blind sample"), "xlsx", to_xlsx(samples.sheets(ScopeForm(request.GET).assignments())))


@admins_only
def import_marks(request: Request) -> HttpResponseBase:
    if "take_back" in request.POST:
        take_back(chosen_ids(request, "take_back"))
        messages.success(request, _("Its marks are out of the report."))
        return redirect("import_check_marks")
    page = ImportPage(request, CheckMarksPlan, "agreement/base.html", reverse("agreement"), form=CheckUploadForm)
    return page.respond()


def _report(request: Request) -> tuple[ScopeForm, Report]:
    scope = ScopeForm(request.GET)
    return scope, Report(scope.assignments(), everything=request.GET.get("marks") == "all")


def _context(request: Request, scope: ScopeForm, found: Report, shown: Sequence[Pair]) -> dict[str, Any]:
    record_sightings(request.user, [pair.script for pair in shown])  # An admin may be a marker too.
    warnings = []
    if HumanMark.objects.filter(comment=DEMO_COMMENT).exists():
        warnings.append(_("These are the demo's made-up manual marks. They say nothing about real accuracy."))
    if found.everything and found.pairs:
        warnings.append(_("The figures take in marks that the verdict leaves out, so they may flatter the machine."))
    if found.rescaled:
        warnings.append(_("The assignments have different scales, so all marks are converted to 100."))
    return {
        "report": found,
        "title": _("Automatic against manual marks"),
        "subject": f"{scope.describe()} · {timezone.now():%Y-%m-%d}",
        "warnings": warnings,
    }
