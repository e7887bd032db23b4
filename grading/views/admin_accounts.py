from django.contrib import auth, messages
from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from grading.access import Request, admins_only
from grading.forms.accounts import AdminAccountForm
from grading.models import Student, User
from grading.services.accounts import record_edit
from grading.views.common import page_of, submitted

MOST_LINES = 50


def searched(request: Request) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[:200]


@admins_only
def accounts(request: Request) -> HttpResponse:
    search = searched(request)
    users = User.objects.filter(Q(name__icontains=search) | Q(username__icontains=search)).order_by("name", "pk")
    lines = Student.objects.filter(Q(name__icontains=search) | Q(number__icontains=search), user=None)
    context = {
        "page": page_of(request, users),
        "search": search,
        "lines": lines.select_related("course")[:MOST_LINES] if search else [],
    }
    return render(request, "accounts/list.html", context)


@admins_only
def new_account(request: Request) -> HttpResponse:
    return _edit(request, User(role=User.Role.TEACHER), _("New account"))


@admins_only
def account(request: Request, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)
    return _edit(request, user, str(user))


def _edit(request: Request, user: User, heading: str) -> HttpResponse:
    form = AdminAccountForm(*submitted(request), instance=user, admin=request.user)
    if form.is_valid():
        with transaction.atomic():
            new = user.pk is None
            record_edit(request.user, form.save(), form.changed_data, new)
        auth.update_session_auth_hash(request, user)
        messages.success(request, _("Saved."))
        return redirect("accounts")
    return render(request, "accounts/edit.html", {"form": form, "heading": heading, "account": user})
