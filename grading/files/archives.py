"""A class's ZIP: its files, and what Moodle and Canvas say about each in its name."""

import re
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from grading.files import limits, plain, zips
from grading.files.errors import FileError

_UTF8_NAME = 0x800
_MAX_NAME = 1_000
_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini"}

_MOODLE = re.compile(r"(?:^|/)(?P<name>[^/_]+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?/?(?P<file>.*)")
_MOODLE_FOLDER = re.compile(r"(?:^|/)(?P<name>[^/_]+)_(?P<id>\d+)_/(?P<file>.+)")
_CANVAS = re.compile(
    r"(?:^|/)(?:LATE_)?(?P<name>[^/_A-Z\s\d]+)(?:_LATE|_late)?_(?P<id>\d+)_(?:\d+_(?P<file>[^/]+)|(?:text|link)\.html)$"
)


@dataclass(frozen=True)
class Member:
    path: str
    data: bytes = b""
    error: str = ""


@dataclass(frozen=True)
class Origin:
    """A file's owner as a learning platform names them. The id is the platform's own, never a student number."""

    platform_id: str
    """Such as "moodle:4711"."""
    name: str
    filename: str


def is_clutter(path: str) -> bool:
    """Whether an operating system or Word, and no person, put the file there."""
    parts = PurePosixPath(path).parts
    return any(part.lower() in _SYSTEM_FILES or (part != ".." and part.startswith((".", "~$"))) for part in parts)


def members(data: bytes) -> Iterator[Member]:
    """Each file in turn, by name. The limits are checked before anything is unpacked."""
    limits.check_size(len(data), limits.MAX_ARCHIVE_BYTES)
    with zips.opened(data) as archive:
        listed = zip(_paths(archive.infolist()), archive.infolist(), strict=True)
        files = [(path, info) for path, info in listed if not path.endswith("/") and not is_clutter(path)]
        if not files:
            raise FileError(_("There are no files in it."))
        limits.check_script_count(len(files))
        limits.check_unpacked_size(sum(info.file_size for _path, info in files), limits.MAX_ARCHIVE_UNPACKED_BYTES)
        for path, info in sorted(files, key=lambda file: file[0]):
            try:
                yield Member(path, zips.read_member(archive, info, limits.MAX_FILE_BYTES))
            except FileError as error:
                yield Member(path, error=str(error))


def origins(paths: list[str]) -> list[Origin | None]:
    """Canvas's pattern, and Moodle's short one, could be a student's own naming: they count only if all files fit."""
    found = [("moodle", _MOODLE.search(path)) for path in paths]
    for platform, pattern in (("moodle", _MOODLE_FOLDER), ("canvas", _CANVAS)):
        if not any(match for _platform, match in found) and all(map(pattern.search, paths)):
            found = [(platform, pattern.search(path)) for path in paths]
    return [
        match and Origin(f"{platform}:{match['id']}", match["name"], match["file"] or "") for platform, match in found
    ]


def _paths(infos: list[zipfile.ZipInfo]) -> list[str]:
    # Windows writes names in the local encoding without saying which. They are decoded together, for a surer guess.
    unmarked = [info for info in infos if not info.flag_bits & _UTF8_NAME]
    raw = b"\n".join(info.orig_filename.encode("cp437").replace(b"\n", b" ") for info in unmarked)
    try:
        decoded = dict(zip(unmarked, plain.decode(raw).split("\n"), strict=False))
    except FileError:
        decoded = {}  # The ZIP standard's own encoding stands.
    names = (plain.tidy(decoded.get(info, info.filename)).replace("\\", "/") for info in infos)
    return [unicodedata.normalize("NFC", name[-_MAX_NAME:]) for name in names]
