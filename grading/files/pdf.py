"""The text of a PDF, with its printed lines joined into paragraphs again."""

import threading
import unicodedata
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2 as pdfium
import regex
from django.utils.translation import gettext as _

from grading.files import limits, zips
from grading.files.errors import FileError

_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents.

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
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                pages = _pages(document)
                typeset = "TeX" in document.get_metadata_value("Producer") + document.get_metadata_value("Creator")
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise FileError(_("The file has a password. Save it again without one.")) from error
            raise zips.damaged() from error
    lines = _without_page_furniture(pages)
    if not lines:
        raise FileError(_("The PDF holds no text. Send the document that it was made from."))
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
        if not lines and any(page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
            raise FileError(_("Page %(page)d of the PDF is a picture. Send the text itself.") % {"page": number})
        pages.append(lines)
    return pages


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
