"""The real readers, on pictures that are made here."""

import io
import shutil
import socket
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from django.core.management import CommandError, call_command
from PIL import Image, ImageDraw, features
from rapidfuzz.distance import Levenshtein

from grading.files.errors import FileError
from grading.files.photos import rapid, tesseract
from grading.files.photos.reading import read, read_page, read_paragraphs
from tests.browser.driving import needs
from tests.files.samples import pdf
from tests.photos import camera
from tests.photos.camera import photograph, saved

OPENS = "The library opens at eight."
ENGLISH = ["The library opens at eight, and students may borrow ten books for a month at a time.", "Bring your card."]
MALAYALAM = "ഞാൻ നാളെ രാവിലെ വായനശാലയിൽ പോകും."
ASSAMESE = "মই কাইলৈ পুথিভঁৰাললৈ যাম।"


def page(paragraphs, lang="en", **options):
    needs(camera.font_file(camera.FAMILIES[lang]), "Install fontconfig, fonts-noto-core and fonts-noto-cjk.")
    if lang in ("ml", "as"):
        needs(features.check("raqm"), "Install libfribidi0.")
        needs(shutil.which("tesseract"), "Install tesseract-ocr, tesseract-ocr-mal and tesseract-ocr-asm.")
    return camera.page(paragraphs, camera.FAMILIES[lang], **options)


@pytest.mark.parametrize("turns", range(4))
def test_a_skewed_page_in_a_shadow_is_read_whichever_way_up(turns):
    photo = photograph(page(ENGLISH), seed=turns, skew=12, shade=0.7).rotate(-90 * turns, expand=True)
    assert read_paragraphs(saved(photo), "en") == ENGLISH


def test_the_turns_that_set_a_page_upright_are_reported():
    found = read_page(saved(page([OPENS]).rotate(90, expand=True)), 0, "en")
    [line] = found.lines
    assert found.turns == 3 and line.box[0] == pytest.approx((56, 65), abs=12)
    assert [word.text.strip() for word in line.words if word.confidence > 0.9] == OPENS.split()


def test_a_heading_comes_first_and_a_sentence_runs_from_one_column_to_the_next():
    text = "Students may borrow ten books for a month at a time, and must bring them back before the end of the term."
    assert read_paragraphs(saved(page([text], width=900, columns=2, title="Notice")), "en") == ["Notice", text]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Teh libary opnes at eigth. Studnets can borow ten bookes, and recieve a seperate card."),
        ("zh", "我门明天去图书官借书，在见。他以经做完了做业，所以今天晚上可以和朋友一起去看电影。"),
    ],
)
def test_a_students_misspellings_are_not_mended(lang, text):
    assert read_paragraphs(saved(page([text], lang)), lang) == [text]


def test_tesseract_reads_without_its_dictionary(monkeypatch, tmp_path):
    """With it, Tesseract is surer of a listed word than its letters warrant, and prefers it to what was written."""
    data = saved(photograph(page([MALAYALAM], "ml", size=40), seed=1, blur=2))
    without = read_page(data, 0, "ml").lines
    (tmp_path / "config").write_text(tesseract.CONFIG.read_text().replace("lstm_use_matrix 0", ""))
    monkeypatch.setattr(tesseract, "CONFIG", tmp_path / "config")
    sums = [
        sum(word.confidence for line in lines for word in line.words)
        for lines in (without, read_page(data, 0, "ml").lines)
    ]
    assert sums[0] < sums[1]


def test_a_malayalam_misspelling_is_not_mended():
    text = "വിദ്യാബ്യാസം പ്രദാനം ആണ്"  # For വിദ്യാഭ്യാസം പ്രധാനം.
    assert read_paragraphs(saved(page([text], "ml", size=40), "PNG"), "ml") == [text]


@pytest.mark.parametrize(("lang", "text"), [("ml", MALAYALAM), ("as", ASSAMESE)])
def test_a_sign_in_white_on_blue_is_read_at_a_slant_and_sideways(lang, text):
    sign = page([text], lang, size=44, ink="white", paper="#174a8b", centred=True)
    found = " ".join(read_paragraphs(saved(photograph(sign, seed=2, slant=0.1).rotate(90, expand=True)), lang))
    assert Levenshtein.distance(found, text) <= 2


