from pathlib import PurePath
from typing import Any

from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import FileResponse, Http404, HttpRequest

from grading.errors import RefusedError
from grading.models import Upload


def submitted(request: HttpRequest) -> tuple[Any, Any]:
    """A form's first two arguments: bound on POST, and unbound otherwise."""
    return (request.POST, request.FILES) if request.method == "POST" else (None, None)


def checked(form: BaseForm) -> dict[str, Any]:
    """The values of a form that has no page of its own on which to show its errors."""
    if not form.is_valid():
        raise RefusedError(" ".join(str(message) for messages in form.errors.values() for message in messages))
    return form.cleaned_data


def chosen_ids(request: HttpRequest, name: str) -> list[int]:
    return [int(value) for value in request.POST.getlist(name) if value.isdecimal() and len(value) < 18]


def page_of(request: HttpRequest, rows: Any, size: int = 100) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def download(upload: Upload | None, stem: str = "") -> FileResponse:
    """An original file, never shown in the browser. `stem` replaces its name."""
    if upload is None:
        raise Http404
    name = stem + PurePath(upload.name).suffix if stem else upload.name
    return FileResponse(
        upload.file.open("rb"), as_attachment=True, filename=name, content_type="application/octet-stream"
    )
