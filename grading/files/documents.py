"""One document in, its text out. Scripts, sources and references are all read here."""

from pathlib import Path, PurePath

from django.utils.translation import gettext as _

from grading.files import limits, plain, zips
from grading.files.errors import FileError, PictureError

ACCEPT = ".txt,.docx,.pdf"
"""For a file input's `accept` attribute."""

_PICTURES = {".jpg", ".jpeg", ".png", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".webp"}
_PICTURE_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*")
_ARCHIVES = {".zip", ".rar", ".7z", ".gz", ".tar"}
_OTHER_WORD_PROCESSORS = {".doc", ".wps", ".rtf", ".odt", ".pages"}


def read_text(name: str, data: bytes) -> str:
    """The text of a TXT, DOCX, PDF or HTML file. The content decides the format where the name misleads."""
    limits.check_size(len(data))
    text = plain.tidy(_extract(name, data))
    limits.check_length(len(text))
    return text


def read_bytes(path: Path, limit: int = limits.MAX_FILE_BYTES) -> bytes:
    """A file or a pipe, refused as soon as it passes the limit."""
    try:
        with path.open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise FileError(_("The file cannot be opened: %(reason)s.") % {"reason": error.strerror}) from error
    limits.check_size(len(data), limit)
    return data


def read_file(path: Path) -> str:
    return read_text(path.name, read_bytes(path))


def _extract(name: str, data: bytes) -> str:
    # Each reader is imported when it is needed, so that a command given plain text starts quickly.
    suffix = PurePath(name).suffix.lower()
    if suffix in _PICTURES or data.startswith(_PICTURE_SIGNATURES):
        raise PictureError(_("This is a picture."))
    if suffix in _ARCHIVES:
        raise FileError(_("This is an archive, not a document. Unpack it first."))
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from grading.files import pdf

        return pdf.read(data)
    if data.startswith(zips.SIGNATURES):
        from grading.files import word

        return word.read(data)
    if data.startswith((zips.OLD_OFFICE_SIGNATURE, b"{\\rtf")) or suffix in _OTHER_WORD_PROCESSORS:
        raise FileError(_("This format cannot be read. Save it as DOCX, PDF or TXT, without a password."))
    if suffix in (".docx", ".pdf"):
        raise zips.damaged()
    if suffix in (".html", ".htm"):
        from grading.files import webpage

        return webpage.read(name, data)
    limits.check_length(len(data), limits.MAX_PLAIN_TEXT_BYTES)
    return plain.decode(data)
