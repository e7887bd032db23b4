"""Setting an assignment, and its settings."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading.access import Request, taught_assignment, taught_course
from grading.forms.assignments import CopyForm, ExtensionForm, ScaleForm, SettingsForm
from grading.forms.passages import ReferenceFormSet, SourceForm
from grading.models import Assignment
from grading.rubrics import preset
from grading.services import assignments
from grading.views.common import checked, submitted
from grading.views.source_photos import source_from_photo


def new_assignment(request: Request, course_id: int) -> HttpResponse:
    course = taught_course(request, course_id)
    data = submitted(request)
    last_pair = course.assignments.order_by("pk").values("source_lang", "target_lang").last()
    with timezone.override(course.zone):
        form = SettingsForm(*data, instance=Assignment(course=course), course=course)
        source, scale = SourceForm(*data, initial=dict(last_pair or {}) | source_from_photo(request)), ScaleForm(*data)
        references = ReferenceFormSet(*data, prefix="references")
        if all([form.is_valid(), source.is_valid(), scale.is_valid(), references.is_valid()]):
            assignment = form.instance
            rubric, own_scale = preset(scale.cleaned_data["preset"] or "hundred")
            assignment.scale = scale.cleaned_data["scale"] or own_scale
            assignment.rubric_data = rubric.rescaled(assignment.scale / own_scale).model_dump()
            assignment.source_lang = source.cleaned_data["source_lang"]
            assignment.target_lang = source.cleaned_data["target_lang"]
            given = [each.document for each in references if each.has_changed() and each.document.text]
            with transaction.atomic():
                assignment.source, assignment.original = source.document.text, source.document.keep(course)
                assignments.create_assignment(assignment, [(each.text, each.keep(course)) for each in given])
            if any(each.name for each in [source.document, *given]):
                messages.info(request, _("Check that the text was read rightly from the file."))
                return redirect("passage", assignment.pk)
            return redirect(assignment)
        context = {"course": course, "form": form, "source": source, "scale": scale, "references": references}
        return render(request, "assignments/new.html", context)


def assignment_settings(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    course = assignment.course
    with timezone.override(course.zone):
        form = SettingsForm(*submitted(request), instance=taught_assignment(request, assignment_id), course=course)
        if form.is_valid():
            assignments.change_settings(assignment, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("assignment_settings", assignment_id)
        context = {"assignment": assignment, "form": form, "copy": CopyForm(teacher=request.user)}
        return render(request, "assignments/settings.html", context)


def extensions(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    with timezone.override(assignment.course.zone):
        form = ExtensionForm(*submitted(request), course=assignment.course)
        if form.is_valid():
            assignments.extend(assignment, **form.cleaned_data)
            return redirect("extensions", assignment_id)
        context = {
            "assignment": assignment,
            "form": form,
            "students": assignment.course.students.values_list("pk", "number", "name"),
            "extensions": assignment.extensions.select_related("student").order_by("deadline"),
        }
        return render(request, "assignments/extensions.html", context)


@require_POST
def remove_extension(request: Request, assignment_id: int, student_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    assignment.extensions.filter(student=get_object_or_404(assignment.course.students, pk=student_id)).delete()
    return redirect("extensions", assignment_id)


@require_POST
def copy(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    new = assignments.copy_assignment(assignment, checked(CopyForm(request.POST, teacher=request.user))["course"])
    messages.success(request, _("This is the copy. Give it a deadline, and let students see it when you are ready."))
    return redirect("assignment_settings", new.pk)


@require_POST
def delete(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    assignments.delete_assignment(assignment)
    return redirect("course", assignment.course_id)
