"""The spreadsheets that people bring: rosters, manual marks, scripts, glossaries and pairs of marks.

Each has a layout, for `tables.read_tables`, and a function that turns the tables into records.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from grading.files import columns, limits, plain
from grading.files.errors import FileError
from grading.files.people import Person, full_name
from grading.files.tables import Layout, Row, Table, convert_rows
from grading.files.values import is_absent, parse_id, parse_mark, parse_number
from scoring.records import Term

_WHO = (columns.NUMBER, columns.NAME, columns.FAMILY_NAME, columns.EMAIL)
ROSTER = Layout((*columns.PERSON, columns.GROUP), (_WHO,))
MARKS = Layout((*columns.PERSON, columns.MARK, columns.MAXIMUM, columns.COMMENT), (_WHO, (columns.MARK,)))
CHECK_MARKS = Layout(
    (*columns.PERSON, columns.MARK, columns.MAXIMUM, columns.SECOND_HUMAN, columns.MARKER), MARKS.required
)
SCRIPTS = Layout((*columns.PERSON, columns.TEXT), (_WHO, (columns.TEXT,)), plain.ENCODINGS)
GLOSSARY = Layout((columns.PHRASE, columns.ACCEPTED, columns.WRONG, columns.WEIGHT), ((columns.PHRASE,),))
MARK_PAIRS = Layout((columns.MACHINE, columns.HUMAN, columns.SECOND_HUMAN), ((columns.MACHINE,), (columns.HUMAN,)))

_RENDERING_SEPARATOR = re.compile(r"[;；|、\n]| / ")
_LONGEST_PHRASE, _GREATEST_WEIGHT = 200, 100


@dataclass(frozen=True)
class RosterRow:
    place: str
    person: Person
    group: str


@dataclass(frozen=True)
class MarkRow:
    place: str
    person: Person
    mark: float | None
    scale: float = 0
    comment: str = ""
    second: float | None = None
    marker: str = ""


@dataclass(frozen=True)
class ScriptRow:
    place: str
    person: Person
    text: str


@dataclass(frozen=True)
class MarkPair:
    machine: float | None
    human: float | None
    human2: float | None


def person_in(row: Row) -> Person:
    name = row[columns.NAME] or full_name(row[columns.GIVEN_NAME], row[columns.FAMILY_NAME])
    person = Person(parse_id(row[columns.NUMBER]), " ".join(name.split()), row[columns.EMAIL])
    if not person.label:
        raise FileError(_("it has no student number or name."))
    return person


def roster(tables: list[Table]) -> list[RosterRow]:
    def convert(row: Row) -> RosterRow | None:
        if row.is_summary or not any(row[column] for column in columns.PERSON):
            return None
        return RosterRow(row.place, person_in(row), row[columns.GROUP])

    return convert_rows(tables, convert)


def marks(tables: list[Table], scale_of: Callable[[Person], float]) -> list[MarkRow]:
    """`scale_of` is asked only about those who have a mark, and raises FileError for one who cannot have any."""
    maximum = ""

    def convert(row: Row) -> MarkRow | None:
        nonlocal maximum
        if row.gives_maximums:
            maximum = row[columns.MARK]
        if row.is_summary or not any(row[column] for column in (*columns.PERSON, columns.MARK)):
            return None
        person = person_in(row)
        if is_absent(row[columns.MARK]):
            if not is_absent(row[columns.SECOND_HUMAN]):
                raise FileError(_("it has a second mark, but no first."))
            return MarkRow(row.place, person, None)
        scale = scale_of(person)
        if (out_of := parse_number(row[columns.MAXIMUM] or maximum)) not in (None, scale):
            message = _("the sheet's marks are out of %(out_of)g, and the assignment's out of %(scale)g.")
            raise FileError(message % {"out_of": out_of, "scale": scale})
        first, second = (parse_mark(row[column], scale) for column in (columns.MARK, columns.SECOND_HUMAN))
        return MarkRow(row.place, person, first, scale, row[columns.COMMENT], second, row[columns.MARKER])

    return convert_rows(tables, convert)


def scripts(tables: list[Table]) -> list[ScriptRow]:
    def convert(row: Row) -> ScriptRow | None:
        if not any(row[column] for column in SCRIPTS.columns):
            return None
        return ScriptRow(row.place, person_in(row), row[columns.TEXT])

    rows = convert_rows(tables, convert)
    limits.check_script_count(len(rows))
    return rows


def glossary(tables: list[Table]) -> list[Term]:
    """Rows with the same source phrase make one term."""
    terms: dict[str, Term] = {}
    weights: dict[str, float] = {}

    def convert(row: Row) -> Term | None:
        if not any(row[column] for column in GLOSSARY.columns):
            return None
        if not (source := " ".join(row[columns.PHRASE].split())):
            raise FileError(_("it has no source phrase."))
        if len(source) > _LONGEST_PHRASE:
            raise FileError(_("the source phrase is longer than %(limit)d characters.") % {"limit": _LONGEST_PHRASE})
        if (weight := parse_number(row[columns.WEIGHT])) is not None:
            if not 0 <= weight <= _GREATEST_WEIGHT:
                raise FileError(_("a weight cannot be negative, or above %(limit)d.") % {"limit": _GREATEST_WEIGHT})
            if weights.setdefault(source, weight) != weight:
                raise FileError(_("“%(phrase)s” has another weight in an earlier row.") % {"phrase": source})
        earlier = terms.get(source, Term(source=source, weight=1))
        accepted = _renderings(earlier.accepted, row[columns.ACCEPTED])
        wrong = _renderings(earlier.wrong, row[columns.WRONG])
        if both := {text.casefold() for text in accepted} & {text.casefold() for text in wrong}:
            raise FileError(_("“%(rendering)s” is both accepted and wrong.") % {"rendering": min(both)})
        terms[source] = Term(source=source, accepted=accepted, wrong=wrong, weight=weights.get(source, 1))
        return terms[source]

    convert_rows(tables, convert)
    return list(terms.values())


def mark_pairs(tables: list[Table], scale: float | None = None) -> list[MarkPair]:
    def convert(row: Row) -> MarkPair | None:
        return None if row.is_summary else MarkPair(*(parse_mark(row[column], scale) for column in MARK_PAIRS.columns))

    return convert_rows(tables, convert)


def _renderings(earlier: tuple[str, ...], cell: str) -> tuple[str, ...]:
    typed = (" ".join(text.split()) for text in _RENDERING_SEPARATOR.split(cell))
    return tuple(dict.fromkeys([*earlier, *filter(None, typed)]))
