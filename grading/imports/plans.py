"""What every import has: the file as read with the user's choice of columns, and a plan of what it would change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from django.db import transaction
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from grading.files import grids, limits
from grading.files.errors import FileError
from grading.files.people import Match, Person, Roster
from grading.files.tables import Choices, Layout, Table, read_tables
from grading.imports import staging
from grading.models import Course, Import, Student

Answers = Mapping[str, Any]
"""What the user filled in on the preview."""


@dataclass
class Sheet:
    upload: Import
    choices: Choices = field(default_factory=dict)
    answers: Answers = field(default_factory=dict)
    table: Table | None = None
    """Known once its columns have been found, even if its rows were then refused."""

    def read(self, layout: Layout) -> list[Table]:
        tables = read_tables(self.upload.name, self.upload.read(), layout, self.choices)
        self.table = tables[0]
        return tables


class Plan:
    """Making one changes nothing, and raises FileError if any row is at fault."""

    kind: ClassVar[str]
    heading: ClassVar[Promise]
    help: ClassVar[Promise]
    layout: ClassVar[Layout]
    columns: ClassVar[tuple[str | Promise, ...]] = ()
    accept: ClassVar[str] = grids.ACCEPT
    upload_template: ClassVar[str] = "imports/upload.html"
    template: ClassVar[str] = "imports/rows.html"

    def __init__(self, sheet: Sheet) -> None:
        self.upload, self.answers = sheet.upload, sheet.answers
        self.rows: list[Any] = []
        """For the preview, under `columns`."""

    @classmethod
    def size_limit(cls, name: str) -> int:
        return limits.MAX_FILE_BYTES

    @classmethod
    def stated_limits(cls) -> str:
        return _("CSV or XLSX, up to %(size)d MB.") % {"size": limits.MAX_FILE_BYTES // limits.MEGABYTE}

    @classmethod
    def stage(cls, upload: Import, name: str, data: bytes) -> Import:
        upload.kind = cls.kind
        return staging.stage(upload, name, data)

    def carry_out(self) -> str:
        """All of it or none. Returns what to tell the user."""
        with transaction.atomic():
            if not staging.claim(self.upload):
                return _("This file has been imported already.")
            message = self._apply()
            self._keep_original()
        return message

    def _apply(self) -> str:
        raise NotImplementedError

    def _keep_original(self) -> None:
        """Any student of the course may be in it, if only in a row that was passed over."""
        self.upload.students.set(Student.objects.filter(course__in=self._courses()))

    def _courses(self) -> Iterable[Course | None]:
        return [self.upload.course]


def roster_of(students: Mapping[int, Student]) -> Roster:
    return Roster({pk: Person(each.number, each.name, each.email) for pk, each in students.items()})


def students_of(course: Course) -> dict[int, Student]:
    return {student.pk: student for student in course.students.all()}


def undoubted(match: Match, person: Person) -> int | None:
    if match.doubt:
        raise FileError(f"“{person.label}”: {match.doubt}")
    return match.student


def check_length(text: str, limit: int | None) -> None:
    if limit and len(text) > limit:
        raise FileError(_("“%(text)s…” is longer than %(limit)d characters.") % {"text": text[:20], "limit": limit})


def check_student(student: Student) -> None:
    for each in Student._meta.concrete_fields:
        if each.max_length:
            check_length(getattr(student, each.name), each.max_length)


def repeated(person: Person, place: str) -> FileError:
    message = _("“%(student)s” is listed twice, with different values. See also: %(place)s.")
    return FileError(message % {"student": person.label, "place": place})
