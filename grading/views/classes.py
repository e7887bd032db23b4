"""The class list of an assignment, and its release."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_POST

from grading.access import Request, taught_assignment
from grading.middleware import back
from grading.queries.progress import progress_of
from grading.queries.standings import Standing, standings
from grading.queries.worklist import Worklist, worklist_of
from grading.services.deductions import give_tallies
from grading.services.marks import record_sightings
from grading.services.release import plan_release, release_class
from grading.services.scoring import retry_failures
from grading.views.common import page_of
from scoring.pairs import MEASURED

# What scoring.pairs says was measured, listed here for the catalogue.
gettext_noop("machine and professional translations")
gettext_noop("machine translations")
gettext_noop("machine translations. It was poor, so check every script yourself.")
gettext_noop("students' sentences. It was poor, so check every script yourself.")
gettext_noop("students' translations")


def class_list(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    # Read first, so that the page never says that marking is over while showing marks from before it was.
    progress = progress_of(assignment)
    work = worklist_of(assignment, request.user)
    page = page_of(request, _chosen(request, work))
    record_sightings(request.user, [row.machine.pk for row in page if row.machine and not (row.blind or row.seen)])
    context = {
        "assignment": assignment,
        "progress": progress,
        "work": work,
        "filters": _filters(work),
        "page": page,
        "hidden": any(row.blind and row.machine for row in page),
        "measured": MEASURED.get((assignment.source_lang, assignment.target_lang)),
        "measured_pairs": list(MEASURED),
        "draft": assignment.references.filter(approved=False).defer("drafts").first(),
        "has_reference": assignment.references.filter(approved=True).exists(),
    }
    return render(request, "assignments/class.html", context)


@require_POST
def reveal_all(request: Request, assignment_id: int) -> HttpResponse:
    rows = standings(taught_assignment(request, assignment_id), request.user)
    record_sightings(request.user, [row.machine.pk for row in rows if row.machine and row.blind])
    return back(request)


@require_POST
def retry(request: Request, assignment_id: int) -> HttpResponse:
    retry_failures(taught_assignment(request, assignment_id))
    return back(request)


@require_POST
def use_deductions(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    messages.success(request, _("Scripts marked: %(count)d.") % {"count": give_tallies(assignment, request.user)})
    return redirect(assignment)


def release(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    if request.method == "POST":
        plan = release_class(assignment, request.user, include_changed="changed" in request.POST)
        messages.success(request, _("Marks are released."))
        if kept := len(plan.held) + len(plan.unmarked) + len(plan.unconfirmed):
            messages.info(request, _("Scripts that were kept back: %(count)d.") % {"count": kept})
        return redirect(assignment)
    return render(request, "assignments/release.html", {"assignment": assignment, "plan": plan_release(assignment)})


def _filters(work: Worklist) -> list[tuple[str, str, list[Standing]]]:
    return [
        ("all", _("All"), work.rows),
        ("photos", _("Photos to check"), work.unconfirmed),
        ("suggested", _("Suggested"), work.suggested),
        ("sampled", _("Drawn for a blind check"), work.sampled),
        ("flagged", _("Flagged"), work.flagged),
        ("asked", _("Second look"), work.asked),
        ("uncertain", _("Least certain"), work.least_certain),
        ("unmarked", _("Not marked by hand"), work.unmarked),
        ("missing", _("Not handed in"), [row for row in work.rows if not row.handed_in]),
    ]


def _chosen(request: Request, work: Worklist) -> list[Standing]:
    rows = next((rows for name, _label, rows in _filters(work) if name == request.GET.get("show")), work.rows)
    if search := request.GET.get("q", "").strip().casefold():
        rows = [row for row in rows if search in f"{row.label} {row.number}".casefold()]
    if request.GET.get("order") == "mark":
        rows = sorted(rows, key=lambda row: (row.shown_mark is None, row.shown_mark))
    return rows
