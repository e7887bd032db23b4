"""A photograph or a scan in, its text out. Nobody has checked that text, so it is never to be marked as it is."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from django.utils.translation import gettext as _

from grading.files import limits, pdf
from grading.files.errors import FileError
from grading.files.photos import paragraphs, pictures, rapid, regions, tesseract
from grading.files.photos.records import TESSERACT_LANGUAGES, Line, Page, Transcript, Word, check_language

Recogniser = Callable[[Sequence[np.ndarray]], list[tuple[Word, ...]]]

TRIAL_LINES, TRIAL_WIDTH = 3, 10 * regions.STRIP_HEIGHT


def read_paragraphs(data: bytes, lang: str) -> list[str]:
    """The paragraphs of a photo or a scanned PDF. Raises FileError if it cannot be read, or shows no text."""
    return read(data, lang).text.split("\n")


def read(data: bytes, lang: str) -> Transcript:
    return transcript([read_page(data, index, lang) for index in range(pictures.count_pages(data))])


def transcript(pages: Sequence[Page]) -> Transcript:
    found = paragraphs.transcript(pages)
    if not found.text:
        raise FileError(_("No text was found in the picture."))
    limits.check_length(len(found.text))
    return found


def read_page(data: bytes, index: int, lang: str) -> Page:
    if pictures.is_pdf(data) and (typed := pdf.typed_text(data, index)):
        return Page(typed=typed)
    recognise = _recogniser(lang)
    image = np.asarray(pictures.page(data, index))
    boxes = regions.find(image)
    if turns := int(regions.lies_sideways(boxes)):
        # Look again: on a page that lies on its side, whole lines are missed.
        image = np.ascontiguousarray(np.rot90(image))
        boxes = regions.find(image)
    if not len(boxes):
        return Page()
    if _is_upside_down(image, boxes, recognise):
        image, boxes = regions.inverted(image, boxes)
        turns += 2
    strips = [regions.strip(image, box) for box in boxes]
    found = map(_or_english if lang in TESSERACT_LANGUAGES else _or_stretched, recognise(strips), strips)
    lines = (Line(words, tuple(map(tuple, box.tolist()))) for words, box in zip(found, boxes, strict=True))
    return Page(tuple(line for line in lines if not _is_speck(line.words)), turns)


def _recogniser(lang: str) -> Recogniser:
    check_language(lang)
    if lang not in TESSERACT_LANGUAGES:
        return rapid.recognise
    tesseract.check_installed(lang)
    return partial(tesseract.recognise, lang=lang)


def _is_upside_down(image: np.ndarray, boxes: np.ndarray, recognise: Recogniser) -> bool:
    """Read a little of the longest lines both ways up, and believe the surer reading."""
    longest = np.argsort(-regions.sizes(boxes)[:, 0])[:TRIAL_LINES]
    strips = [regions.strip(image, box)[:, :TRIAL_WIDTH] for box in boxes[longest]]
    read = recognise(strips + [np.ascontiguousarray(strip[::-1, ::-1]) for strip in strips])
    upright, inverted = (sum(map(_evidence, half)) for half in (read[: len(strips)], read[len(strips) :]))
    return inverted > 1.1 * upright


def _evidence(words: Sequence[Word]) -> float:
    return sum(len(word.text.strip()) * word.confidence**2 for word in words)


def _confidence(words: Sequence[Word]) -> float:
    return sum(len(word.text) * word.confidence for word in words) / max(1, sum(len(word.text) for word in words))


def _or_english(words: tuple[Word, ...], strip: np.ndarray) -> tuple[Word, ...]:
    """Notices often have a line in English, which Tesseract would spell out in the wrong script."""
    if _confidence(words) > 0.75:
        return words
    [other] = rapid.recognise([strip])
    return other if _confidence(other) > rapid.SURE and all(word.text.isascii() for word in other) else words


def _or_stretched(words: tuple[Word, ...], strip: np.ndarray) -> tuple[Word, ...]:
    """The network drops letters from narrow handwriting, for want of steps in which to give them."""
    if _confidence(words) > rapid.SURE:
        return words
    return max(words, *rapid.recognise([regions.stretched(strip)]), key=_evidence)


def _is_speck(words: Sequence[Word]) -> bool:
    """Anything longer is kept however doubtful: a person can delete nonsense, but may not notice a gap."""
    return sum(len(word.text) for word in words) <= 2 and _confidence(words) < 0.6
