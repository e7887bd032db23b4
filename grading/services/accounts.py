"""The first admin, changes to accounts, and forgotten passwords."""

import hashlib
import unicodedata
from collections.abc import Collection
from datetime import timedelta

from axes.utils import reset
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from grading.errors import RefusedError
from grading.models import AuditEvent, ResetCode, Student, User
from grading.models.courses import new_code
from grading.passwords import folded

CODE_LASTS = timedelta(days=1)

Action = AuditEvent.Action


def needs_setup() -> bool:
    return not User.objects.filter(role=User.Role.ADMIN).exists()


def setup_token() -> str:
    """Printed by `serve`, so that a stranger on the network cannot be the first to make the admin's account."""
    return salted_hmac("first admin", "").hexdigest()[:20]


def record(action: Action, actor: User, subject: User | None, detail: str = "") -> None:
    AuditEvent.objects.create(action=action, actor=actor, subject=subject, detail=detail)


def record_edit(admin: User, user: User, fields: Collection[str], new: bool) -> None:
    """Call within the transaction in which an admin saved these fields of an account."""
    if "password" in fields:
        _forget_old_password(user)
        if not new:
            record(Action.PASSWORD_SET, admin, user)
    changes = [f"{name}={getattr(user, name)}" if name in ("role", "is_active") else name for name in fields]
    if new:
        record(Action.ACCOUNT_MADE, admin, user, f"role={user.role}")
    elif changes := [change for change in changes if change != "password"]:
        record(Action.ACCOUNT_CHANGED, admin, user, ", ".join(changes))


def may_reset(issuer: User, user: User) -> bool:
    """A teacher may, only if the account opens nothing that the teacher cannot reach already."""
    if not (issuer.is_active and user.is_active):
        return False
    if issuer.is_admin:
        return True
    elsewhere = Student.objects.exclude(course__teachers=issuer)
    return (
        not user.can_teach
        and user.enrolments.exists()
        and not elsewhere.filter(user=user).exists()
        and not elsewhere.filter(join_requests__user=user).exists()
    )


@transaction.atomic
def issue_code(issuer: User, user: User) -> str:
    if not may_reset(issuer, user):
        raise RefusedError(_("This account is shut, or is also on a course that you do not teach. Ask the admin."))
    code = (new_code() + new_code())[:12]
    values = {"issued_by": issuer, "digest": _digest(code), "expires_at": timezone.now() + CODE_LASTS}
    ResetCode.objects.update_or_create(user=user, defaults=values)
    record(Action.CODE_ISSUED, issuer, user)
    return "-".join(code[at : at + 4] for at in (0, 4, 8))


@transaction.atomic
def use_code(code: str, password: str) -> User:
    found = ResetCode.objects.select_for_update().filter(digest=_digest(code), expires_at__gt=timezone.now()).first()
    # Asked again, since the account may have joined another course since.
    if found is None or not may_reset(found.issued_by, found.user):
        raise RefusedError(_("That code is wrong, used or too old. Ask for another."))
    change_password(found.user, password)
    record(Action.CODE_USED, found.user, found.user)
    return found.user


@transaction.atomic
def change_password(user: User, password: str) -> None:
    """This logs the account out wherever it is logged in."""
    user.set_password(password)
    user.save(update_fields=["password"])
    _forget_old_password(user)


def forget_failed_log_ins(user: User) -> None:
    reset(username=folded(user.username))


def as_issued(code: str) -> str:
    """A course's or a reset code, however it was typed."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code))).upper()


def _forget_old_password(user: User) -> None:
    ResetCode.objects.filter(user=user).delete()
    forget_failed_log_ins(user)


def _digest(code: str) -> str:
    return hashlib.sha256(as_issued(code).encode()).hexdigest()
