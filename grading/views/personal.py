"""Export and erasure of one student's data."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from grading.access import Request, admins_only, students_only
from grading.errors import RefusedError
from grading.forms.accounts import ErasureForm
from grading.models import AuditEvent, Script, Student, User
from grading.queries.personal import Person, archive
from grading.services import accounts
from grading.services.erasure import erase
from grading.services.marks import record_sightings


@students_only
def my_data(request: Request) -> HttpResponse:
    return _download(archive(Person.of_account(request.user), unreleased=False))


@admins_only
def account_data(request: Request, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)
    if user.can_teach:
        raise RefusedError(_("This is not a student's account."))
    return _manage(request, Person.of_account(user))


@admins_only
def student_data(request: Request, student_id: int) -> HttpResponse:
    return _manage(request, Person.of_line(get_object_or_404(Student, pk=student_id)))


def _manage(request: Request, person: Person) -> HttpResponse:
    if "export" in request.POST:
        data = archive(person, unreleased=True)
        taught = Script.objects.filter(student__in=person.lines, assignment__course__teachers=request.user)
        record_sightings(request.user, taught.filter(machine_mark__isnull=False).values_list("pk", flat=True))
        accounts.record(AuditEvent.Action.EXPORTED, request.user, person.user)
        return _download(data)
    form = ErasureForm(request.POST if "erase" in request.POST else None, name=person.name)
    if form.is_valid():
        erase(person, request.user)
        messages.success(request, _("The student's data is erased."))
        return redirect("accounts")
    lines = person.lines.select_related("course").annotate(script_count=Count("scripts"))
    return render(request, "accounts/data.html", {"person": person, "lines": lines, "form": form})


def _download(data: bytes) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="student-data.zip"'}
    return HttpResponse(data, content_type="application/zip", headers=headers)
