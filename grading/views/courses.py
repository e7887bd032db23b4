from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading.access import Request, taught_course, teachers_only
from grading.forms.courses import CourseForm, time_zones
from grading.models import JoinRequest, Reading, Script
from grading.services import courses as service
from grading.views.common import submitted


@teachers_only
def courses(request: Request) -> HttpResponse:
    own = request.user.courses.annotate(size=Count("students")).order_by("-pk")
    return render(request, "courses/list.html", {"courses": own})


@teachers_only
def new_course(request: Request) -> HttpResponse:
    form = CourseForm(*submitted(request))
    del form.fields["open_to_join"]
    if form.is_valid():
        return redirect("course", service.create_course(request.user, **form.cleaned_data).pk)
    return render(request, "courses/new.html", {"form": form, "time_zones": time_zones()})


def course(request: Request, course_id: int) -> HttpResponse:
    course = taught_course(request, course_id)
    theirs = {"assignment": OuterRef(OuterRef("pk")), "student": OuterRef("pk")}
    work = Exists(Script.objects.filter(**theirs)) | Exists(
        Reading.objects.filter(**theirs, state=Reading.State.WAITING)
    )
    handed_in = course.students.filter(work).order_by().values("course").annotate(count=Count("pk")).values("count")
    assignments = course.assignments.annotate(handed_in=Coalesce(Subquery(handed_in), 0))
    context = {
        "course": course,
        "assignments": assignments.defer("source").order_by("-pk"),
        "size": course.students.count(),
        "requests": JoinRequest.objects.filter(student__course=course).count(),
    }
    return render(request, "courses/course.html", context)


def course_settings(request: Request, course_id: int) -> HttpResponse:
    form = CourseForm(*submitted(request), instance=taught_course(request, course_id))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("course_settings", course_id)
    context = {"course": taught_course(request, course_id), "form": form, "time_zones": time_zones()}
    return render(request, "courses/settings.html", context)


@require_POST
def renew_code(request: Request, course_id: int) -> HttpResponse:
    service.renew_code(taught_course(request, course_id))
    return redirect("course_settings", course_id)


@require_POST
def add_teacher(request: Request, course_id: int) -> HttpResponse:
    service.add_teacher(taught_course(request, course_id), request.POST.get("username", ""))
    return redirect("course_settings", course_id)


@require_POST
def remove_teacher(request: Request, course_id: int, user_id: int) -> HttpResponse:
    course = taught_course(request, course_id)
    service.remove_teacher(course, get_object_or_404(course.teachers, pk=user_id))
    return redirect("courses") if user_id == request.user.pk else redirect("course_settings", course_id)
