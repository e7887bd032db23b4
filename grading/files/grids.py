"""A CSV file or an Excel workbook as rows of text, before any column has a meaning."""

import csv
import io
import re
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath
from typing import Any
from zipfile import BadZipFile

from django.utils.translation import gettext as _

from grading.files import limits, plain, zips
from grading.files.errors import FileError

ACCEPT = ".csv,.tsv,.xlsx"
"""For a file input's `accept` attribute."""
SUFFIXES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"}
LIST_ENCODINGS = (*plain.ENCODINGS, "cp1252")
"""For lists of names and marks, where no running English text can be mistaken for Western Excel's encoding."""
TOP_ROWS = 40
"""How far down a header is looked for."""

_DELIMITERS = "\t;,|，"
_CODE_FENCE = re.compile(r"```\w*")
"""Left around a table that was copied from a chat."""
_EXCEL_DELIMITER_LINE = re.compile(r'"?sep=(.)"?\n')

# The module's own limit is below the length of a file that is allowed here.
csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))

NumberedRow = tuple[int, list[str]]


@dataclass(frozen=True)
class Grid:
    rows: list[NumberedRow]
    """The rows that are not empty, numbered as a spreadsheet program shows them."""
    sheet: str = ""
    """Given only where a workbook has several sheets."""
    delimiter: str | None = None
    """None for a workbook."""


def read_grids(
    name: str, data: bytes, merit: Callable[[Grid], Any], encodings: tuple[str, ...] = LIST_ENCODINGS
) -> list[Grid]:
    """One grid for each sheet. A CSV file is split at whichever delimiter gives its top rows the most `merit`."""
    limits.check_size(len(data))
    if data.startswith(zips.OLD_OFFICE_SIGNATURE) or PurePath(name).suffix.lower() in (".xls", ".ods", ".et"):
        raise FileError(_("This format cannot be read. Save it as XLSX or CSV, without a password."))
    if data.startswith(zips.SIGNATURES) or name.lower().endswith(".xlsx"):
        grids = _workbook(data)
    else:
        grids = [_delimited(plain.tidy(plain.decode(data, encodings)), merit)]
    if not any(grid.rows for grid in grids):
        raise FileError(_("The file is empty."))
    return [grid for grid in grids if grid.rows]


def _delimited(text: str, merit: Callable[[Grid], Any]) -> Grid:
    if declared := _EXCEL_DELIMITER_LINE.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        tops = [Grid(list(islice(_filled(_split(text, d)), TOP_ROWS)), delimiter=d) for d in _DELIMITERS]
        delimiter = max(tops, key=merit).delimiter or ","
    return Grid(list(_filled(_split(text, delimiter, strict=True))), delimiter=delimiter)


def _split(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    # Unless it is strict, the reader lets a quotation mark that is never closed swallow the rows below it.
    number = 0
    try:
        for row in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict):
            number += 1
            yield row
    except csv.Error as error:
        message = _("Row %(row)d: a quotation mark is not closed where its cell ends.")
        raise FileError(message % {"row": number + 1}) from error


def _filled(rows: Iterable[list[str]]) -> Iterator[NumberedRow]:
    for number, cells in enumerate(rows, 1):
        if not (text := "".join(cells).strip()) or _CODE_FENCE.fullmatch(text):
            continue
        if number > limits.MAX_ROWS:
            raise FileError(_("The sheet has more than the limit of %(limit)d rows.") % {"limit": limits.MAX_ROWS})
        if "".join(cells[limits.MAX_COLUMNS :]).strip():
            message = _("The sheet has more than the limit of %(limit)d columns.")
            raise FileError(message % {"limit": limits.MAX_COLUMNS})
        yield number, cells[: limits.MAX_COLUMNS]


def _workbook(data: bytes) -> list[Grid]:
    import openpyxl

    with zips.opened(data) as archive:
        members = archive.infolist()
        limits.check_unpacked_size(sum(member.file_size for member in members), limits.MAX_WORKBOOK_UNPACKED_BYTES)
        for member in members:
            zips.check_readable(member)
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles and extensions, which are not read.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [Grid(list(_filled(_sheet_rows(sheet))), sheet.title if len(sheets) > 1 else "") for sheet in sheets]
    except FileError:
        raise
    # openpyxl has no error of its own for a broken workbook: it fails wherever the damage is.
    except (BadZipFile, zlib.error, EOFError, LookupError, OSError, SyntaxError, TypeError, ValueError) as error:
        raise zips.damaged() from error


def _sheet_rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs declare a sheet smaller than it is.
    for row in islice(sheet.iter_rows(), 2**20):  # Excel's own last row
        yield ["" if cell.value is None else _as_shown(cell.value, cell.number_format) for cell in row]


def _as_shown(value: object, number_format: str) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, str):
        return plain.tidy(unescape(value))
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if number_format.endswith("%"):
        return f"{value * 100:.13g}%"
    # Excel keeps fifteen digits, so a longer number comes out with an exponent, and is known for a damaged id.
    text = f"{value:.15g}"
    return text.zfill(len(number_format)) if set(number_format) == {"0"} and text.isdigit() else text
