"""Take the guides' pictures from a fresh demo: python -m docs.screenshots"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from tests.browser.driving import MODELS, chromium, enter_demo, press, reload_until, serving

IMAGES = Path(__file__).with_name("images")
PHONE = {"width": 360, "height": 700}
GAP = 24


def look(page: Page, height: int | None = None) -> Image.Image:
    if height:
        page.set_viewport_size({"width": 1200, "height": height})
    page.wait_for_load_state()
    page.evaluate("document.querySelector('.tabs')?.scrollIntoView()")
    page.mouse.move(0, 0)
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def save(image: Image.Image, name: str) -> None:
    image.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(IMAGES / name, optimize=True)


def students_pages(page: Page) -> None:
    reload_until(page, page.get_by_role("link", name="See your mark"))
    screens = [look(page)]
    press(page, "Tea")
    page.get_by_label("Your translation").fill("Tea has a history of thousands of years in China. Most people in")
    page.locator("h1").evaluate("heading => heading.scrollIntoView()")
    screens.append(look(page))
    page.goto("/")
    press(page, "See your mark")
    page.locator(".verdict").evaluate("card => scrollTo(0, card.offsetTop - 8)")
    screens.append(look(page))
    step = PHONE["width"] + GAP
    sheet = Image.new("RGB", (step * len(screens) - GAP, PHONE["height"]), "white")
    for place, screen in enumerate(screens):
        sheet.paste(screen, (place * step, 0))
    save(sheet, "student-phone.png")


def teachers_pages(page: Page) -> None:
    press(page, "Demo: translation practice")
    course = page.url
    press(page, "Tea")
    expect(page.locator("#progress[data-settled]")).to_be_visible(timeout=MODELS)
    save(look(page, 620), "class-list.png")
    page.goto(course)
    press(page, "The new library")
    assignment = page.url
    press(page, "Demo student")
    save(look(page, 880), "marked-script.png")
    page.goto(f"{assignment}sentences/2/")
    save(look(page, 760), "by-sentence.png")
    press(page, "Next lesson")
    save(look(page, 760), "next-lesson.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, serving(folder, "--demo") as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        students_pages(enter_demo(browser.new_page(base_url=site.url, viewport=PHONE), site, "student"))
        teachers_pages(enter_demo(browser.new_page(base_url=site.url), site, "teacher"))
