"""The text of a Word document as it would print with all changes accepted.

The body's XML is walked directly, because python-docx leaves out tracked insertions, tables and text boxes.
Headers, footers, footnotes and comments are not part of a translation, and are not read.
"""

import zipfile
from collections.abc import Iterator

from django.utils.translation import gettext as _
from lxml import etree

from grading.files import limits, zips
from grading.files.errors import FileError

# Removed text, the second copy of a text box, pinyin above characters, and formatting (whose tab stops are no tabs).
_UNREAD = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = {"0", "false", "off"}


def read(data: bytes) -> str:
    with zips.opened(data) as archive:
        body = _parse(archive, _main_part(archive)).find("{*}body")
    if body is None:
        raise FileError(_("This is not a Word document. Save it as DOCX, PDF or TXT."))
    if body.find(".//{*}altChunk") is not None:
        raise FileError(_("Part of this document is an embedded file. Open it in Word and save it again."))
    text = "".join(_pieces(body, [])).strip()
    if not text and next(body.iter("{*}blip", "{*}imagedata"), None) is not None:
        raise FileError(_("The document holds only pictures. Send the text itself."))
    return text


def _main_part(archive: zipfile.ZipFile) -> str:
    if "_rels/.rels" in archive.namelist():
        for relationship in _parse(archive, "_rels/.rels").iter("{*}Relationship"):
            if relationship.get("Type", "").endswith("/officeDocument"):
                return str(relationship.get("Target", "")).lstrip("/")
    raise FileError(_("This is not a Word document. Save it as DOCX, PDF or TXT."))


def _parse(archive: zipfile.ZipFile, part: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(zips.read_member(archive, archive.getinfo(part), limits.MAX_MARKUP_BYTES), parser)
    except (KeyError, etree.XMLSyntaxError) as error:
        raise zips.damaged() from error


def _pieces(parent: etree._Element, boxes: list[etree._Element]) -> Iterator[str]:
    """Text in reading order. Text boxes wait in `boxes` until their paragraph ends, so as not to cut a sentence."""
    for element in parent.iterchildren("{*}*"):
        tag = element.tag.rpartition("}")[2]
        if tag in _UNREAD or (tag == "r" and _is_hidden(element)):
            continue
        if tag == "t":
            yield element.text or ""
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag == "txbxContent":
            boxes.append(element)
        else:
            yield from _pieces(element, boxes)
        if tag == "p" and (boxes or not _joins_next(element)):
            yield "\n"
            for box in boxes:
                yield from _pieces(box, [])
            boxes.clear()


def _is_hidden(run: etree._Element) -> bool:
    vanish = run.find("{*}rPr/{*}vanish")
    return vanish is not None and _OFF.isdisjoint(vanish.attrib.values())


def _joins_next(paragraph: etree._Element) -> bool:
    """Whether the paragraph's own end mark was deleted."""
    return any(paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{tag}") is not None for tag in ("del", "moveFrom"))
