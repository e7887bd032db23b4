"""The stated limits on what is read. docs/files.md lists them for users."""

from django.utils.translation import gettext as _

from grading.files.errors import FileError
from scoring.records import MAX_TEXT_CHARACTERS

MEGABYTE = 2**20

MAX_FILE_BYTES = 20 * MEGABYTE
"""One document or spreadsheet."""
MAX_PLAIN_TEXT_BYTES = 4 * MAX_TEXT_CHARACTERS + 4
"""No encoding takes more than four bytes a character, or for its byte-order mark."""
MAX_MARKUP_BYTES = 10 * MEGABYTE
"""The body of a Word document, unpacked, or a web page."""
MAX_WORKBOOK_UNPACKED_BYTES = 50 * MEGABYTE
MAX_PDF_PAGES = 100

MAX_PHOTO_PIXELS = 64_000_000
MAX_PHOTO_PAGES = 20
"""In one script or source, whether they come as one file or several."""
MAX_PHOTOS_BYTES = 100 * MEGABYTE
"""All the files of one script or source."""

MAX_ARCHIVE_BYTES = 200 * MEGABYTE
MAX_ARCHIVE_UNPACKED_BYTES = 400 * MEGABYTE
MAX_SCRIPTS = 2_000
"""In one ZIP or spreadsheet."""
MAX_STUDENTS = 5_000
MAX_TERMS = 1_000

MAX_ROWS = 100_000
MAX_COLUMNS = 500


def check_size(size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise FileError(_("The file is larger than the limit of %(limit)d MB.") % {"limit": limit // MEGABYTE})


def check_unpacked_size(size: int, limit: int) -> None:
    if size > limit:
        raise FileError(_("The file unpacks to more than the limit of %(limit)d MB.") % {"limit": limit // MEGABYTE})


def check_length(length: int, limit: int = MAX_TEXT_CHARACTERS) -> None:
    if length > limit:
        raise FileError(
            _("The text is longer than the limit of %(limit)d characters.") % {"limit": MAX_TEXT_CHARACTERS}
        )


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PHOTO_PIXELS:
        raise too_many_pixels()


def too_many_pixels() -> FileError:
    message = _("The picture has more than the limit of %(limit)d megapixels.")
    return FileError(message % {"limit": MAX_PHOTO_PIXELS // 10**6})


def check_photo_pages(count: int) -> None:
    if count > MAX_PHOTO_PAGES:
        raise FileError(
            _("There are more than the limit of %(limit)d photographed or scanned pages.") % {"limit": MAX_PHOTO_PAGES}
        )


def check_script_count(count: int, limit: int = MAX_SCRIPTS) -> None:
    if count > limit:
        raise FileError(_("There are more than the limit of %(limit)d scripts.") % {"limit": MAX_SCRIPTS})


def check_student_count(count: int) -> None:
    if count > MAX_STUDENTS:
        raise FileError(_("There are more than the limit of %(limit)d students.") % {"limit": MAX_STUDENTS})


def check_term_count(count: int) -> None:
    if count > MAX_TERMS:
        raise FileError(_("A glossary cannot have more than %(limit)d phrases.") % {"limit": MAX_TERMS})
