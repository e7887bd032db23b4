"""Sentence pairs for the translator: one table, or two text files whose lines correspond."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePath

from django.utils.translation import gettext as _

from grading.files import documents, grids, limits, plain, zips
from grading.files.errors import FileError, refuse_if_any
from grading.files.grids import NumberedRow
from language.languages import NAMES, is_foreign

ACCEPT = ".tsv,.txt,.gz,.csv,.xlsx"
MAX_BYTES = 200 * limits.MEGABYTE
"""Of one file, packed or unpacked."""

Pair = tuple[str, str]
File = tuple[str, bytes]

_SOURCE_HEADINGS = ("source", "src", "original", "原文")
_TARGET_HEADINGS = ("target", "trg", "tgt", "translation", "reference", "译文")
_LANGUAGE_HEADINGS = {
    "zh": ("zho", "cmn", "中文", "汉语"),
    "en": ("eng", "英文", "英语"),
    "as": ("asm",),
    "ml": ("mal",),
}
_SPREADSHEET = re.compile(r'(?:(?:"(?:[^"\t]++|"")*+"|[^"\t\n]*+)[\t\n])*+')
_SAMPLE = 200


def read_paths(paths: Sequence[Path], source_lang: str, target_lang: str) -> list[Pair]:
    files = []
    for path in paths:
        try:
            files.append((path.name, documents.read_bytes(path, MAX_BYTES)))
        except FileError as error:
            raise FileError(f"{path}: {error}") from error
    return read_pairs(files, source_lang, target_lang)


def read_pairs(files: Sequence[File], source_lang: str, target_lang: str) -> list[Pair]:
    """From one table or from two files of lines. A pair with an empty side is left out."""
    if len(files) > 2:
        raise FileError(_("Give one table, or two text files."))
    try:
        pairs = _table(*files[0], source_lang, target_lang) if len(files) == 1 else _sides(files[0][1], files[1][1])
        tidied = ((" ".join(source.split()), " ".join(target.split())) for source, target in pairs)
        if not (pairs := [pair for pair in tidied if all(pair)]):
            raise FileError(_("There are no sentence pairs. Put a tab between each sentence and its translation."))
    except FileError as error:
        raise FileError(f"{', '.join(name for name, _data in files)}: {error}") from error
    return [(source, target) for target, source in pairs] if _reversed(pairs, source_lang, target_lang) else pairs


def read_lines(data: bytes) -> list[str]:
    """Only line feeds and carriage returns end a line, so that the lines of two files stay in step."""
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise zips.damaged() from error
    limits.check_size(len(data), MAX_BYTES)
    lines = [plain.tidy(line).replace("\n", " ") for line in re.split("\r\n|[\r\n]", plain.decode(data))]
    return lines if lines[-1] else lines[:-1]


def sample(lines: Sequence[str]) -> str:
    """Enough of a corpus to tell its language."""
    return " ".join(lines[:: len(lines) // _SAMPLE + 1])[:20_000]


def _sides(source: bytes, target: bytes) -> list[Pair]:
    sources, targets = read_lines(source), read_lines(target)
    for lines in sources, targets:
        while lines and not lines[-1].strip():
            lines.pop()
    if len(sources) != len(targets):
        message = _("One file has %(first)d lines and the other %(second)d. Their lines must correspond.")
        raise FileError(message % {"first": len(sources), "second": len(targets)})
    return list(zip(sources, targets, strict=True))


def _table(name: str, data: bytes, source_lang: str, target_lang: str) -> list[Pair]:
    if data.startswith(zips.SIGNATURES) or PurePath(name).suffix.lower() in grids.SUFFIXES - {".tsv"}:
        found = grids.read_grids(
            name, data, lambda grid: sum(len(cells) == 2 for _n, cells in grid.rows), plain.ENCODINGS
        )
        sheets = [grid.rows for grid in found]
    else:
        sheets = [_tab_separated(read_lines(data))]
    return [pair for rows in sheets for pair in _pairs(rows, _headings(source_lang, target_lang))]


def _tab_separated(lines: list[str]) -> list[NumberedRow]:
    """Corpora use no quoting. A spreadsheet program quotes every cell, or those with a quotation mark or break."""
    text = "\n".join(lines) + "\n"
    quoted = '"' in text and _SPREADSHEET.fullmatch(text)
    rows = csv.reader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)
    try:
        return [(rows.line_num, cells) for cells in rows if "".join(cells).strip()]
    except csv.Error as error:
        message = _("Row %(row)d is too long. Put one sentence and its translation on each row.")
        raise FileError(message % {"row": rows.line_num}) from error


def _headings(source_lang: str, target_lang: str) -> list[set[str]]:
    return [
        {*role, lang, NAMES.get(lang, lang).lower(), *_LANGUAGE_HEADINGS.get(lang, ())}
        for role, lang in ((_SOURCE_HEADINGS, source_lang), (_TARGET_HEADINGS, target_lang))
    ]


def _pairs(rows: list[NumberedRow], headings: list[set[str]]) -> list[Pair]:
    for index, (_number, header) in enumerate(rows[: grids.TOP_ROWS]):
        named = [[at for at, cell in enumerate(header) if cell.strip().lower() in names] for names in headings]
        if all(named):
            body = [(number, cells) for number, cells in rows[index + 1 :] if cells != header]
            return _columns(body, named[0][0], named[1][0], len(header))
    return _columns(rows, 0, 1, 2)


def _columns(rows: list[NumberedRow], source: int, target: int, width: int) -> list[Pair]:
    message = _("Row %(row)d has more than %(width)d cells. Remove the others, or head two columns source and target.")
    overflowing = (number for number, cells in rows if "".join(cells[width:]).strip())
    refuse_if_any([message % {"row": number, "width": width} for number in overflowing])
    return [(cells[source], cells[target]) for _number, cells in rows if len(cells) > max(source, target)]


def _reversed(pairs: list[Pair], source_lang: str, target_lang: str) -> bool:
    """Whether the translations plainly came first."""
    first, second = (sample(side) for side in zip(*pairs, strict=True))
    misplaced = is_foreign(first, source_lang) and is_foreign(second, target_lang)
    return misplaced and not is_foreign(first, target_lang) and not is_foreign(second, source_lang)
