"""Handing in photos, and checking the text that was read from them."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading import deadlines, proofs
from grading.access import Request, own_assignment, own_reading, taught_reading
from grading.errors import RefusedError
from grading.files.errors import FileError
from grading.files.photos import pictures
from grading.files.photos.records import LANGUAGES
from grading.forms.photos import ConfirmationForm, PhotosForm
from grading.middleware import back
from grading.models import Reading, Script, User
from grading.services import readings
from grading.views.common import submitted
from grading.views.source_photos import form_for_source


def hand_in(request: Request, assignment_id: int) -> HttpResponse:
    assignment, student = own_assignment(request, assignment_id)
    form = PhotosForm(*submitted(request))
    if form.is_valid():
        return redirect("my_reading", readings.hand_in_photos(assignment, student, form.cleaned_data["photos"]).pk)
    context = {
        "assignment": assignment,
        "form": form,
        "closed": deadlines.why_closed(assignment, student),
        "readable": assignment.target_lang in LANGUAGES,
    }
    return render(request, "photos/hand_in.html", context)


def my_reading(request: Request, reading_id: int) -> HttpResponse:
    return _check(request, own_reading(request, reading_id), None)


def reading(request: Request, reading_id: int) -> HttpResponse:
    return _check(request, taught_reading(request, reading_id), request.user)


def my_page(request: Request, reading_id: int, number: int) -> HttpResponse:
    return _picture(own_reading(request, reading_id), number)


def page(request: Request, reading_id: int, number: int) -> HttpResponse:
    return _picture(taught_reading(request, reading_id), number)


@require_POST
def read_again(request: Request, reading_id: int) -> HttpResponse:
    found = taught_reading(request, reading_id)
    readings.read_again(found)
    return back(request)


@require_POST
def set_aside(request: Request, reading_id: int) -> HttpResponse:
    found = taught_reading(request, reading_id)
    readings.set_aside(found)
    return redirect(found)


def _check(request: Request, reading: Reading, teacher: User | None) -> HttpResponse:
    text = reading.confirmed_text or reading.text
    form = ConfirmationForm(*submitted(request), lang=reading.lang, initial={"text": text})
    if form.is_valid():
        try:
            script = readings.confirm(reading, form.cleaned_data["text"], teacher, form.cleaned_data["seen"])
        except RefusedError as error:
            form.add_error(None, str(error))
        else:
            return _after_confirming(request, reading, script, teacher)
    text = form["text"].value() or ""
    refusal = readings.why_not_confirmable(reading, teacher)
    context: dict[str, Any] = {
        "reading": reading,
        "assignment": reading.assignment,
        "teacher": teacher,
        "pages": list(reading.pages.all()),
        "page_name": "reading_page" if teacher else "my_reading_page",
        "form": form,
        "stamp": readings.stamp(reading),
        "refusal": refusal,
        "waits": reading.is_being_read and not (reading.confirmed_at or form.is_bound or "type" in request.GET),
        "pieces": list(proofs.with_doubts(text, reading.doubts if text == reading.text else [])),
        "changes": proofs.changes(reading.text, reading.confirmed_text) if reading.confirmed_at else [],
        "script": reading.scripts.order_by("pk").defer("text").last(),
    }
    return render(request, "photos/reading.html", context)


def _after_confirming(request: Request, reading: Reading, script: Script | None, teacher: User | None) -> HttpResponse:
    if script is None:
        return redirect(form_for_source(request, reading))
    messages.success(request, _("The text is confirmed."))
    assignment = script.assignment
    if teacher is None:
        return redirect("result", script.pk) if assignment.practice else redirect("translate", assignment.pk)
    return redirect(assignment.readings.filter(state=Reading.State.WAITING).first() or assignment)


def _picture(reading: Reading, number: int) -> HttpResponse:
    found = get_object_or_404(reading.pages.select_related("upload"), number=number)
    try:
        return HttpResponse(pictures.as_jpeg(found.upload.read(), found.index, found.turns), "image/jpeg")
    except FileError as error:
        raise Http404 from error
