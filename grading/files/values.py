"""Numbers and student numbers, as people type them and as spreadsheets mangle them."""

import math
import re
import unicodedata

from django.utils.translation import gettext as _

from grading.files.errors import FileError

_ABSENT = {
    "",
    "-",
    "--",
    "–",
    "—",
    "/",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "null",
    "none",
    "ex",
    "absent",
    "缺考",
    "缺交",
    "未交",
}
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,2})?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_UNIT = re.compile(r"(?:分|points?|pts)$")
_ROUNDED_ID = re.compile(r"\d[.,]\d+e\+?\d+|\de\+\d+", re.IGNORECASE)


def is_absent(text: str) -> bool:
    """Whether a cell says that there is no value."""
    return _plain(text) in _ABSENT


def parse_number(text: str) -> float | None:
    if is_absent(text):
        return None
    written = _UNIT.sub("", _plain(text)).strip()
    if _THOUSANDS_OR_DECIMALS.fullmatch(written):
        message = _("the comma in “%(text)s” could mark thousands or decimals. Write it with a point, or with neither.")
        raise FileError(message % {"text": text})
    if not _NUMBER.fullmatch(written) or not math.isfinite(number := float(written.replace(",", "."))):
        raise FileError(_("“%(text)s” is not a number.") % {"text": text[:40]})
    return number


def parse_mark(text: str, scale: float | None) -> float | None:
    """A mark out of `scale`. "12/15" and "80%" are taken only on that very scale, since nothing is converted."""
    written = unicodedata.normalize("NFKC", text).strip()
    points, slash, out_of = (written[:-1] + "/100" if written.endswith("%") else written).partition("/")
    if not (slash and points.strip()[-1:].isdigit()):
        points, out_of = written, ""
    mark = parse_number(points)
    if mark is None:
        return None
    if out_of and parse_number(out_of) != (scale or 100):
        raise FileError(_("“%(text)s” is not a mark out of %(scale)g.") % {"text": text[:40], "scale": scale or 100})
    if scale is not None and not 0 <= mark <= scale:
        raise FileError(_("the mark %(mark)g is not between 0 and %(scale)g.") % {"mark": mark, "scale": scale})
    return mark


def parse_id(text: str) -> str:
    """A student number, kept as text."""
    written = unicodedata.normalize("NFKC", text).strip()
    if _ROUNDED_ID.fullmatch(written):
        message = _(
            "Excel has rounded the student number to “%(text)s”. Format the column as text, and enter it again."
        )
        raise FileError(message % {"text": text})
    return re.sub(r"^(\d+)\.0$", r"\1", written)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold().replace("−", "-")
