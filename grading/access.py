"""Who reaches what. Anything that is not the user's is a 404, so that its existence is not given away."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from grading.models import Assignment, Course, Reading, Script, Student, User


class Request(HttpRequest):
    """A request that has passed the log-in middleware."""

    user: User


View = Callable[..., HttpResponseBase]


def _only(allowed: Callable[[User], bool]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, **arguments: Any) -> HttpResponseBase:
            if not allowed(request.user):
                raise Http404
            return view(request, **arguments)

        return guarded

    return decorate


admins_only = _only(lambda user: user.is_admin)
teachers_only = _only(lambda user: user.can_teach)
students_only = _only(lambda user: not user.can_teach)


def taught_course(request: Request, course_id: int) -> Course:
    return get_object_or_404(request.user.courses, pk=course_id)


def taught_assignment(request: Request, assignment_id: int) -> Assignment:
    assignments = Assignment.objects.filter(course__teachers=request.user).select_related("course")
    return get_object_or_404(assignments, pk=assignment_id)


def taught_script(request: Request, script_id: int) -> Script:
    scripts = Script.objects.filter(assignment__course__teachers=request.user)
    return get_object_or_404(scripts.select_related("assignment__course", "student"), pk=script_id)


def taught_reading(request: Request, reading_id: int) -> Reading:
    readings = Reading.objects.filter(course__teachers=request.user)
    return get_object_or_404(readings.select_related("course", "assignment__course", "student", "job"), pk=reading_id)


def own_assignment(request: Request, assignment_id: int) -> tuple[Assignment, Student]:
    assignments = Assignment.objects.filter(published=True).select_related("course")
    assignment = get_object_or_404(assignments, pk=assignment_id)
    return assignment, get_object_or_404(request.user.enrolments, course=assignment.course)


def own_script(request: Request, script_id: int) -> Script:
    scripts = Script.objects.filter(student__user=request.user, assignment__published=True)
    return get_object_or_404(scripts.select_related("assignment__course", "student"), pk=script_id)


def own_reading(request: Request, reading_id: int) -> Reading:
    readings = Reading.objects.filter(student__user=request.user, assignment__published=True)
    return get_object_or_404(readings.select_related("course", "assignment__course", "student", "job"), pk=reading_id)
