"""Spreadsheets out. Whatever a user typed stays text: no cell becomes a formula, and no id a number."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from grading.files import plain

Cell = str | float | None
Rows = Iterable[Sequence[Cell]]

CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
# Excel would drop the zero of 007, round an id of twelve digits, and take 2021-3 for a date or 12E3 for 12000.
_ALTERED_BY_EXCEL = re.compile(r"0\d+|\d{12,}|\d+(?:[-/.:eE]\d+)+")
_NOT_IN_NAMES = re.compile(r'[\\/:*?"<>|\[\]\s]+')
_WIDEST_COLUMN = 60


def safe_name(text: str, length: int = 80) -> str:
    """A name that is fit for a file on any system, or for a sheet."""
    return _NOT_IN_NAMES.sub(" ", plain.tidy(text))[:length].strip(" .'") or "_"


def as_text(text: str) -> str:
    """Text for a CSV cell, which a spreadsheet program will not run."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def delimited(rows: Rows, delimiter: str = ",") -> bytes:
    """Cells exactly as given. Without the byte-order mark, Chinese Excel would read them as GBK."""
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows(rows)
    return stream.getvalue().encode("utf-8-sig")


def to_csv(rows: Rows) -> bytes:
    return delimited([_csv_cell(cell) for cell in row] for row in rows)


def to_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    """A workbook in which each sheet's first row is its header."""
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(safe_name(title, 31))
        widths: dict[str, int] = {}
        for row_number, row in enumerate(rows, 1):
            for column_number, value in enumerate(row, 1):
                if value is None or value == "":
                    continue
                cell = sheet.cell(row_number, column_number, plain.tidy(value) if isinstance(value, str) else value)
                if isinstance(value, str):
                    cell.data_type, cell.number_format = "s", "@"
                if row_number == 1:
                    cell.font = Font(bold=True)
                widths[cell.column_letter] = max(widths.get(cell.column_letter, 0), _width(value))
        for letter, width in widths.items():
            sheet.column_dimensions[letter].width = min(width + 2, _WIDEST_COLUMN)
        sheet.freeze_panes = "A2"
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def _csv_cell(value: Cell) -> str:
    if isinstance(value, str):
        text = plain.tidy(value)
        # A trailing tab, which cannot be seen and which importers trim, makes Excel leave the text alone.
        return f"{text}\t" if _ALTERED_BY_EXCEL.fullmatch(text) else as_text(text)
    return "" if value is None else f"{value:.10g}"


def _width(value: str | float) -> int:
    text = value[:_WIDEST_COLUMN] if isinstance(value, str) else f"{value:g}"
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
