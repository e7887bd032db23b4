"""A source text from a photo. Its confirmed text goes into the form for a new assignment, or for editing a source."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from grading.access import Request, taught_assignment, taught_course, taught_reading
from grading.forms.photos import SourcePhotosForm
from grading.models import Assignment, Reading
from grading.services import readings
from grading.views.common import submitted


def source_photo(request: Request, course_id: int) -> HttpResponse:
    course, assignment = taught_course(request, course_id), _assignment(request)
    last = assignment or course.assignments.order_by("pk").last()
    form = SourcePhotosForm(*submitted(request), initial={"lang": last and last.source_lang})
    query = f"?assignment={assignment.pk}" if assignment else ""
    if form.is_valid():
        reading = readings.read_source(course, form.cleaned_data["lang"], form.cleaned_data["photos"])
        return redirect(reading.get_absolute_url() + query)
    earlier = course.readings.filter(student=None).order_by("-pk")[:10]
    return render(request, "photos/source.html", {"course": course, "form": form, "earlier": earlier, "query": query})


def form_for_source(request: Request, reading: Reading) -> str:
    """The address of the form that the teacher came from, filled in from this reading."""
    assignment = _assignment(request)
    page = (
        reverse("source", args=[assignment.pk]) if assignment else reverse("new_assignment", args=[reading.course_id])
    )
    return f"{page}?reading={reading.pk}"


def source_from_photo(request: Request) -> dict[str, str]:
    """That form's initial values."""
    if (pk := _id(request, "reading")) is None or (reading := taught_reading(request, pk)).student_id:
        return {}
    return {"text": reading.confirmed_text, "source_lang": reading.lang}


def _assignment(request: Request) -> Assignment | None:
    pk = _id(request, "assignment")
    return None if pk is None else taught_assignment(request, pk)


def _id(request: Request, name: str) -> int | None:
    value = request.GET.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 18 else None
