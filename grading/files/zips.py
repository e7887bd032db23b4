"""Safe reading of ZIP containers: class archives, and Word and Excel files, which are ZIPs inside."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from grading.files import limits
from grading.files.errors import FileError

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
"""Opens .doc and .xls files, and also any Office file that has a password."""

_ENCRYPTED = 0x1
_DIRECTORY_RECORD = b"PK\x01\x02"
_MAX_DIRECTORY_RECORDS = 100_000


def damaged() -> FileError:
    return FileError(_("The file is damaged, or is not what its name says. Save it again."))


@contextmanager
def opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    # zipfile lists every member before anything can be checked, so a huge listing is caught beforehand.
    limits.check_script_count(data.count(_DIRECTORY_RECORD), _MAX_DIRECTORY_RECORDS)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise damaged() from error
    with archive:
        yield archive


def check_readable(member: zipfile.ZipInfo) -> None:
    if member.flag_bits & _ENCRYPTED:
        raise FileError(_("The file has a password. Save it again without one."))
    # Python bounds the memory that unpacking takes for these two methods only.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FileError(_("The file is compressed in an unusual way. Pack it again as an ordinary ZIP."))


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    limits.check_unpacked_size(member.file_size, limit)
    check_readable(member)
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise damaged() from error
