"""Fills in the teacher's own Moodle worksheet or Canvas gradebook. Only grade and feedback cells change."""

import html
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from grading.files import columns, writing
from grading.files.columns import MAXIMUM, Column, fold
from grading.files.errors import FileError
from grading.files.people import Person, Roster, full_name
from grading.files.tables import Choices, ColumnsError, Layout, Row, Table, read_tables
from grading.files.values import parse_number

PLATFORM_ID = Column(
    "platform_id", gettext_lazy("Moodle identifier or Canvas ID"), ("identifier,id,标识,标识符,識別碼",)
)
NUMBER = Column("number", columns.NUMBER.label, columns.NUMBER.headings[:2])
GRADE = Column("grade", gettext_lazy("Column to fill in"), ("grade,成绩,成績",))
_WHO = (PLATFORM_ID, NUMBER, columns.NAME, columns.GIVEN_NAME, columns.FAMILY_NAME, columns.EMAIL)
LAYOUT = Layout((*_WHO, GRADE, MAXIMUM, columns.COMMENT), (_WHO,))

_CANVAS_ASSIGNMENT = re.compile(r"(.*)[(（]\d+[)）]")
_EXCUSED = "ex"


@dataclass(frozen=True)
class Result:
    mark: float
    comment: str = ""
    platform_ids: tuple[str, ...] = ()
    """From the names of the student's files in the platforms' ZIPs."""


@dataclass(frozen=True)
class Filled:
    data: bytes
    table: Table
    changes: list[tuple[str, str, str]]
    """Each row that was filled in: its student, and its grade before and after."""
    notes: list[str]
    """Each row left as it was, and each marked student who has no row."""


def fill(
    name: str, data: bytes, roster: Roster, results: Mapping[int, Result], title: str, scale: float, choices: Choices
) -> Filled:
    """`results` are keyed as `roster` is. Marks out of `scale` are converted to the sheet's own maximum."""
    table = _table(name, data, title, choices)
    points = next((row for row in table.rows if row.gives_maximums), None)
    rows = [row for row in table.rows if row != points and any(row[column] for column in _WHO)]
    find = _finder("canvas" if points else "moodle", roster, results)
    students = [find(row) for row in rows]
    claims = Counter(students)
    notes, changes = [], []
    for row, student in zip(rows, students, strict=True):
        try:
            if student is None or claims[student] > 1:
                raise FileError(_("no single student in the course matches it."))
            if student not in results:
                raise FileError(_("the student has no released mark."))
            before = row[GRADE]
            _fill_row(row, results[student], scale, points[GRADE] if points else row[MAXIMUM])
            changes.append((roster.students[student].label, before, row[GRADE]))
        except FileError as error:
            notes.append(f"{row.place} ({_person(row).label or row[PLATFORM_ID]}): {error}")
    message = _("%(student)s has a mark, but was not found in the sheet.")
    notes += [message % {"student": roster.students[key].label} for key in results if key not in claims]
    # Moodle expects commas. Canvas writes, and reads, the delimiter of the teacher's settings.
    delimiter = (points and table.grid.delimiter) or ","
    return Filled(writing.delimited((cells for _n, cells in table.grid.rows), delimiter), table, changes, notes)


def _table(name: str, data: bytes, title: str, choices: Choices) -> Table:
    table = read_tables(name, data, LAYOUT, choices)[0]
    if table.heading(GRADE):
        return table
    titled = [h for h in table.headings if (match := _CANVAS_ASSIGNMENT.fullmatch(h)) and fold(match[1]) == fold(title)]
    if len(titled) != 1:
        message = _("No column is headed “Grade”, or with this assignment's title. Choose the column to fill in.")
        raise ColumnsError(message, table.headings)
    return read_tables(name, data, LAYOUT, {**choices, GRADE.key: titled[0]})[0]


def _person(row: Row) -> Person:
    name = row[columns.NAME] or full_name(row[columns.GIVEN_NAME], row[columns.FAMILY_NAME])
    return Person(row[NUMBER], name, row[columns.EMAIL])


def _finder(platform: str, roster: Roster, results: Mapping[int, Result]) -> Callable[[Row], int | None]:
    by_id = {id_: key for key, result in results.items() for id_ in result.platform_ids if id_.startswith(platform)}
    identified = set(by_id.values())

    def find(row: Row) -> int | None:
        digits = re.sub(r"\D", "", row[PLATFORM_ID])  # Moodle puts a word, in the user's language, before the id.
        if (student := by_id.get(f"{platform}:{digits}")) is not None:
            return student
        student = roster.find(_person(row)).student
        return None if digits and student in identified else student  # A namesake of one who is known by id.

    return find


def _fill_row(row: Row, result: Result, scale: float, maximum: str) -> None:
    if fold(row[GRADE]) == _EXCUSED:
        raise FileError(_("the student is excused."))
    if not (out_of := parse_number(maximum)):
        raise FileError(_("the sheet gives no maximum grade in points."))
    grade = f"{round(result.mark * out_of / scale, 2):g}"
    _put(row, GRADE, grade.replace(".", ",") if "," in maximum else grade)
    if result.comment:  # An empty cell would erase the comment that Moodle has. Moodle takes the cell as HTML.
        _put(row, columns.COMMENT, writing.as_text(html.escape(result.comment, quote=False).replace("\n", "<br>")))


def _put(row: Row, column: Column, text: str) -> None:
    for position in row.positions.get(column.key, ()):
        row.cells.extend([""] * (position + 1 - len(row.cells)))
        row.cells[position] = text