def test_an_english_line_on_a_malayalam_notice_stays_english():
    sign = page(["പുകവലി പാടില്ല", ""], "ml", size=40)
    ImageDraw.Draw(sign).text((80, 190), "NO SMOKING", "black", camera.font("Noto Serif", 40))
    assert read_paragraphs(saved(sign), "ml") == ["പുകവലി പാടില്ല", "NO SMOKING"]


def test_a_smudged_word_is_doubtful_and_its_neighbours_are_not():
    sheet = page(["The library opens at eight every morning."], size=32)
    smudge = (132, 70, 240, 120)
    sheet.paste(sheet.crop(smudge).resize((14, 6)).resize((108, 50), Image.Resampling.BICUBIC), smudge)
    found = read(saved(sheet), "en")
    assert found.text.endswith("at eight every morning.")
    assert found.doubts and all(end <= found.text.index(" at eight") for _start, end in found.doubts)


def test_an_iphones_format_is_read():
    assert read_paragraphs((Path(__file__).parent / "sideways.heic").read_bytes(), "en") == [OPENS]


def test_a_sentence_runs_over_the_pages_of_a_tiff():
    first, second = page(["The library opens"]), page(["at eight."])
    assert read_paragraphs(saved(first, "TIFF", save_all=True, append_images=[second]), "en") == [OPENS]


def test_a_pdfs_typed_pages_are_taken_as_they_are_and_its_scanned_ones_read():
    document, stream = pdfium.PdfDocument(pdf(["Typed l1I O0."])), io.BytesIO()
    document.import_pages(pdfium.PdfDocument(saved(page([OPENS]), "PDF")))
    document.save(stream)
    assert read_paragraphs(stream.getvalue(), "en") == ["Typed l1I O0.", OPENS]


def test_loading_the_networks_opens_no_connection(monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *args, **kwargs: pytest.fail("A connection was opened."))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **kwargs: pytest.fail("A name was looked up."))
    rapid._networks.cache_clear()
    assert read_paragraphs(saved(page([OPENS])), "en") == [OPENS]


@pytest.mark.parametrize("size", [(300, 200), (1, 1), (5000, 2)])
def test_a_blank_picture_is_no_empty_text(size):
    with pytest.raises(FileError, match="No text was found"):
        read(saved(Image.new("RGB", size, "white")), "en")


def test_another_language_is_named():
    with pytest.raises(FileError, match="but not in French"):
        read(saved(Image.new("RGB", (9, 9))), "fr")


def test_missing_tesseract_or_its_data_gives_the_command_that_installs_it(monkeypatch, tmp_path):
    data = saved(page([MALAYALAM], "ml"))
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with pytest.raises(FileError, match=r"mal\.traineddata.*apt install tesseract-ocr tesseract-ocr-mal"):
        read(data, "ml")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(FileError, match=r"not installed.*apt install tesseract-ocr tesseract-ocr-asm"):
        read(data, "as")


def test_the_command_prints_the_text_and_names_a_file_that_it_cannot_read(tmp_path, capsys):
    page(ENGLISH).save(tmp_path / "a.webp")
    call_command("read_photo", tmp_path / "a.webp", lang="English")
    assert capsys.readouterr().out.splitlines() == ENGLISH
    (tmp_path / "b.jpg").write_text("Not a picture")
    with pytest.raises(CommandError, match=r"b\.jpg: This is not a JPEG"):
        call_command("read_photo", tmp_path / "b.jpg", lang="en")


def test_translate_reads_its_source_from_a_photo(tmp_path):
    path, output, messages = tmp_path / "notice.png", io.StringIO(), io.StringIO()
    path.write_bytes(saved(photograph(page(["我明天去图书馆。"], "zh"), seed=0)))
    call_command("translate", "--from", "zh", "--to", "en", "--image", path, stdout=output, stderr=messages)
    assert "library" in output.getvalue()
    assert "我明天去图书馆" in messages.getvalue()
