"""Erasing one student."""

from django.db import connection, transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from grading.errors import RefusedError
from grading.imports import staging
from grading.models import Assignment, AuditEvent, ClassPass, Import, Script, Upload, User
from grading.queries.personal import Person
from grading.services import accounts, uploads
from grading.services.scoring import lock, request_marks


@transaction.atomic
def erase(person: Person, admin: User) -> None:
    if person.user and person.user.can_teach:
        raise RefusedError(_("Only a student's account can be erased."))
    lines = list(person.lines.select_for_update())
    scripts = set(Script.objects.filter(student__in=lines).values_list("pk", flat=True))
    for assignment in Assignment.objects.filter(scripts__in=scripts).distinct().order_by("pk"):
        lock(assignment)
        _leave_class(assignment, scripts)
    courses = [line.course_id for line in lines]
    # A file that is still being previewed may hold anyone's work.
    staging.discard(Import.objects.filter(course__in=courses, done_at=None))
    staging.discard(Import.objects.filter(students__in=lines).distinct())
    person.lines.delete()
    uploads.delete_loose(Upload.objects.filter(course__in=courses))
    if person.user:
        accounts.forget_failed_log_ins(person.user)
        try:
            person.user.delete()
        except ProtectedError:
            raise RefusedError(_("This account once marked scripts as a teacher, so it cannot be erased.")) from None
    accounts.record(AuditEvent.Action.ERASED, admin, None, f"lines={len(lines)}, scripts={len(scripts)}")
    if connection.vendor == "sqlite":  # The write-ahead log still holds the old pages.
        transaction.on_commit(lambda: connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)"), robust=True)


def _leave_class(assignment: Assignment, scripts: set[int]) -> None:
    def others(ids: list[int]) -> list[int]:
        return [pk for pk in ids if pk not in scripts]

    passes = ClassPass.objects.filter(assignment=assignment)
    for found in passes.defer("data"):
        passes.update(
            suggested=others(found.suggested),
            least_certain=others(found.least_certain),
            near_identical=[group for group in map(others, found.near_identical) if len(group) > 1],
        )
    request_marks(assignment)
    if not assignment.scripts.exclude(pk__in=scripts).exists():
        passes.delete()
