import csv
import io
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from grading.files import limits
from grading.imports import scripts, staging
from grading.models import Import, Script, Student, Upload
from grading.services.marks import give_mark
from tests.files.samples import pdf, word, word_xml, workbook, zipped
from tests.files.site import confirm, preview, with_columns
from tests.grading.school import FAULTY, GOOD, set_work


@pytest.fixture
def upload(school, visit):
    def send(name, data, assignment=school.assignment):
        data = zipped(data) if isinstance(data, dict) else data
        return preview(visit(school.owner), "import_scripts", assignment, name, data)

    return send


def texts():
    return dict(Script.objects.filter(current=True).values_list("student__name", "text"))


def stored(settings):
    return [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_a_zip_is_previewed_then_imported_with_each_original(
    school, upload, settings, django_capture_on_commit_callbacks, monkeypatch
):
    monkeypatch.setattr("grading.jobs.queueing.wake", lambda job: None)
    files = {
        "Owner/Student.docx": word(GOOD),
        "Owner/Classmate.pdf": pdf([FAULTY]),
        "Owner/2021007张三.txt": "图书馆八点开门。".encode("gbk"),
    }
    shown = upload("class.zip", files)
    assert "Matched to the roster: 2" in shown.text and "图书馆八点开门。" in shown.text
    assert not Script.objects.exists()

    with django_capture_on_commit_callbacks(execute=True):
        assert "Scripts imported: 3" in confirm(shown, add_strangers="on").text
    assert texts() == {"Student": GOOD, "Classmate": FAULTY, "张三": "图书馆八点开门。"}
    assert school.course.students.get(name="张三").number == "2021007"
    assert {f"Owner/{each.original.name}": each.original.file.read() for each in Script.objects.all()} == files
    assert len(stored(settings)) == 3
    assert school.assignment.jobs.count() == 3


def test_a_tracked_insertion_is_in_the_preview_and_in_the_script(upload):
    runs = "<w:r><w:t>The plan was </w:t></w:r><w:ins><w:r><w:t>not </w:t></w:r></w:ins><w:r><w:t>approved.</w:t></w:r>"
    shown = upload("Student.docx", word_xml(f"<w:p>{runs}</w:p>"))
    assert "The plan was not approved." in shown.text
    confirm(shown)
    assert texts() == {"Student": "The plan was not approved."}


@pytest.mark.parametrize(
    ("other", "cause", "answers", "imported"),
    [
        ({"Z.docx": b"junk"}, "Z.docx: The file is damaged", {"leave_out_unreadable": "on"}, {"Student"}),
        ({"Zed.txt": FAULTY}, "Zed.txt: choose its student", {"to-1": "new"}, {"Student", "Zed"}),
        ({"Student_v2.txt": FAULTY}, "for the same student", {"to-1": "leave-out"}, {"Student"}),
        ({"Student and Classmate.txt": FAULTY}, "choose its student", {"to-0": "leave-out"}, {"Student"}),
    ],
)
def test_nothing_is_imported_until_every_file_is_settled(upload, other, cause, answers, imported):
    shown = upload("class.zip", {"Student.txt": GOOD} | other)
    assert cause in confirm(shown).text
    assert not (Script.objects.exists() or Upload.objects.exists())
    confirm(shown, **answers)
    assert set(texts()) == imported


def test_a_doubtful_file_does_not_become_a_new_student_with_the_strangers(school, upload):
    school.course.students.create(name="张三")
    shown = upload("class.zip", {"张三丰.txt": GOOD})
    assert "This could be: 张三" in shown.text
    assert "choose its student" in confirm(shown, add_strangers="on").text


def test_the_teacher_can_choose_any_student_of_the_course_and_no_other(school, upload):
    shown = upload("class.zip", {"Student.txt": GOOD})
    confirm(shown, **{"to-0": Student.objects.get(user=school.outsider).pk})
    assert texts() == {}
    confirm(shown, **{"to-0": school.line(school.classmate).pk})
    assert texts() == {"Classmate": GOOD}


def test_a_crash_midway_leaves_no_script_student_or_file(school, upload, settings, monkeypatch):
    shown = upload("class.zip", {"Ann.txt": GOOD, "Bo.txt": FAULTY})
    add = scripts.add_script
    monkeypatch.setattr(
        scripts, "add_script", lambda *given, **options: add(*given, **options) if given[2] == GOOD else 1 / 0
    )
    with pytest.raises(ZeroDivisionError):
        confirm(shown, add_strangers="on")
    assert (texts(), school.course.students.count(), len(stored(settings))) == ({}, 2, 1)
    monkeypatch.setattr(scripts, "add_script", add)
    confirm(shown, add_strangers="on")
    assert len(texts()) == 2


def test_importing_again_changes_only_what_differs_and_warns_of_marked_work(school, upload):
    shown = upload("class.zip", {"Student.txt": GOOD, "Classmate.txt": GOOD})
    confirm(shown)
    assert "no longer waiting" in confirm(shown).text
    give_mark(Script.objects.get(student__name="Student"), school.owner, 80)
    shown = upload("class.zip", {"Student.txt": FAULTY, "Classmate.txt": GOOD})
    assert "a script that has been marked" in shown.text and "No change" in shown.text
    confirm(shown)
    assert (Script.objects.count(), Upload.objects.count()) == (3, 3)
    assert Script.objects.get(current=False).human_marks.get().mark == 80


def test_moodles_empty_text_box_gives_way_to_the_file(upload):
    files = {
        "Student_71_assignsubmission_file/essay.docx": word(GOOD),
        "Student_71_assignsubmission_onlinetext/onlinetext.html": "<html><body></body></html>",
        "Classmate_72_assignsubmission_onlinetext/onlinetext.html": f"<p>{FAULTY}</p>",
    }
    assert "Scripts imported: 2. Left out: 1." in confirm(upload("moodle.zip", files)).text
    assert texts() == {"Student": GOOD, "Classmate": FAULTY}


def test_moodles_blind_participants_stay_apart(upload):
    files = {f"Participant_{n}_assignsubmission_file_a.txt": f"Text {n}" for n in (71, 72)}
    confirm(upload("moodle.zip", files), add_strangers="on")
    assert texts() == {"Participant 71": "Text 71", "Participant 72": "Text 72"}


def test_a_canvas_id_is_remembered_and_moves_when_the_teacher_corrects_it(school, upload):
    student, classmate = school.line(school.student), school.line(school.classmate)
    files = {"zhangsan_LATE_11_905_essay.txt": GOOD}
    confirm(upload("canvas.zip", files), **{"to-0": student.pk})
    confirm(upload("canvas.zip", files), **{"to-0": classmate.pk})
    later = set_work(school.course)
    confirm(upload("canvas.zip", files, later))
    assert later.scripts.get().student == classmate
    assert school.line(school.student).lms_ids == {}


def test_a_sheet_of_scripts_is_kept_for_teachers_and_never_reaches_a_student(school, upload, visit):
    data = workbook(Sheet=[["Matrikel", "Übersetzung"], ["001", GOOD], [2, FAULTY]])
    shown = upload("class.xlsx", data)
    assert "No column is headed" in shown.text
    confirm(with_columns(shown, number="Matrikel", text="Übersetzung"))
    assert texts() == {"Student": GOOD, "Classmate": FAULTY}
    assert not Script.objects.exclude(original=None).exists()
    address = f"{shown.wsgi_request.path}?original={school.line(school.student).imports.get().pk}"
    assert visit(school.owner).get(address).getvalue() == data
    assert visit(school.student).get(address).status_code == 404


def test_an_upload_cannot_be_reached_through_another_course(school, upload, visit):
    stream = io.StringIO()
    csv.writer(stream).writerows([["id", "text"], ["001", GOOD]])
    shown = upload("class.csv", stream.getvalue())
    own = reverse("import_scripts", args=[set_work(school.colleague.courses.get()).pk])
    pk = Import.objects.get().pk
    assert GOOD not in visit(school.colleague).get(own, {"upload": pk}, follow=True).text
    visit(school.owner)
    confirm(shown)
    assert visit(school.colleague).get(own, {"original": pk}).status_code == 404


def test_under_anonymous_marking_the_preview_shows_no_text(school, upload):
    school.change(anonymous=True)
    assert GOOD not in upload("class.zip", {"Student.txt": GOOD}).text


def test_names_and_texts_stay_text(upload):
    shown = upload("class.zip", {"<img src=x>.txt": "<img src=y>" * 20})
    assert "&lt;img" in shown.text and "<img" not in shown.text


def test_a_zip_past_a_limit_is_refused_and_not_kept(upload, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARCHIVE_UNPACKED_BYTES", limits.MEGABYTE)
    assert "unpacks to more than the limit of 1 MB" in upload("class.zip", {"a.txt": "a" * 2**21}).text
    assert not Import.objects.exists()


def test_an_upload_that_was_never_confirmed_goes_after_a_day(upload, settings, django_capture_on_commit_callbacks):
    upload("old.zip", {"Student.txt": GOOD})
    Import.objects.update(created_at=timezone.now() - timedelta(hours=25))
    upload("new.zip", {"Student.txt": GOOD})
    with django_capture_on_commit_callbacks(execute=True):
        staging.discard_abandoned()
    assert (Import.objects.get().name, len(stored(settings))) == ("new.zip", 1)
