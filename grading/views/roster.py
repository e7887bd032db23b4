from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading.access import Request, taught_course
from grading.forms.courses import StudentForm
from grading.models import JoinRequest, Student
from grading.queries.insights import named_marks, trends
from grading.services import courses
from grading.services.marks import record_sightings
from grading.views.common import chosen_ids, page_of, submitted
from grading.views.learning import progress_context


def roster(request: Request, course_id: int) -> HttpResponse:
    course = taught_course(request, course_id)
    form = StudentForm(*submitted(request), instance=Student(course=course))
    if form.is_valid():
        form.save()
        return redirect("roster", course_id)
    page = page_of(request, course.students.select_related("user"))
    marks = trends(course, list(page))
    context = {
        "course": course,
        "form": form,
        "page": page,
        "rows": [(student, marks[student.pk]) for student in page],
        "requests": JoinRequest.objects.filter(student__course=course).select_related("student", "user"),
    }
    return render(request, "courses/roster.html", context)


@require_POST
def answer_requests(request: Request, course_id: int) -> HttpResponse:
    course = taught_course(request, course_id)
    chosen = JoinRequest.objects.filter(student__course=course, pk__in=chosen_ids(request, "request"))
    if "refuse" in request.POST:
        chosen.delete()
    else:
        courses.confirm_requests(chosen)
    return redirect("roster", course_id)


def student(request: Request, course_id: int, student_id: int) -> HttpResponse:
    course = taught_course(request, course_id)
    student = get_object_or_404(course.students, pk=student_id)
    form = StudentForm(*submitted(request), instance=student)
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("roster", course_id)
    context = progress_context(named_marks(course, [student]))
    record_sightings(request.user, [final.script_id for final in context["finals"] if not final.human_mark_id])
    return render(request, "courses/student.html", context | {"course": course, "student": student, "form": form})


@require_POST
def remove_student(request: Request, course_id: int, student_id: int) -> HttpResponse:
    courses.remove_student(get_object_or_404(taught_course(request, course_id).students, pk=student_id))
    return redirect("roster", course_id)
