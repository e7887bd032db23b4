from dataclasses import replace
from pathlib import PurePath

from django.db.models import Q
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from grading.access import Request, taught_assignment, taught_course, taught_script
from grading.errors import RefusedError
from grading.exports import gradebooks, printing
from grading.exports.platforms import PlatformPlan
from grading.files import writing
from grading.queries.insights import marks_in_force
from grading.views.imports import assignment_page

CONTENT_TYPES = {
    "csv": writing.CSV_TYPE,
    "html": "text/html; charset=utf-8",
    "xlsx": writing.XLSX_TYPE,
    "zip": "application/zip",
}


def attachment(stem: str, suffix: str, content: bytes | str) -> HttpResponse:
    disposition = content_disposition_header(True, f"{writing.safe_name(stem)}.{suffix}")
    return HttpResponse(content, content_type=CONTENT_TYPES[suffix], headers={"Content-Disposition": disposition})


def export(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    released = marks_in_force(Q(script__assignment=assignment)).count()
    unreleased = assignment.scripts.filter(current=True, final_marks=None).count()
    context = {"assignment": assignment, "released": released, "unreleased": unreleased}
    return render(request, "exports/export.html", context)


def gradebook(request: Request, assignment_id: int, suffix: str) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    return _table(assignment.title, suffix, gradebooks.of_assignment(assignment, request.user))


def course_gradebook(request: Request, course_id: int, suffix: str) -> HttpResponse:
    course = taught_course(request, course_id)
    return _table(course.name, suffix, gradebooks.of_course(course, request.user))


def platform(request: Request, assignment_id: int) -> HttpResponseBase:
    def finish(plan: PlatformPlan) -> HttpResponse:
        return attachment(PurePath(plan.upload.name).stem, "csv", plan.filled.data)

    return replace(assignment_page(request, assignment_id, PlatformPlan, "export"), finish=finish).respond()


def marked_scripts(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    if not (finals := printing.released(assignment)):
        raise RefusedError(_("No marks have been released yet."))
    papers = printing.papers(assignment, request.user, finals)
    return attachment(assignment.title, "zip", printing.archive(assignment, papers))


def print_script(request: Request, script_id: int) -> HttpResponse:
    script = taught_script(request, script_id)
    if (final := script.final_marks.last()) is None:
        raise RefusedError(_("A script can be printed once its mark is released."))
    [(title, body)] = printing.papers(script.assignment, request.user, [final])
    if "download" in request.GET:
        return attachment(title, "html", printing.standalone(title, body))
    return render(request, "exports/print.html", {"script": script, "title": title, "body": body})


def _table(title: str, suffix: str, rows: writing.Rows) -> HttpResponse:
    return attachment(title, suffix, writing.to_csv(rows) if suffix == "csv" else writing.to_xlsx({_("Marks"): rows}))
