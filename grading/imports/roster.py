"""A roster adds students and fills in what is known of them. It removes nobody."""

from django.db import IntegrityError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from grading.files import columns, limits, sheets
from grading.files.columns import fold
from grading.files.errors import FileError, refuse_if_any
from grading.files.sheets import RosterRow
from grading.imports.plans import Plan, Sheet, check_student, repeated, roster_of, students_of, undoubted
from grading.models import Student

_FIELDS = ("number", "name", "group", "email")


class RosterPlan(Plan):
    kind = "roster"
    heading = gettext_lazy("Import a roster")
    help = gettext_lazy(
        "One student a row, under the headings Student number and Name, and perhaps Group and E-mail. "
        "Students who are on the roster already are brought up to date, and nobody is removed."
    )
    layout = sheets.ROSTER
    columns = (
        *(each.label for each in (columns.NUMBER, columns.NAME, columns.GROUP, columns.EMAIL)),
        gettext_lazy("Change"),
    )

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        assert self.upload.course
        self.known = students_of(self.upload.course)
        self.roster = roster_of(self.known)
        self.new: list[Student] = []
        self.changed: list[Student] = []
        self._seen: dict[object, RosterRow] = {}
        rows, problems = sheets.roster(sheet.read(self.layout)), []
        limits.check_student_count(len(rows))
        for row in rows:
            try:
                self._take(row)
            except FileError as error:
                problems.append(f"{row.place}: {error}")
        refuse_if_any(problems)

    def _take(self, row: RosterRow) -> None:
        person = row.person
        pk = undoubted(self.roster.find(person), person)
        earlier = self._seen.setdefault(pk or fold(person.number) or (person.email, fold(person.name)), row)
        if earlier is not row:
            if not (person.number or person.email):  # They may be two people, and neither may be dropped.
                raise FileError(
                    _("“%(name)s” is listed twice. Give namesakes student numbers.") % {"name": person.name}
                )
            if (earlier.person, earlier.group) != (person, row.group):
                raise repeated(person, earlier.place)
            return
        student = self.known[pk] if pk else Student(course=self.upload.course)
        before = _values(student)
        student.number = student.number or person.number  # Excel may have dropped its leading zeros.
        student.name = person.name or student.name or person.label
        student.group, student.email = row.group or student.group, person.email or student.email
        check_student(student)
        if pk is None:
            self.new.append(student)
            change = _("New student")
        elif before != _values(student):
            self.changed.append(student)
            change = _("Was: %(values)s") % {"values": ", ".join(filter(None, before))}
        else:
            change = _("No change")
        self.rows.append([*_values(student), change])

    def _apply(self) -> str:
        try:
            Student.objects.bulk_update(self.changed, _FIELDS, batch_size=200)
            Student.objects.bulk_create(self.new)
        except IntegrityError as error:
            raise FileError(_("Another student has that number.")) from error
        message = _("Students added: %(new)d. Brought up to date: %(changed)d.")
        return message % {"new": len(self.new), "changed": len(self.changed)}


def _values(student: Student) -> list[str]:
    return [getattr(student, name) for name in _FIELDS]
