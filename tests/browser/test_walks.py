"""People at work on a new site, with the real models."""

import io
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.driving import MODELS, PASSWORD, fill, log_in, press, serving
from tests.files.samples import word, zipped

SOURCE = "图书馆八点开门。学生可以借十本书。"
REFERENCE = "The library opens at eight o'clock. Students may borrow ten books."
FAULTY = "The library opens at eight. Students can borrow three books."
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """The first start leads to the admin's account, and the admin makes a teacher's."""
    with serving(tmp_path_factory.mktemp("site")) as site:
        with browser.new_context(base_url=site.url, locale="en-GB") as context:
            page = context.new_page()
            page.goto("/")
            make_account(page, "admin", "Start")
            press(page, "Accounts")
            press(page, "New account")
            page.get_by_label("Role").select_option("teacher")
            make_account(page, "teacher", "Save")
            expect(page.get_by_role("link", name="Test teacher")).to_be_visible()
        yield site


def make_account(page, username, button):
    page.locator("[name=name]").fill(f"Test {username}")
    page.locator("[name=username]").fill(username)
    for box in page.locator("[type=password]").all():
        box.fill(PASSWORD)
    press(page, button)


def new_course(person, name):
    page = log_in(person(), "teacher")
    press(page, "New course")
    fill(page, {"Name": name})
    press(page, "Make the course")
    return page, page.locator("#course-code").inner_text()


def set_assignment(page, reference=REFERENCE, practice=False):
    press(page, "New assignment")
    fill(page, {"Title": "The library", "Source text": SOURCE, "Reference translation": reference})
    if practice:
        page.get_by_text("Late work, practice").click()
        page.get_by_label("Practice: feedback at once").check()
    press(page, "Set the assignment")


def join(person, code, username, **device):
    page = person(**device)
    page.goto(f"/join/?code={code}")
    make_account(page, username, "Join")
    press(page, "The library")
    return page


def hand_in(page, text):
    fill(page, {"Your translation": text})
    press(page, "Hand in")
    expect(page.get_by_text("Your receipt is")).to_be_visible()


def wait_for_marks(page, count):
    expect(page.locator("#progress[data-settled]")).to_contain_text(f"{count} of {count}", timeout=MODELS)


def select(page, words):
    """As dragging the mouse over them would."""
    page.locator("[data-side=target] [data-start]", has_text=words).first.evaluate(
        """({firstChild: node}, words) => {
            const at = node.data.indexOf(words);
            getSelection().setBaseAndExtent(node, at, node, at + words.length);
        }""",
        words,
    )


def test_teacher_student_teacher_student_admin(person):
    teacher, code = new_course(person, "First walk")
    set_assignment(teacher)

    student = join(person, code, "walker", **PHONE)
    expect(student.get_by_text("Not handed in", exact=True)).to_be_visible()
    student.locator("[type=file]").set_input_files(
        {"name": "作业.txt", "mimeType": "text/plain", "buffer": FAULTY.encode("utf-16")}
    )
    expect(student.get_by_text("This is the text read from your file")).to_be_visible()
    expect(student.get_by_label("Your translation")).to_have_value(FAULTY)
    press(student, "Hand in")
    press(student, "See what you handed in")
    hand_in(join(person, code, "classmate"), REFERENCE)

    teacher.reload()
    wait_for_marks(teacher, 2)
    student.reload()
    expect(student.get_by_text("Your mark will be here")).to_be_visible()
    press(teacher, "Test walker")
    expect(teacher.get_by_text("hidden until you give yours")).to_be_visible()
    fill(teacher, {"Your mark / 100": "72", "Overall comment": "Mind the numbers."})
    press(teacher, "Save")
    teacher.locator(".crumbs").get_by_text("The library").click()
    wait_for_marks(teacher, 2)
    press(teacher, "Release marks")
    press(teacher, "Release")
    expect(teacher.locator("td .tag", has_text="Released")).to_have_count(2)

    student.reload()
    expect(student.locator(".grade")).to_have_text("72 / 100")
    expect(student.locator(".parts dt")).to_have_text(["Meaning", "Fluency", "Completeness"])
    expect(student.locator("mark", has_text="three")).to_be_visible()
    expect(student.locator(".line .reference").last).to_contain_text("Students may borrow ten books.")
    expect(student.get_by_text("Mind the numbers.")).to_be_visible()

    admin = log_in(person(), "admin")
    press(admin, "Agreement")
    expect(admin.locator(".plots svg circle").first).to_be_visible()
    for measure in ("Quadratic weighted kappa", "Pearson correlation", "Mean absolute error"):
        expect(admin.get_by_text(measure).first).to_be_visible()


def test_with_no_reference_a_worker_drafts_one_for_the_teacher_to_edit(person):
    teacher, _code = new_course(person, "Drafting")
    set_assignment(teacher, reference="")
    press(teacher, "Passage")
    teacher.get_by_role("link", name="Review the draft").click(timeout=MODELS)
    expect(teacher.get_by_label("Sentence 1")).to_have_value(re.compile("[a-z]{3}"))
    teacher.get_by_label("Sentence 2").fill("Students may borrow ten books.")
    press(teacher, "Approve as the reference")
    expect(teacher.locator("#references")).to_contain_text("Students may borrow ten books.")
    expect(teacher.get_by_text("Not used until you approve it")).to_have_count(0)


