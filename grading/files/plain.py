"""Bytes to text."""

import re

import chardet
from django.utils.translation import gettext as _

from grading.files.errors import FileError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs")
"""Windows-1252 is left out: offered it, chardet picks it for any English text saved as GBK, and garbles the quotes."""

_LINE_END = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")


def decode(data: bytes, encodings: tuple[str, ...] = ENCODINGS) -> str:
    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=encodings, no_match_encoding="utf-8")
    try:
        return data.decode(guess["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        raise FileError(_("This is not readable text. Save it again as UTF-8.")) from error


def tidy(text: str) -> str:
    """One kind of line end, and none of the control characters that databases and spreadsheets refuse."""
    return _UNPRINTABLE.sub("", _LINE_END.sub("\n", text))
