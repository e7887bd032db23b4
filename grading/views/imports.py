"""Every import is one address: the upload form and, with ?upload=, the preview that confirms it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from grading.access import Request, taught_assignment, taught_course
from grading.files.errors import FileError
from grading.files.tables import ColumnsError
from grading.forms.imports import ColumnsForm, UploadForm, column_choices
from grading.imports.glossary import GlossaryPlan
from grading.imports.marks import MarksPlan
from grading.imports.plans import Plan, Sheet
from grading.imports.roster import RosterPlan
from grading.imports.scripts import ScriptsPlan
from grading.models import Assignment, Course, Import, Upload
from grading.views.common import download, page_of, submitted

KEPT_SHOWN = 20


@dataclass
class ImportPage:
    request: Request
    plan: type[Plan]
    frame: str
    """The template that the page extends."""
    destination: str
    course: Course | None = None
    assignment: Assignment | None = None
    form: type[UploadForm] = UploadForm
    finish: Callable[[Any], HttpResponseBase] | None = None
    """What confirming does, if it is not to carry the plan out."""

    def respond(self) -> HttpResponseBase:
        if "original" in self.request.GET:
            return self._original()
        return self._preview() if "upload" in self.request.GET else self._upload()

    def _upload(self) -> HttpResponse:
        form = self.form(*submitted(self.request), plan=self.plan)
        blank = Import(user=self.request.user, course=self.course, assignment=self.assignment)
        if form.is_valid() and (upload := form.stage(blank)):
            return redirect(f"{self.request.path}?upload={upload.pk}")
        kept = self._kept().defer("documents")[:KEPT_SHOWN]
        return self._render(self.plan.upload_template, form=form, kept=kept, limits=self.plan.stated_limits())

    def _preview(self) -> HttpResponseBase:
        request = self.request
        upload = self._find(self._imports().filter(user=request.user, done_at=None), "upload")
        if upload is None:
            messages.info(request, _("That upload is no longer waiting: it was imported, or it is over a day old."))
            return redirect(self.destination)
        sheet = Sheet(upload, column_choices(request.GET.dict(), self.plan.layout), request.POST.dict())
        plan, problem, headings = None, "", []
        try:
            plan = self.plan(sheet)
            if request.method == "POST":
                return self._confirm(plan)
        except ColumnsError as error:
            problem, headings = str(error), error.headings
        except FileError as error:
            problem = str(error)
        headings = sheet.table.headings if sheet.table else headings
        return self._render(
            self.plan.template,
            upload=upload,
            plan=plan,
            problem=problem,
            page=page_of(request, plan.rows) if plan else None,
            columns=ColumnsForm(sheet, self.plan.layout, headings) if headings else None,
        )

    def _confirm(self, plan: Plan) -> HttpResponseBase:
        if self.finish:
            return self.finish(plan)
        messages.success(self.request, plan.carry_out())
        return redirect(self.destination)

    def _original(self) -> HttpResponseBase:
        upload = self._find(self._kept(), "original")
        return download(Upload(name=upload.name, file=upload.file.name) if upload else None)

    def _imports(self) -> QuerySet[Import]:
        imports = Import.objects.filter(kind=self.plan.kind)
        return imports.filter(course=self.course, assignment=self.assignment) if self.course else imports

    def _kept(self) -> QuerySet[Import]:
        """Under anonymous marking, or before second marking, a colleague's sheet would give too much away."""
        kept = self._imports().exclude(done_at=None)
        secret = self.assignment and (self.assignment.hides_names or self.assignment.second_marker_id)
        return kept.filter(user=self.request.user) if secret else kept

    def _find(self, imports: QuerySet[Import], parameter: str) -> Import | None:
        pk = self.request.GET[parameter]
        return imports.filter(pk=pk).first() if pk.isdecimal() and len(pk) < 18 else None

    def _render(self, template: str, **context: Any) -> HttpResponse:
        shared = {name: getattr(self, name) for name in ("frame", "destination", "course", "assignment")}
        words = {"heading": self.plan.heading, "help": self.plan.help}
        return render(self.request, template, shared | words | context)


def assignment_page(request: Request, assignment_id: int, plan: type[Plan], destination: str) -> ImportPage:
    assignment = taught_assignment(request, assignment_id)
    address = reverse(destination, args=[assignment_id])
    return ImportPage(request, plan, "assignments/base.html", address, assignment.course, assignment)


def scripts(request: Request, assignment_id: int) -> HttpResponseBase:
    return assignment_page(request, assignment_id, ScriptsPlan, "assignment").respond()


def marks(request: Request, assignment_id: int) -> HttpResponseBase:
    return assignment_page(request, assignment_id, MarksPlan, "assignment").respond()


def glossary(request: Request, assignment_id: int) -> HttpResponseBase:
    return assignment_page(request, assignment_id, GlossaryPlan, "glossary").respond()


def roster(request: Request, course_id: int) -> HttpResponseBase:
    course = taught_course(request, course_id)
    return ImportPage(request, RosterPlan, "courses/base.html", reverse("roster", args=[course_id]), course).respond()