def test_marking_by_keyboard_by_script_and_by_sentence(person):
    teacher, code = new_course(person, "Keyboard")
    set_assignment(teacher)
    hand_in(join(person, code, "one"), FAULTY)
    hand_in(join(person, code, "two"), FAULTY.replace("The library", "Our 𝓁ibrary"))
    teacher.reload()
    wait_for_marks(teacher, 2)
    press(teacher, "Start marking")
    keys, notes = teacher.keyboard, teacher.locator(".notes li")
    teacher.wait_for_load_state()

    keys.press("j")
    for key, state in (("d", "Dismissed"), ("a", "Confirmed")):
        keys.press(key)
        expect(teacher.locator(".notes li:focus")).to_contain_text(state)
    keys.type("cgiraffe")
    keys.press("Control+Enter")
    expect(teacher.get_by_text("Those words are not in the text.")).to_be_visible()
    expect(teacher.get_by_role("dialog").get_by_label("Words in the text")).to_have_value("giraffe")
    expect(teacher.get_by_role("dialog")).to_be_visible()
    keys.press("Escape")
    select(teacher, "opens")
    keys.press("c")
    keys.type("opens its doors")
    keys.press("Tab")
    keys.type("Fuller.\n")
    expect(notes.filter(has_text="Fuller.").locator("ins")).to_have_text("opens its doors")
    keys.type("64\n")

    expect(teacher.get_by_role("heading", name="Test two")).to_be_visible()
    offer = notes.filter(has_text="Your correction elsewhere")
    offer.press("a")
    expect(offer).to_have_count(0)
    expect(teacher.locator("mark", has_text="opens")).to_have_text("opens")
    select(teacher, "Students")
    press(teacher, "Praise")
    keys.type("Well put.\n")
    expect(teacher.locator("mark.praise")).to_have_text("Students")
    keys.type("66\n")

    expect(teacher.locator("td.ink")).to_have_text(["64", "66"])
    press(teacher, "By sentence")
    teacher.wait_for_load_state()
    keys.press("n")
    expect(teacher.locator(".rendering .count")).to_have_text("×2")
    teacher.wait_for_load_state()
    keys.type("jr")
    expect(teacher.locator(".rendering .tag.good", has_text="Accepted as a reference")).to_be_visible()


def test_typing_survives_a_closed_tab_and_an_expired_log_in(person):
    teacher, code = new_course(person, "Autosave")
    set_assignment(teacher)
    page = join(person, code, "typist", **PHONE)
    context, address = page.context, page.url
    fill(page, {"Your translation": "The library"})
    page.close()
    page = context.new_page()
    page.goto(address)
    expect(page.get_by_label("Your translation")).to_have_value("The library")

    fill(page, {"Your translation": "The library opens"})
    expect(page.get_by_text("Draft saved.")).to_be_visible()
    elsewhere = log_in(person(), "typist")
    elsewhere.goto(address)
    expect(elsewhere.get_by_label("Your translation")).to_have_value("The library opens")

    context.clear_cookies(name="sessionid")
    fill(page, {"Your translation": FAULTY})
    expect(page.get_by_text("Saved on this device only")).to_be_visible()
    press(page, "Hand in")
    page.locator("[name=username]").fill("typist")
    page.locator("[name=password]").fill(PASSWORD)
    press(page, "Log in")
    expect(page.get_by_text("Not handed in", exact=True)).to_be_visible()
    expect(page.get_by_label("Your translation")).to_have_value(FAULTY)
    press(page, "Hand in")
    expect(page.get_by_text("Your receipt is")).to_be_visible()


def test_practice_gives_feedback_at_once_and_no_reference(person):
    teacher, code = new_course(person, "Practice")
    set_assignment(teacher, practice=True)
    student = join(person, code, "practiser", **PHONE)
    hand_in(student, FAULTY)
    expect(student.locator(".grade")).to_be_visible(timeout=MODELS)
    expect(student.locator("mark", has_text="three")).to_be_visible()
    assert "may borrow" not in student.content() and "clock" not in student.content()


def test_from_a_zip_of_fifty_word_files_to_a_gradebook_in_ten_steps(person):
    """A step is one press or one choice of a file, from the assignment's page on."""
    teacher, _code = new_course(person, "Fifty")
    set_assignment(teacher)
    verbs = ["borrow", "take out", "check out", "lend", "eat"]
    texts = [f"The library opens at {hour}. Students can {verb} ten books." for verb in verbs for hour in range(1, 11)]
    archive = zipped({f"00{n:02} 学生{chr(0x4E00 + 7 * n)}.docx": word(text) for n, text in enumerate(texts)})
    steps = []

    def step(name):
        steps.append(name)
        press(teacher, name)

    step("Import scripts")
    steps.append("choose the file")
    teacher.get_by_label("File").set_input_files(
        {"name": "class.zip", "mimeType": "application/zip", "buffer": archive}
    )
    step("Preview")
    expect(teacher.get_by_text("Scripts found: 50")).to_be_visible()
    step("Import")
    wait_for_marks(teacher, 50)

    step("Start marking")
    given = {}
    while len(given) < 10:
        expect(teacher.get_by_text("hidden until you give yours")).to_be_visible()
        text = " ".join(teacher.locator("[data-side=target] [data-start]").all_text_contents())
        mark = 95 - 25 * ("8" not in text) - 25 * ("eat" in text or "lend" in text)
        given[teacher.locator("h1 .hint").inner_text()] = mark
        with teacher.expect_navigation():
            teacher.keyboard.type(f"{mark}\n")
    wait_for_marks(teacher, 50)

    step("Release marks")
    step("Release")
    step("Export")
    with teacher.expect_download() as download:
        step("Gradebook (XLSX)")
    header, *rows = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes())).active.values
    marks = {row[header.index("Student number")]: row[header.index("Mark")] for row in rows}
    assert len(steps) <= 10
    assert list(marks) == [f"00{n:02}" for n in range(50)]
    assert {row[header.index("State")] for row in rows} == {"Released"}
    assert given.items() <= marks.items()
    assert marks["0007"] > marks["0042"], "a right script beats one with a wrong hour and a wrong verb"
