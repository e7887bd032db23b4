"""What reading a photograph gives."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from grading.files.errors import FileError
from language.languages import NAMES

ACCEPT = ".jpg,.jpeg,.png,.tif,.tiff,.webp,.heic,.heif,.pdf"
"""For a file input's `accept` attribute."""

TESSERACT_LANGUAGES = {"ml": "mal", "as": "asm"}
LANGUAGES = ("zh", "en", *TESSERACT_LANGUAGES)

Point = tuple[float, float]


@dataclass(frozen=True)
class Word:
    text: str
    """With the space before it, if there is one. Each Chinese character is a word."""
    confidence: float
    """From 0 to 1."""
    doubtful: bool = False


@dataclass(frozen=True)
class Line:
    words: tuple[Word, ...]
    box: tuple[Point, ...]
    """Four corners on the upright page, clockwise from the top left."""


@dataclass(frozen=True)
class Page:
    lines: tuple[Line, ...] = ()
    turns: int = 0
    """The quarter turns anticlockwise that set the picture upright."""
    typed: str = ""
    """The text of a PDF's page that needed no reading."""


@dataclass(frozen=True)
class Transcript:
    text: str
    """A paragraph a line."""
    doubts: tuple[tuple[int, int], ...]
    """Where each doubtful word starts and ends."""


def check_language(lang: str) -> None:
    if lang not in LANGUAGES:
        message = _("Photos can be read in Chinese, English, Malayalam and Assamese, but not in %(language)s.")
        raise FileError(message % {"language": _(NAMES.get(lang, lang))})
