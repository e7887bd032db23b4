"""Finds a sheet's header, wherever it is and however it is spelled, and gives the rows below it by column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from django.utils.translation import gettext as _

from grading.files import grids
from grading.files.columns import Column, fold, heading_key
from grading.files.errors import FileError, refuse_if_any
from grading.files.grids import Grid

T = TypeVar("T")
Choices = Mapping[str, str]
"""The user's own choice of heading for a column's key. An empty heading means that the sheet has no such column."""

_KEPT_AS_TEXT = re.compile(r"""="([^"]*)"|'([-=+@].*|\d+)""", re.DOTALL)
_SUMMARIES = {"total", "sum", "average", "mean", "median", "合计", "总计", "平均", "平均分", "平均值"}


class ColumnsError(FileError):
    """The headings do not say which column is which. The user can choose among `headings`."""

    def __init__(self, message: str, headings: Sequence[str]) -> None:
        super().__init__(message)
        self.headings = [heading for heading in headings if heading]


@dataclass(frozen=True)
class Layout:
    """One kind of sheet."""

    columns: tuple[Column, ...]
    required: tuple[tuple[Column, ...], ...]
    """The sheet must have at least one column from each group."""
    encodings: tuple[str, ...] = grids.LIST_ENCODINGS


@dataclass(frozen=True)
class Row:
    sheet: str
    number: int
    cells: list[str]
    positions: Mapping[str, list[int]]

    def __getitem__(self, column: Column) -> str:
        values = (self.cells[at] for at in self.positions.get(column.key, ()) if at < len(self.cells))
        return "\n".join(filter(None, map(_value, values)))

    @property
    def place(self) -> str:
        if self.sheet:
            return _("Sheet “%(sheet)s”, row %(row)d") % {"sheet": self.sheet, "row": self.number}
        return _("Row %(row)d") % {"row": self.number}

    @property
    def gives_maximums(self) -> bool:
        """Canvas gives each assignment's maximum in a row of its own, above the students."""
        return any(cell.strip().casefold() == "points possible" for cell in self.cells)

    @property
    def is_summary(self) -> bool:
        """Whether this is a line such as "Average" below the students."""
        first = next(cell for cell in self.cells if cell.strip())
        return (len(first) < 30 and fold(first) in _SUMMARIES) or self.gives_maximums


@dataclass(frozen=True)
class Table:
    grid: Grid
    header_index: int
    headings: list[str]
    positions: dict[str, list[int]]

    @property
    def rows(self) -> Iterator[Row]:
        for number, cells in self.grid.rows[self.header_index + 1 :]:
            if [cell.strip() for cell in cells] != self.headings:  # The header again, where two files were joined.
                yield Row(self.grid.sheet, number, cells, self.positions)

    def heading(self, column: Column) -> str:
        return next((self.headings[at] for at in self.positions.get(column.key, ())), "")

    def overflowing(self) -> Iterator[Row]:
        """Rows of a CSV file in which an unquoted delimiter has moved cells to other columns."""
        return (row for row in self.rows if self.grid.delimiter and "".join(row.cells[len(self.headings) :]).strip())


def read_tables(name: str, data: bytes, layout: Layout, choices: Choices | None = None) -> list[Table]:
    """A table for each sheet that has the layout's columns."""

    def merit(grid: Grid) -> tuple[int, int, int]:
        table = _locate(grid, layout, choices or {})
        if table.positions:
            return len(table.positions), len(table.headings), -len(list(table.overflowing()))
        return 0, sum(len(cells) == len(table.headings) > 1 for _number, cells in grid.rows), 0

    tables = [_locate(grid, layout, choices or {}) for grid in grids.read_grids(name, data, merit, layout.encodings)]
    usable = [table for table in tables if not _lacking(table, layout)]
    for table in usable or [max(tables, key=lambda table: len(table.positions))]:
        _check(table, layout)
    return usable


def convert_rows(tables: Iterable[Table], convert: Callable[[Row], T | None]) -> list[T]:
    """Convert every row, or refuse the file, naming each row that is at fault. None skips a row."""
    results, problems = [], []
    for row in (row for table in tables for row in table.rows):
        try:
            if (result := convert(row)) is not None:
                results.append(result)
        except FileError as error:
            problems.append(f"{row.place}: {error}")
    refuse_if_any(problems)
    if not results:
        raise FileError(_("There is nothing to read below the header."))
    return results


def _value(cell: str) -> str:
    """A cell without the spaces around it, or the wrapping that stops Excel from making it a number or a formula."""
    text = cell.strip().strip("\u200b").strip()
    wrapped = _KEPT_AS_TEXT.fullmatch(text)
    return (wrapped[1] or wrapped[2] or "") if wrapped else text


def _locate(grid: Grid, layout: Layout, choices: Choices) -> Table:
    """The header is the row that names the most columns or, if none names any, the first of the usual width."""
    candidates = []
    for index, (_number, cells) in enumerate(grid.rows[: grids.TOP_ROWS]):
        headings = [unicodedata.normalize("NFC", cell.strip()) for cell in cells]
        candidates.append(Table(grid, index, headings, _positions(headings, layout, choices)))
    usual = Counter(sum(map(bool, table.headings)) for table in reversed(candidates)).most_common(1)
    return max(
        candidates,
        key=lambda table: (len(table.positions), sum(map(bool, table.headings)) >= usual[0][0]),
        default=Table(grid, 0, [], {}),
    )


def _positions(headings: list[str], layout: Layout, choices: Choices) -> dict[str, list[int]]:
    chosen = set(choices.values())
    keys = ["" if heading in chosen else heading_key(heading) for heading in headings]
    positions = {}
    for column in layout.columns:
        if column.key in choices:
            found = [at for at, heading in enumerate(headings) if heading and heading == choices[column.key]]
        else:
            found = column.find(keys)
        if found:
            positions[column.key] = found
    return positions


def _lacking(table: Table, layout: Layout) -> tuple[Column, ...]:
    return next((group for group in layout.required if not any(c.key in table.positions for c in group)), ())


def _check(table: Table, layout: Layout) -> None:
    if lacking := _lacking(table, layout):
        message = _("No column is headed %(wanted)s. The row taken for the header reads: %(found)s")
        wanted = " / ".join(f"“{column.headings[0].split(',')[0]}”" for column in lacking)
        found = ", ".join(heading[:40] for heading in table.headings[:20])
        raise ColumnsError(message % {"wanted": wanted, "found": found}, table.headings)
    for column in layout.columns:
        rivals = [f"“{table.headings[at]}”" for at in table.positions.get(column.key, ())]
        if len(rivals) > 1 and not column.repeats:
            message = _("More than one column could be “%(column)s”: %(headings)s.")
            raise ColumnsError(message % {"column": column.label, "headings": ", ".join(rivals)}, table.headings)
    message = _("it has more cells than the header. Put quotation marks around a cell that contains “%(delimiter)s”.")
    refuse_if_any([f"{row.place}: {message % {'delimiter': table.grid.delimiter}}" for row in table.overflowing()])
