"""Manual marks from a spreadsheet: a teacher's own, or the marks with which an admin checks the machine."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from grading.files import columns, sheets
from grading.files.errors import FileError, refuse_if_any
from grading.files.people import Person, Roster
from grading.files.sheets import MarkRow
from grading.files.tables import Layout
from grading.imports import staging
from grading.imports.plans import Plan, Sheet, repeated, roster_of, students_of, undoubted
from grading.models import Assignment, CheckMark, Course, HumanMark, Import, Script
from grading.services.marks import give_mark


class Scripts:
    """Finds the script that a row names: by its receipt or, within one assignment, by its student."""

    def __init__(self, assignment: Assignment | None) -> None:
        scripts: QuerySet[Script] = assignment.scripts.all() if assignment else Script.objects.all()
        rows = list(scripts.values_list("pk", "receipt", "student", "current", "assignment__scale"))
        self._receipts = Roster({pk: Person(receipt) for pk, receipt, *_rest in rows})
        self._roster = roster_of(students_of(assignment.course)) if assignment else None
        self._current = {student: pk for pk, _receipt, student, current, _scale in rows if current}
        self.scales = {pk: scale for pk, *_rest, scale in rows}

    def find(self, person: Person) -> int:
        if pk := self._receipts.find(Person(person.number)).student:
            return pk
        if self._roster is None:
            message = _("no script has the receipt “%(receipt)s”. To go by student, choose the assignment.")
            raise FileError(message % {"receipt": person.label})
        if (student := undoubted(self._roster.find(person), person)) is None:
            raise FileError(_("“%(student)s” is not on the roster.") % {"student": person.label})
        if student not in self._current:
            message = _("“%(student)s” has no script here. Import the script first, or empty the mark.")
            raise FileError(message % {"student": person.label})
        return self._current[student]


def read_marks(sheet: Sheet, layout: Layout) -> dict[int, MarkRow]:
    """By script. Rows without a mark are passed over."""
    scripts = Scripts(sheet.upload.assignment)
    found: dict[int, MarkRow] = {}
    problems = []
    for row in sheets.marks(sheet.read(layout), lambda person: scripts.scales[scripts.find(person)]):
        if row.mark is not None:
            earlier = found.setdefault(scripts.find(row.person), row)
            if replace(earlier, place=row.place, person=row.person) != row:
                problems.append(f"{row.place}: {repeated(row.person, earlier.place)}")
    refuse_if_any(problems)
    if not found:
        raise FileError(_("No row has a mark."))
    return found


class MarksPlan(Plan):
    kind = "marks"
    heading = gettext_lazy("Import marks")
    help = gettext_lazy(
        "One student a row, under the headings Student number (or Name) and Mark, and perhaps Comment. "
        "Rows without a mark are passed over. The others count as marks that you gave here, "
        "and students see them only once you release them."
    )
    layout = sheets.MARKS
    columns = (gettext_lazy("Student"), columns.MARK.label, columns.COMMENT.label, gettext_lazy("Change"))

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        assert self.upload.assignment
        self.assignment = assignment = self.upload.assignment
        second = self.upload.user_id == assignment.second_marker_id
        humans = HumanMark.objects.filter(script__assignment=assignment, second=second)
        given = {human.script_id: human for human in humans.only("script", "mark", "scale", "comment")}
        current = assignment.scripts.filter(current=True)
        comments = dict(current.values_list("pk", "comment"))
        names = {pk: rest for pk, *rest in current.values_list("pk", "student__number", "student__name")}
        self.to_give: dict[int, MarkRow] = {}
        for pk, row in read_marks(sheet, self.layout).items():
            if pk not in comments:
                raise FileError(f"{row.place}: {_('The student has handed in a newer script.')}")
            old = round(given[pk].on(assignment.scale), 2) if pk in given else None
            if old is None:
                change = _("New mark")
            elif old == round(row.mark or 0, 2) and row.comment in ("", given[pk].comment, comments[pk]):
                change = ""
            elif assignment.hides_names:  # The mark would tell whose the script is.
                change = _("Replaces a mark")
            else:
                change = _("Was: %(values)s") % {"values": f"{old:g}"}
            if change:
                self.to_give[pk] = row
            mark = f"{row.mark:g} / {assignment.scale:g}"
            who = row.person.label if assignment.hides_names else " ".join(names[pk]).strip()
            self.rows.append([who, mark, row.comment, change or _("No change")])

    def _apply(self) -> str:
        assert self.upload.user
        for script in self.assignment.scripts.filter(pk__in=self.to_give).defer("text"):
            row = self.to_give[script.pk]
            assert row.mark is not None
            give_mark(script, self.upload.user, row.mark, comment=row.comment or None)
        return _("Marks imported: %(count)d.") % {"count": len(self.to_give)}


class CheckMarksPlan(Plan):
    kind = "checks"
    heading = gettext_lazy("Import manual marks")
    help = gettext_lazy(
        "One script a row, under the headings Receipt and Mark, and perhaps Second mark and Marker. If you choose an "
        "assignment, student numbers or names will do for receipts. "
        "These marks only test the machine: no student gets them."
    )
    layout = sheets.CHECK_MARKS
    columns = (gettext_lazy("Script"), columns.MARK.label, columns.SECOND_HUMAN.label, columns.MARKER.label)
    upload_template, template = "agreement/upload.html", "imports/checks.html"

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self.marks = read_marks(sheet, self.layout)
        for row in self.marks.values():
            second = "" if row.second is None else f"{row.second:g}"
            self.rows.append([row.person.label, f"{row.mark:g} / {row.scale:g}", second, row.marker])

    def _apply(self) -> str:
        CheckMark.objects.bulk_create(
            CheckMark(
                script_id=pk,
                mark=mark,
                scale=row.scale,
                second=second,
                marker="" if second else row.marker[:150],
                blind="blind" in self.answers,
                imported_by_id=self.upload.user_id,
                sheet=self.upload,
            )
            for pk, row in self.marks.items()
            for second, mark in ((False, row.mark), (True, row.second))
            if mark is not None
        )
        return _("Marks imported: %(count)d.") % {"count": len(self.marks)}

    def _courses(self) -> Iterable[Course]:
        return Course.objects.filter(assignments__scripts__in=list(self.marks))


@transaction.atomic
def take_back(sheet_ids: Iterable[int]) -> None:
    """Undo an admin's import, such as one for the wrong assignment."""
    taken = Import.objects.filter(kind=CheckMarksPlan.kind, pk__in=sheet_ids)
    CheckMark.objects.filter(sheet__in=taken).delete()
    staging.discard(taken)
