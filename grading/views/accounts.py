"""Getting in: the first admin, logging in, and joining a course."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from grading.access import Request
from grading.errors import RefusedError
from grading.forms.accounts import AccountForm, JoinForm
from grading.models import User
from grading.services import accounts, courses
from grading.views.common import submitted

BACKEND = "django.contrib.auth.backends.ModelBackend"


def home(request: Request) -> HttpResponse:
    return redirect("courses" if request.user.can_teach else "my_assignments")


@login_not_required
def log_in(request: HttpRequest) -> HttpResponseBase:
    if accounts.needs_setup():
        return redirect("setup")
    return LoginView.as_view(template_name="accounts/login.html")(request)


@login_not_required
def setup(request: HttpRequest) -> HttpResponse:
    if not accounts.needs_setup():
        return redirect("login")
    local = {"localhost", "127.0.0.1", "::1", "[::1]"}
    ends = {request.META.get("REMOTE_ADDR"), split_domain_port(request.get_host())[0]}
    at_the_machine = ends <= local and not settings.SITE_URL  # Behind a proxy, everyone seems to be.
    if not (at_the_machine or constant_time_compare(request.GET.get("token", ""), accounts.setup_token())):
        return render(request, "accounts/setup.html", status=403)
    form = AccountForm(*submitted(request), instance=User(role=User.Role.ADMIN))
    if form.is_valid():
        auth.login(request, form.save(), BACKEND)
        return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


@login_not_required
def join(request: HttpRequest) -> HttpResponse:
    """Join a course by its code, making a student's account if there is none."""
    user = request.user if isinstance(request.user, User) else None
    if user and user.can_teach:
        messages.info(request, _("That page is for students. Log out to see it as they do."))
        return redirect("home")
    form = JoinForm(*submitted(request), initial={"code": request.GET.get("code", "")})
    account = None if user else AccountForm(*submitted(request))
    if form.is_valid() and (account is None or account.is_valid()):
        try:
            with transaction.atomic():
                student = account.save() if account else user
                assert student
                courses.join(form.course, student, form.cleaned_data["number"])
        except RefusedError as error:
            form.add_error("number", str(error))
        except IntegrityError:  # A double click, whose first half has made the account.
            form.add_error(None, _("That user name is taken. If it is yours, log in."))
        else:
            auth.login(request, student, BACKEND)
            return redirect("my_assignments")
    return render(request, "accounts/join.html", {"form": form, "account": account})


def change_password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, *submitted(request))
    form.fields["new_password1"].help_text = _("At least 8 characters.")
    if form.is_valid():
        accounts.change_password(request.user, form.cleaned_data["new_password1"])
        auth.update_session_auth_hash(request, request.user)
        messages.success(request, _("Your password is changed."))
        return redirect("home")
    return render(request, "accounts/password.html", {"form": form, "heading": _("Change password")})


def form_expired(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "accounts/expired.html", status=403)
