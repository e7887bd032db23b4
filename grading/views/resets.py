"""Forgotten passwords, with no mail server: a teacher or the admin hands over a code."""

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading.access import Request, admins_only, taught_course
from grading.errors import RefusedError
from grading.forms.accounts import ResetForm
from grading.models import User
from grading.services import accounts
from grading.views.accounts import BACKEND
from grading.views.common import submitted


@require_POST
def student_code(request: Request, course_id: int, student_id: int) -> HttpResponse:
    user = get_object_or_404(User, enrolments=student_id, enrolments__course=taught_course(request, course_id))
    return _issue(request, user, reverse("student", args=[course_id, student_id]))


@admins_only
@require_POST
def account_code(request: Request, user_id: int) -> HttpResponse:
    return _issue(request, get_object_or_404(User, pk=user_id), reverse("account", args=[user_id]))


@login_not_required
def reset(request: HttpRequest) -> HttpResponse:
    form = ResetForm(*submitted(request))
    if form.is_valid():
        try:
            user = accounts.use_code(form.cleaned_data["code"], form.cleaned_data["password"])
        except RefusedError as error:
            form.add_error("code", str(error))
        else:
            auth.login(request, user, BACKEND)
            messages.success(
                request, _("Your password is changed. Your user name is %(name)s.") % {"name": user.username}
            )
            return redirect("home")
    return render(request, "accounts/reset.html", {"form": form})


def _issue(request: Request, user: User, back: str) -> HttpResponse:
    context = {"account": user, "code": accounts.issue_code(request.user, user), "back": back}
    return render(request, "accounts/code.html", context)
