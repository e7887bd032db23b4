"""The text of a PDF, with its printed lines joined into paragraphs again, and its scanned pages as pictures."""

import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2 as pdfium
import regex
from django.utils.translation import gettext as _
from PIL import Image

from grading.files import limits, zips
from grading.files.errors import FileError, PictureError

_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents.

_STAMP_CHARACTERS = 80
"""As much as a scanner's stamp, or a name typed above a photo."""
_LINE_END_HYPHEN = "\x02"
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff00-\uffef"
_UNSPACED_CHARACTER = regex.compile(f"[{_UNSPACED}]")
_FIRST_WORD = regex.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_PAGE_NUMBER = regex.compile(
    r"(?i)[-–—\s]*(?:page|第)?\s*(\d{1,3})\s*页?(?:\s*(?:/|of|[,，/]?\s*共)\s*\d+\s*页?)?[-–—\s]*"
)

# Many fonts draw a character and its look-alike radical or ligature with one glyph, and a PDF may name the wrong one.
_LOOK_ALIKES = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))},
    **dict(
        zip(
            map(ord, "⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳"),
            "民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟",
            strict=True,
        )
    ),
}


@dataclass(frozen=True)
class _Line:
    text: str
    left: float
    right: float
    page_width: float


def read(data: bytes) -> str:
    with _opened(data) as document:
        lines = _without_page_furniture(_pages(document))
        if not lines:
            raise FileError(_("The PDF holds no text. Send the document that it was made from."))
        return _text(lines, document)


def count_scanned_pages(data: bytes) -> int:
    """All its pages, within the limits on photos."""
    with _opened(data) as document:
        limits.check_photo_pages(len(document))
        for page in document:
            for image in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
                limits.check_pixels(*image.get_px_size())
        return len(document)


def typed_text(data: bytes, index: int) -> str | None:
    """One page's own text, or None if it has to be read from its picture."""
    with _opened(data) as document:
        page = document[index]
        text = page.get_textpage()
        limits.check_length(text.count_chars(), 2 * limits.MAX_TEXT_CHARACTERS)
        lines = _lines(text, page.get_width())
        return _text(lines, document) if lines and not _is_scan(page, lines) else None


def picture(data: bytes, index: int, side: int) -> Image.Image:
    """One page, with its longer side this many pixels."""
    with _opened(data) as document:
        page = document[index]
        with closing(page.render(scale=side / max(page.get_size()))) as bitmap:
            return bitmap.to_pil().convert("RGB")


@contextmanager
def _opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                yield document
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise FileError(_("The file has a password. Save it again without one.")) from error
            raise zips.damaged() from error


def _text(lines: list[_Line], document: pdfium.PdfDocument) -> str:
    typeset = "TeX" in document.get_metadata_value("Producer") + document.get_metadata_value("Creator")
    # TeX breaks words at line ends. Word processors, as people leave them set, break only at a hyphen that was typed.
    return _paragraphs(lines).replace(_LINE_END_HYPHEN, "" if typeset else "-").translate(_LOOK_ALIKES)


def _pages(document: pdfium.PdfDocument) -> list[list[_Line]]:
    if len(document) > limits.MAX_PDF_PAGES:
        raise FileError(_("The PDF has more than the limit of %(limit)d pages.") % {"limit": limits.MAX_PDF_PAGES})
    pages, length = [], 0
    for number, page in enumerate(document, 1):
        text = page.get_textpage()
        length += text.count_chars()
        # PDFium's count includes the line ends that it adds; the exact limit is applied to the finished text.
        limits.check_length(length, 2 * limits.MAX_TEXT_CHARACTERS)
        lines = _lines(text, page.get_width())
        if _is_scan(page, lines):
            raise PictureError(_("Page %(page)d of the PDF is a picture.") % {"page": number})
        pages.append(lines)
    return pages


def _is_scan(page: pdfium.PdfPage, lines: list[_Line]) -> bool:
    """Scanners hide their own reading in the page. Nobody has checked it, so it does not count as the page's text."""
    raw = pdfium.raw
    pictures, covered, shows_text = 0, 0.0, False
    for each in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_TEXT]):
        if each.type == raw.FPDF_PAGEOBJ_TEXT:
            shows_text |= raw.FPDFTextObj_GetTextRenderMode(each) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        else:
            left, bottom, right, top = each.get_bounds()
            share = (right - left) * (top - bottom) / (page.get_width() * page.get_height())
            pictures, covered, shows_text = pictures + 1, covered + share, shows_text and share < 0.9
    stamped = sum(len(line.text) for line in lines) <= _STAMP_CHARACTERS
    return pictures > 0 and (not (lines and shows_text) or (covered > 0.4 and stamped))


def _lines(page: pdfium.PdfTextPage, width: float) -> list[_Line]:
    codes = (pdfium.raw.FPDFText_GetUnicode(page, index) for index in range(page.count_chars()))
    characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    lines = []
    for match in regex.finditer(r"\S(?:[^\r\n]*\S)?", characters):
        text = match[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        # After a line-end hyphen PDFium goes on without a line break, so the last character need not be the rightmost.
        boxes = [page.get_charbox(index) for index in (match.start(), match.end() - 1)]
        lines.append(_Line(text, boxes[0][0], boxes[1][2], width))
    return lines


def _without_page_furniture(pages: list[list[_Line]]) -> list[_Line]:
    """Drop page numbers, and a header or footer that recurs on every page: they would land in mid-sentence."""
    bodies = []
    for number, lines in enumerate(pages, 1):
        edges = {0, len(lines) - 1}
        bodies.append([line for at, line in enumerate(lines) if not (at in edges and _is_page_number(line, number))])
    if len(bodies) > 1 and all(len(body) > 1 for body in bodies):
        if len({body[0].text for body in bodies}) == 1:
            bodies[1:] = [body[1:] for body in bodies[1:]]
        if len({body[-1].text for body in bodies}) == 1:
            bodies[:-1] = [body[:-1] for body in bodies[:-1]]
    return [line for body in bodies for line in body]


def _is_page_number(line: _Line, page: int) -> bool:
    match = _PAGE_NUMBER.fullmatch(line.text) if len(line.text) < 30 else None
    return match is not None and int(match[1]) == page


def _paragraphs(lines: list[_Line]) -> str:
    margin = max(line.right for line in lines)
    pieces = [lines[0].text]
    for line, following in pairwise(lines):
        if not _runs_on(line, following, margin):
            pieces.append("\n")
        elif not (_UNSPACED_CHARACTER.search(line.text[-1] + following.text[0]) or line.text[-1] in "-\x02"):
            pieces.append(" ")
        pieces.append(following.text)
    return "".join(pieces)


def _runs_on(line: _Line, following: _Line, margin: float) -> bool:
    """Whether a line ended only for want of room."""
    if following.text[0].islower() and line.text[-1] not in ".!?":
        return True
    if margin < 0.6 * line.page_width:  # No line is long enough to show where the margin is.
        return False
    character_width = (line.right - line.left) / len(line.text.rpartition(_LINE_END_HYPHEN)[2] or " ")
    first_word = _FIRST_WORD.findall(following.text)[:1]
    return line.right + (len("".join(first_word)) + 2) * character_width > margin
