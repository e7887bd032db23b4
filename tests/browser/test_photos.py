"""Paper's way through a real site, with the real photo reader and a stand-in for the scorer."""

import os

import pytest
from playwright.sync_api import expect

from tests.browser.driving import CHECKOUT, fill, needs, press, serving
from tests.browser.test_every_page import AXE, serious_faults
from tests.browser.test_walks import PHONE, SOURCE, join, make_account, new_course, wait_for_marks
from tests.photos import camera

WRITTEN = "The libary opens at eight. Students can borrow ten books."


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    stand_in = os.pathsep.join(map(str, (CHECKOUT / "tests/service/stand_in", CHECKOUT)))
    options = {"env": os.environ | {"PYTHONPATH": stand_in}}
    with serving(tmp_path_factory.mktemp("site"), "--model-workers", "0", **options) as site:
        with browser.new_context(base_url=site.url, locale="en-GB") as context:
            page = context.new_page()
            page.goto("/")
            make_account(page, "teacher", "Start")
        yield site


def photo(text, lang, turn=0):
    needs(camera.font_file(camera.FAMILIES[lang]), "Install fontconfig, fonts-noto-core and fonts-noto-cjk.")
    image = camera.photograph(camera.page(text.split("\n"), camera.FAMILIES[lang]), seed=1).rotate(turn, expand=True)
    return {"name": "image.jpg", "mimeType": "image/jpeg", "buffer": camera.saved(image)}


def look(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if AXE.exists():
        assert serious_faults(page) == []


def test_a_source_and_a_script_come_from_photos(person):
    teacher, code = new_course(person, "On paper")
    press(teacher, "New assignment")
    press(teacher, "Read the source from a photo")
    look(teacher)
    teacher.get_by_label("Photos, or a scanned PDF").set_input_files(photo(SOURCE, "zh"))
    press(teacher, "Read the text")
    expect(teacher.get_by_label("The text in the photos")).to_have_value(SOURCE, timeout=120_000)
    look(teacher)
    press(teacher, "Confirm the text")
    expect(teacher.get_by_label("Source text")).to_have_value(SOURCE)
    fill(teacher, {"Title": "The library", "Reference translation": "The library opens at eight."})
    press(teacher, "Set the assignment")

    student = join(person, code, "writer", **PHONE)
    look(student)
    press(student, "Hand in photos or a scan")
    student.get_by_label("Or take a photo").set_input_files(photo("The libary opens at eight.", "en", turn=90))
    student.get_by_label("next page").set_input_files(photo("Students can bor-\nrow ten books.", "en"))
    look(student)
    press(student, "Hand in")
    expect(student.get_by_text("Your receipt is")).to_be_visible()
    box, doubt = student.get_by_label("The text in the photos"), student.locator("mark.doubt", has_text="borrow")
    expect(box).to_have_value(WRITTEN.replace(". ", ".\n"), timeout=120_000)
    student.wait_for_function("[...document.images].every(image => image.naturalWidth > image.naturalHeight)")
    look(student)
    teacher.reload()
    expect(teacher.get_by_role("link", name="Check the photos")).to_be_visible()
    look(teacher)

    box.fill(box.input_value().replace("libary", "library"))
    student.reload()
    expect(box).to_have_value(WRITTEN.replace(". ", ".\n").replace("libary", "library"))
    expect(doubt).to_have_text("borrow")
    press(student, "Next doubtful word")
    assert box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)") == "borrow"
    press(student, "Confirm the text")
    expect(student.get_by_text("The text is confirmed.")).to_be_visible()

    teacher.reload()
    wait_for_marks(teacher, 1)
    press(teacher, "Test writer")
    press(teacher, "Photos, and what was changed")
    expect(teacher.locator(".changes del")).to_have_text("libary")
    expect(teacher.locator(".changes ins")).to_have_text("library")
    look(teacher)
