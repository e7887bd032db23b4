import textwrap
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.files import limits
from grading.files.documents import read_text
from grading.files.errors import FileError
from tests.files.samples import pdf, word, word_xml, zipped

quick = settings(derandomize=True, max_examples=40, deadline=None, database=None)
printable = st.text(st.characters(categories=["L", "N", "P", "S", "M"]) | st.just(" "), min_size=1, max_size=60)


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("图书馆今天关门。\n请明天再来。", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "gbk")),
        ("圖書館今天關門。\n請明天再來。", "big5"),
        ("王堃和李䶮去了图书馆。", "gb18030"),
        ("The notice says “closed”. It’s a holiday，so come tomorrow.", "gbk"),
        ("", "utf-8"),
    ],
)
def test_plain_text_is_the_same_in_every_encoding(text, encoding):
    assert read_text("a.TXT", text.replace("\n", "\r\n").encode(encoding)) == text


@quick
@given(st.lists(printable, min_size=1, max_size=4), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_any_unicode_text_survives(lines, encoding):
    assert read_text("a.txt", "\r\n".join(lines).encode(encoding)) == "\n".join(lines)


@settings(quick, max_examples=10)
@given(st.lists(printable, min_size=1, max_size=4))
def test_any_word_paragraphs_survive(lines):
    assert read_text("a.docx", word(*lines)) == "\n".join(lines).strip()


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            paragraph(
                run("The plan was "),
                f"<w:ins>{run('not ')}</w:ins><w:del><w:r><w:tab/><w:delText>soon</w:delText></w:r></w:del>",
                run("approved."),
            ),
            "The plan was not approved.",
        ),
        (paragraph(f"<w:moveFrom>{run('B')}</w:moveFrom>{run('A')}<w:moveTo>{run('B')}</w:moveTo>"), "AB"),
        (paragraph("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", run("One ")) + paragraph(run("line")), "One line"),
        (f"<w:tbl><w:tr><w:tc>{paragraph(run('甲'))}</w:tc><w:tc>{paragraph(run('A'))}</w:tc></w:tr></w:tbl>", "甲\nA"),
        (
            paragraph(
                run("Before "),
                f"<w:r><mc:AlternateContent><mc:Choice><w:txbxContent>{paragraph(run('Box'))}</w:txbxContent>"
                f"</mc:Choice><mc:Fallback><w:txbxContent>{paragraph(run('Box'))}</w:txbxContent></mc:Fallback>"
                "</mc:AlternateContent></w:r>",
                run("after."),
            ),
            "Before after.\nBox",
        ),
        (f"<w:sdt><w:sdtContent>{paragraph(run('Control'))}</w:sdtContent></w:sdt>", "Control"),
        (paragraph("<w:r><w:instrText>PAGE</w:instrText></w:r>", f"<w:hyperlink>{run('Link')}</w:hyperlink>"), "Link"),
        (paragraph(f"<w:r><w:ruby><w:rt>{run('shū')}</w:rt><w:rubyBase>{run('书')}</w:rubyBase></w:ruby></w:r>"), "书"),
        (paragraph(run("Seen"), "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"), "Seen"),
        (paragraph('<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>Seen</w:t></w:r>'), "Seen"),
        (paragraph(run("a"), "<w:r><w:br/><w:t>b</w:t><w:noBreakHyphen/><w:t>c</w:t></w:r>"), "a\nb-c"),
    ],
)
def test_word_is_read_as_it_would_print_with_changes_accepted(body, text):
    assert read_text("a.docx", word_xml(body)) == text


def test_a_word_file_cannot_pull_in_another_file(tmp_path):
    (tmp_path / "private").write_text("private")
    prologue = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    assert read_text("a.docx", word_xml(paragraph(run("Text &e;")), prologue)) == "Text"


def test_pdf_lines_become_paragraphs_without_page_numbers_or_running_heads():
    first = "The city opened a new library last spring, and on any Saturday or Sunday Beijing readers fill it. " * 2
    lines = textwrap.wrap(first, 62)
    data = pdf(["Wang Fang", *lines[:2], "- 1 -"], ["Wang Fang", *lines[2:], "Entry is free.", "- 2 -"])
    assert read_text("a.pdf", data) == f"Wang Fang\n{first.strip()}\nEntry is free."


@pytest.mark.parametrize(
    ("producer", "broken", "whole"), [("Word", "well-", "well-known"), ("pdfTeX", "un-", "unknown")]
)
def test_a_hyphen_at_a_line_end_is_dropped_only_where_the_typesetter_added_it(producer, broken, whole):
    assert read_text("a.pdf", pdf([f"It is {broken}", "known."], producer=producer)) == f"It is {whole}."


def test_typed_text_from_canvas_is_read_without_the_students_name():
    page = "<head><title>Essay: Li Na</title></head><body><h1>Essay: Li Na</h1><div><p>One &amp;\n two.</p>三<br>Four"
    assert read_text("lina_12_text.html", page.encode()) == "One & two.\n三\nFour"


def test_content_outranks_a_misleading_name():
    assert read_text("a.doc", word_xml(paragraph(run("Text")))) == read_text("a.txt", pdf(["Text"])) == "Text"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0 old", "Save it as DOCX"),
        ("a.txt", b"{\\rtf1 text}", "Save it as DOCX"),
        ("a.jpg", b"\xff\xd8\xff", "picture"),
        ("a.rar", b"Rar!", "archive"),
        ("a.docx", b"", "damaged"),
        ("a.pdf", b"%PDF-1.4 cut short", "damaged"),
        ("a.docx", zipped({"other.xml": ""}), "not a Word document"),
        ("a.docx", word_xml(paragraph("<w:r><a:blip/></w:r>")), "only pictures"),
        ("a.docx", word_xml(paragraph(run("Text")) + "<w:altChunk/>"), "embedded file"),
        ("a.docx", word_xml(" " * limits.MAX_MARKUP_BYTES), "unpacks to more"),
        ("a.pdf", pdf(["Typed."], None), "Page 2 of the PDF is a picture"),
        ("a.pdf", pdf(*[["Text"]] * (limits.MAX_PDF_PAGES + 1)), "100 pages"),
        ("a.txt", b"a" * (limits.MAX_TEXT_CHARACTERS + 1), "50000 characters"),
        ("a.txt", bytes(limits.MAX_FILE_BYTES + 1), "20 MB"),
        ("a.txt", "图书馆今天关门".encode()[:-1], "not readable text"),
        ("lina_12_link.html", b"<a>there</a>", "a link"),
        ("a.html", b"<div>" * 5000 + b"Deep", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused_with_the_cause(name, data, cause):
    with pytest.raises(FileError, match=cause):
        read_text(name, data)


SOUND = {"a.docx": word_xml(paragraph(run("Text"))), "a.pdf": pdf(["Text"]), "a.html": b"<p>Text</p>", "a.txt": b"Text"}


@settings(quick, max_examples=150)
@given(st.sampled_from(sorted(SOUND)), st.integers(0, 600), st.binary(min_size=1, max_size=6))
def test_damage_gives_storable_text_or_a_file_error(name, position, damage):
    data = SOUND[name]
    position %= len(data)
    with suppress(FileError):
        assert b"\0" not in read_text(name, data[:position] + damage + data[position + len(damage) :]).encode()
