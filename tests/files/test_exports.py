import csv
import io
import zipfile
from datetime import timedelta

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from grading.models import HumanMark, Script, Sighting, Student
from grading.services.assignments import extend
from grading.services.marks import give_mark, set_comment
from grading.services.release import release_class
from tests.files.samples import zipped
from tests.files.site import confirm, preview
from tests.grading.school import FAULTY, GOOD, work

WORKSHEET = """\
Identifier,Full name,Grade,Maximum Grade,Feedback comments
Participant 71,,,20.00,
Participant 72,Classmate,,20.00,Old
"""


@pytest.fixture
def get(school, visit):
    return lambda page, owner=school.assignment, **query: visit(school.owner).get(reverse(page, args=[owner.pk]), query)


@pytest.fixture
def script(school):
    """The student's, with 75 from the teacher. The classmate has 95 from the machine, once calibrated."""
    script = school.hand_in(school.student, FAULTY)
    school.hand_in(school.classmate)
    give_mark(script, school.owner, 75, comment="=很好")
    work()
    return script


def rows(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_the_gradebook_opens_rightly_in_excel(school, script, get):
    school.course.students.create(name="王䶮", number="202301010101010101")
    release_class(school.assignment, school.owner)
    sheet = openpyxl.load_workbook(io.BytesIO(get("gradebook_xlsx").content)).active
    assert [(row[0], row[1], row[3], row[5], row[-1]) for row in sheet.iter_rows(min_row=2, values_only=True)] == [
        ("001", "Student", 75, "Released", "=很好"),
        ("002", "Classmate", 95, "Released", None),
        ("202301010101010101", "王䶮", None, "Not handed in", None),
    ]
    assert "f" not in {cell.data_type for row in sheet for cell in row}
    response = get("gradebook_csv")
    assert response.content.startswith(b"\xef\xbb\xbf")
    assert [rows(response)[0][key] for key in ("Student number", "Mark", "Comment")] == ["001\t", "75", "'=很好"]


def test_exports_give_what_was_released_not_what_is_waiting(school, script, get):
    release_class(school.assignment, school.owner)
    give_mark(script, school.owner, 33.5, comment="Unreleased")
    row = rows(get("gradebook_csv"))[0]
    assert (row["Mark"], row["Manual mark"], row["State"], row["Comment"]) == (
        "75",
        "33.5",
        "Changed since release",
        "Unreleased",
    )
    assert [row["The library / 100"] for row in rows(get("course_gradebook_csv", school.course))] == ["75", "95"]
    printed = get("print_script", script).text
    assert "<b>75</b>" in printed and "Unreleased" not in printed


def test_a_gradebook_hides_what_is_to_be_marked_blind_and_records_the_rest_as_seen(script, get):
    hidden = rows(get("gradebook_csv"))[1]
    assert (hidden["Mark"], hidden["Machine mark"], hidden["State"]) == ("", "", "Hidden until you have marked it")
    assert list(Sighting.objects.values_list("script", flat=True)) == [script.pk]


def test_an_anonymous_gradebook_names_nobody(school, script, get):
    school.change(anonymous=True)
    text = get("gradebook_csv").text
    assert script.receipt in text and "Classmate" not in text and "001" not in text


@pytest.mark.parametrize("language", ["en", "zh-hans"])
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_gradebook_can_be_imported_again_unchanged(school, script, visit, suffix, language):
    client = visit(school.owner)
    data = client.get(
        reverse(f"gradebook_{suffix}", args=[school.assignment.pk]), headers={"Accept-Language": language}
    )
    shown = preview(client, "import_marks", school.assignment, f"book.{suffix}", data.content)
    assert "Marks imported: 0" in confirm(shown).text
    assert HumanMark.objects.count() == 1


def test_a_moodle_worksheet_is_joined_to_the_zip_on_the_participant_id(school, visit):
    client = visit(school.owner)
    files = {"Student_71_assignsubmission_file/a.txt": FAULTY, "Classmate_72_assignsubmission_file/a.txt": GOOD}
    confirm(preview(client, "import_scripts", school.assignment, "moodle.zip", zipped(files)))
    work()
    shown = preview(client, "fill_platform", school.assignment, "Grades.csv", WORKSHEET)
    assert "No marks have been released" in shown.text
    set_comment(Script.objects.get(text=FAULTY), "123")
    release_class(school.assignment, school.owner)
    filled = rows(confirm(shown))
    assert [(row["Grade"], row["Feedback comments"]) for row in filled] == [("14", "123"), ("18", "Old")]


def test_a_canvas_gradebook_names_the_rows_that_it_leaves(school, script, visit):
    release_class(school.assignment, school.owner)
    sheet = "Student,ID,SIS User ID,The library (9)\n    Points Possible,,,10\nStudent,11,001,\nNobody,13,009,4\n"
    shown = preview(visit(school.owner), "fill_platform", school.assignment, "Grades.csv", sheet)
    assert "Row 4 (009 Nobody)" in shown.text and "002 Classmate has a mark" in shown.text
    assert [row["The library (9)"] for row in rows(confirm(shown))] == ["10", "7.5", "4"]


def test_marked_scripts_are_one_safe_file_each_and_one_for_the_class(school, script, get):
    Student.objects.update(name="../<b>", number="")
    assert get("marked_scripts").status_code == get("print_script", script).status_code == 302
    release_class(school.assignment, school.owner)
    with zipfile.ZipFile(io.BytesIO(get("marked_scripts").content)) as archive:
        pages = {name: archive.read(name).decode() for name in archive.namelist()}
    assert list(pages) == ["Whole class.html", "Scripts/b.html", "Scripts/b (2).html"]
    whole, first, second = pages.values()
    assert whole.count("<article") == 2
    assert "bookshop</mark>" in first + second and ("bookshop" in first) != ("bookshop" in second)
    assert "../&lt;b&gt;" in first and "<link" not in first and "<script" not in first


def test_a_printed_script_has_the_reference_only_once_every_extension_has_closed(school, script, get):
    release_class(school.assignment, school.owner)
    assert "unbars" in get("print_script", script).text
    extend(school.assignment, school.line(school.classmate), timezone.now() + timedelta(days=1))
    assert "unbars" not in get("print_script", script, download="").text


def test_no_export_or_preview_takes_more_queries_for_a_larger_class(school, visit):
    client = visit(school.owner)

    def counts(size):
        scripts = school.fill(size)
        for script in scripts:
            give_mark(script, school.owner, 50)
        work()
        release_class(school.assignment, school.owner)
        numbers = [script.student.number for script in scripts]
        sheet = "student number,grade,maximum grade\n" + "".join(f"{number},60,100\n" for number in numbers)
        uploads = [
            ("import_scripts", school.assignment, "a.zip", zipped({f"{number}.txt": GOOD for number in numbers})),
            ("import_marks", school.assignment, "a.csv", sheet),
            ("fill_platform", school.assignment, "a.csv", sheet),
            ("import_roster", school.course, "a.csv", sheet),
        ]
        pages = [preview(client, *each).wsgi_request.get_full_path() for each in uploads]
        pages += [reverse(name, args=[school.assignment.pk]) for name in ("export", "gradebook_csv", "marked_scripts")]
        found = []
        for page in [*pages, reverse("course_gradebook_xlsx", args=[school.course.pk])]:
            client.get(page)  # The first visit records what the teacher has seen.
            with CaptureQueriesContext(connection) as queries:
                assert b"Nothing has been changed" not in client.get(page).content
            found.append(len(queries))
        return found

    assert counts(2) == counts(9)
