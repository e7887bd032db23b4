"""A class's scripts, from whatever holds them: a document, a folder, a ZIP or a spreadsheet."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from django.utils.translation import gettext as _

from grading.files import archives, documents, grids, limits, sheets
from grading.files.errors import FileError, PictureError
from grading.files.people import Person
from grading.files.photos import records
from grading.files.tables import Table, read_tables

ACCEPT = f".zip,{grids.ACCEPT},{documents.ACCEPT},{records.ACCEPT}"
"""For a file input's `accept` attribute."""


@dataclass(frozen=True)
class Script:
    id: str
    """A file's name, with its folders inside a folder or ZIP; in a spreadsheet, the student's number or name."""
    text: str = ""
    error: str = ""
    """Why there is no text. One unreadable script does not stop the others."""
    pages: int = 0
    """Of a photo or a scan, whose text is still to be read."""
    digest: str = ""
    """Tells one photo from another."""
    person: Person | None = None
    """Whom a spreadsheet's row names."""
    place: str = ""
    """The row in a spreadsheet."""


def is_spreadsheet(name: str) -> bool:
    return PurePath(name).suffix.lower() in grids.SUFFIXES


def is_archive(name: str) -> bool:
    return name.lower().endswith(".zip")


def size_limit(name: str) -> int:
    return limits.MAX_ARCHIVE_BYTES if is_archive(name) else limits.MAX_FILE_BYTES


def read_paths(paths: Iterable[Path]) -> list[Script]:
    """Every script under the paths, each with an id of its own. What cannot be read is a script with an error."""
    found = [(path, script) for path in dict.fromkeys(paths) for script in _read_path(path)]
    places = Counter(id_ for _path, id_ in {(path, script.id) for path, script in found})
    taken: Counter[str] = Counter()
    scripts = []
    for path, script in found:
        id_ = script.id
        if places[id_] > 1:
            id_ = str(path if path.name == id_ else path / id_)
        taken[id_] += 1
        scripts.append(replace(script, id=id_ if taken[id_] == 1 else f"{id_} ({taken[id_]})"))
    return scripts


def read_upload(name: str, data: bytes, photos: bool = False) -> list[Script]:
    """The scripts in one file. A ZIP or spreadsheet that cannot be read as a whole raises FileError.

    Only a caller that will have a person confirm their text may ask for `photos`.
    """
    if is_archive(name):
        return [
            Script(member.path, error=member.error) if member.error else _document(member.path, member.data, photos)
            for member in archives.members(data)
        ]
    if is_spreadsheet(name):
        return in_tables(read_tables(name, data, sheets.SCRIPTS))
    return [_document(name, data, photos)]


def in_tables(tables: list[Table]) -> list[Script]:
    return list(map(_row, sheets.scripts(tables)))


def _document(name: str, data: bytes, photos: bool = False) -> Script:
    if is_spreadsheet(name):
        return Script(name, error=_("This is a spreadsheet, not a document. Give it on its own."))
    try:
        return Script(name, documents.read_text(name, data))
    except PictureError as error:
        return _photo(name, data) if photos else Script(name, error=f"{error} {picture_advice()}")
    except FileError as error:
        return Script(name, error=str(error))


def picture_advice() -> str:
    """For the command line."""
    return _("A misreading must not cost points, so print its text with `zhupi read_photo`, correct it, and give that.")


def _photo(name: str, data: bytes) -> Script:
    from grading.files.photos import pictures  # A command that is given text starts without the decoders.

    try:
        return Script(name, pages=pictures.check(data), digest=hashlib.sha256(data).hexdigest())
    except FileError as error:
        return Script(name, error=str(error))


def _row(row: sheets.ScriptRow) -> Script:
    script = Script(row.person.number or row.person.label, person=row.person, place=row.place)
    try:
        limits.check_length(len(row.text))
    except FileError as error:
        return replace(script, error=str(error))
    return replace(script, text=row.text)


def _read_path(path: Path) -> list[Script]:
    try:
        if path.is_dir():
            return list(_folder(path))
        return read_upload(path.name, documents.read_bytes(path, size_limit(path.name)))
    except FileError as error:
        return [Script(path.name or str(path), error=str(error))]


def _folder(folder: Path) -> Iterator[Script]:
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    if not (names := [name for name in names if not archives.is_clutter(name)]):
        raise FileError(_("There are no files in it."))
    for name in names:
        try:
            yield _document(name, documents.read_bytes(folder / name))
        except FileError as error:
            yield Script(name, error=str(error))
