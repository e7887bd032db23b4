"""The text of an HTML page, which is how Moodle and Canvas export what students typed."""

import re

from django.utils.translation import gettext as _
from lxml import etree

from grading.files import limits, plain, zips
from grading.files.errors import FileError

_BLOCKS = ("p", "div", "br", "li", "tr", "td", "th", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6")
_CANVAS_PAGE = re.compile(r"_\d+_(text|link)\.html$")


def read(name: str, data: bytes) -> str:
    limits.check_size(len(data), limits.MAX_MARKUP_BYTES)
    canvas = _CANVAS_PAGE.search(name)
    if canvas and canvas[1] == "link":
        raise FileError(_("The student handed in a link, not a text."))
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True)
    page = etree.fromstring(f"<html>{plain.tidy(plain.decode(data))}".encode(), parser)
    if parser.error_log.filter_from_fatals():  # The parser has dropped the rest of the page.
        raise zips.damaged()
    etree.strip_elements(page, "head", "title", "script", "style", with_tail=False)
    if canvas and (heading := page.find("body/h1")) is not None:
        heading.clear(keep_tail=True)  # The assignment's title and the student's name.
    pieces = []
    preformatted = 0
    for event, element in etree.iterwalk(page, events=("start", "end")):
        if element.tag in _BLOCKS:
            pieces.append("\n")
        if element.tag == "pre":
            preformatted += 1 if event == "start" else -1
        text = (element.text if event == "start" else element.tail) or ""
        pieces.append(text if preformatted else text.replace("\n", " "))
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    text = "\n".join(filter(None, lines))
    if not text and page.find(".//img") is not None:
        raise FileError(_("The document holds only pictures. Send the text itself."))
    return text
