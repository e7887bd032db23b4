"""Photos from upload to script, with a stand-in for the reader."""

import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone
from PIL import ExifTags, Image
from PIL.PngImagePlugin import PngInfo

from grading import backups, storage
from grading.errors import RefusedError
from grading.files.errors import FileError
from grading.files.photos.records import Line, Page, Word, check_language
from grading.jobs import running
from grading.models import Assignment, FinalMark, Job, Reading, Script, Upload
from grading.queries.personal import Person, archive
from grading.queries.standings import standing_of
from grading.services import readings
from grading.services.assignments import delete_assignment
from grading.services.courses import remove_student
from grading.services.erasure import erase
from grading.services.release import release_class, release_script
from grading.services.scripts import collect_due_drafts, save_draft
from grading.tasks import reading as task
from tests.files.samples import pdf, zipped
from tests.files.site import confirm as confirm_import
from tests.files.site import preview
from tests.grading.school import FAULTY, GOOD, work
from tests.photos.camera import saved

MISREAD = GOOD.replace("library", "1ibrary")
HOUR = timedelta(hours=1)


def photo(text=MISREAD):
    """A picture that carries what the stand-in will read from it, and the name of its camera."""
    info, exif = PngInfo(), Image.Exif()
    info.add_text("says", text)
    exif[ExifTags.Base.Make] = "Phonemaker"
    return saved(Image.new("RGB", (60, 40), "white"), "PNG", pnginfo=info, exif=exif)


@pytest.fixture(autouse=True)
def reader(monkeypatch):
    def read_page(data, index, lang):
        check_language(lang)
        text = "A scanned page." if data.startswith(b"%PDF") else Image.open(io.BytesIO(data)).info["says"]
        if text == "CRASH":
            raise RuntimeError("the reader broke")
        words = tuple(Word(" " * bool(i) + word, 1, "1" in word) for i, word in enumerate(text.split()))
        return Page((Line(words, ((0, 0), (90, 0), (90, 9), (0, 9))),) if words else (), turns=1)

    monkeypatch.setattr(task, "read_page", read_page)
    monkeypatch.setattr(running, "RETRY_SECONDS", (0, 0))


@pytest.fixture
def send(school, visit):
    def post(*photos):
        files = [SimpleUploadedFile(f"{n}.png", data) for n, data in enumerate(photos or [photo()])]
        page = reverse("hand_in_photos", args=[school.assignment.pk])
        return visit(school.student).post(page, {"photos": files}, follow=True, headers={"referer": page}).text

    return post


@pytest.fixture
def check(school, visit):
    """Opens the last photos as this user or, given a text, confirms it."""

    def go(user, text=None, seen=None):
        reading = Reading.objects.last()
        page = reverse("reading" if user.can_teach else "my_reading", args=[reading.pk])
        if text is None:
            return visit(user).get(page).text
        seen = readings.stamp(reading) if seen is None else seen
        return visit(user).post(page, {"text": text, "seen": seen}, follow=True).text

    return go


def deadline_passes(school, **more):
    school.change(deadline=timezone.now(), **more)


def test_nothing_is_marked_until_a_person_confirms_and_the_receipt_stays_the_same(school, send, check):
    first, second = send(), send()
    reading = Reading.objects.get()
    assert reading.receipt in first and reading.receipt in second and "Reading the photos" in first
    work()
    assert '<mark class="doubt">1ibrary</mark>' in check(school.student) and not Script.objects.exists()
    assert reading.receipt in check(school.student, GOOD)
    check(school.student, GOOD, seen="")
    work()
    script = Script.objects.get()
    assert (script.text, script.handed_in_at, standing_of(script).mark) == (GOOD, reading.uploaded_at, 90)
    assert "<del>1ibrary</del><ins>library</ins>" in check(school.owner)
    assert not standing_of(script).held


def test_pages_are_read_in_order_and_one_without_text_is_pointed_out(school, send, check):
    send(photo("One."), photo(""), pdf(None, None))
    work()
    assert Reading.objects.get().text == "One.\nA scanned page.\nA scanned page."
    assert "No text was found on page 2" in check(school.student)


@pytest.mark.parametrize(("text", "held"), [(MISREAD, False), (GOOD, True)])
def test_confirming_after_the_deadline_is_not_late_but_a_change_waits_for_the_teacher(school, send, check, text, held):
    send()
    work()
    deadline_passes(school, late_rule="refuse")
    check(school.student, text)
    school.hand_in(school.classmate)
    work()
    script = Script.objects.get(reading__isnull=False)
    release_class(school.assignment, school.owner)
    assert (standing_of(script).days_late, script.final_marks.exists()) == (0, not held)


def test_the_teacher_is_shown_a_late_change_and_can_let_it_through(school, send, check, visit):
    send()
    work()
    deadline_passes(school)
    check(school.student, GOOD)
    script = Script.objects.get()
    assert (
        "changed the text of their photos after the deadline" in visit(school.owner).get(script.get_absolute_url()).text
    )
    visit(school.owner).post(reverse("confirm_look", args=[script.pk]))
    assert not standing_of(script).held


def test_a_student_confirms_once_and_after_the_deadline_cannot_replace_their_photos(school, send, check, visit):
    send()
    deadline_passes(school)
    assert "The deadline has passed" in send(photo(GOOD))
    visit(school.student).post(reverse("translate", args=[school.assignment.pk]), {"text": GOOD, "hand_in": ""})
    assert (Reading.objects.get().state, Script.objects.count()) == ("waiting", 0)
    check(school.student, FAULTY)
    check(school.student, GOOD)
    assert Script.objects.get().text == FAULTY


def test_unconfirmed_photos_are_neither_missing_nor_released_and_the_teacher_can_confirm(school, send, check, visit):
    send()
    school.hand_in(school.classmate)
    work()
    pk, client = school.assignment.pk, visit(school.owner)
    assert "2 of 2 handed in" in client.get(reverse("course", args=[school.course.pk])).text
    for page in ("assignment", "gradebook_csv"):
        shown = client.get(reverse(page, args=[pk])).getvalue().decode()
        assert "Photos to check" in shown and "Not handed in" not in shown
    assert "Kept back until the text of their photos" in client.get(reverse("release", args=[pk])).text
    assert "kept back: 1" in client.post(reverse("release", args=[pk]), follow=True).text
    assert "Your teacher will check" in check(school.student, GOOD)  # The reference is out by now.
    assert not Script.objects.filter(reading__isnull=False).exists()
    check(school.owner, GOOD)
    work()
    release_class(school.assignment, school.owner)
    assert FinalMark.objects.get(script__student__user=school.student).mark == 90


def test_an_earlier_script_is_not_released_while_later_photos_wait(school, send):
    earlier = school.hand_in(school.student, FAULTY)
    send()
    work()
    for release, what in ((release_class, school.assignment), (release_script, earlier)):
        with pytest.raises(RefusedError):
            release(what, school.owner)


def test_a_draft_is_not_collected_over_photos(school, send):
    save_draft(school.assignment, school.line(school.student), "A beginning")
    send()
    deadline_passes(school, collect_drafts=True)
    collect_due_drafts()
    assert (Reading.objects.get().state, Script.objects.count()) == ("waiting", 0)


def test_a_later_hand_in_takes_the_place_of_photos_which_are_kept(school, send, check, visit):
    school.hand_in(school.student, GOOD)
    send(photo("First."))
    send(photo("Second."))
    visit(school.student).post(reverse("translate", args=[school.assignment.pk]), {"text": GOOD, "hand_in": ""})
    assert "set aside" in check(school.student, FAULTY)
    assert [each.state for each in Reading.objects.all()] == ["set_aside"] * 2
    assert (Script.objects.get().text, Upload.objects.count()) == (GOOD, 2)


def test_photos_set_aside_by_mistake_can_still_be_confirmed_by_the_teacher(school, send, check, visit):
    send()
    visit(school.owner).post(reverse("set_aside", args=[Reading.objects.get().pk]))
    assert "Not handed in" in visit(school.student).get(reverse("my_assignments")).text
    check(school.owner, GOOD)
    assert Script.objects.get().text == GOOD


def test_a_teacher_mends_a_missed_misreading_but_never_overwrites_unawares(school, send, check):
    send()
    work()
    check(school.student, MISREAD)
    page = check(school.owner, GOOD, seen="")
    assert "Someone else has just confirmed" in page and GOOD in page and Script.objects.count() == 1
    check(school.owner, GOOD)
    old, new = Script.objects.order_by("pk")
    assert (old.text, new.text, new.current, new.handed_in_at) == (MISREAD, GOOD, True, old.handed_in_at)


@pytest.mark.parametrize(
    ("says", "lang", "cause"),
    [("", "en", "No text was found"), ("CRASH", "en", "the reader broke"), (GOOD, "fr", "not in French")],
)
def test_when_reading_fails_the_photo_is_kept_and_the_text_can_be_typed(school, send, check, visit, says, lang, cause):
    school.change(target_lang=lang)
    send(photo(says))
    work()
    assert cause in check(school.student) and "no text to confirm" in check(school.student, " ")
    assert visit(school.student).get(reverse("my_reading_page", args=[Reading.objects.get().pk, 1])).status_code == 200
    check(school.student, GOOD)
    assert Script.objects.get().text == GOOD


def test_a_teacher_can_have_photos_read_again_once_the_reader_is_installed(school, send, visit, monkeypatch):
    def missing(*arguments):
        raise FileError("Not installed.")

    send()
    with monkeypatch.context() as patch:
        patch.setattr(task, "read_page", missing)
        work()
    visit(school.owner).post(reverse("read_again", args=[Reading.objects.get(problem="Not installed.").pk]))
    work()
    assert Reading.objects.values_list("text", "problem").get() == (MISREAD, "")


def test_a_job_that_runs_late_or_twice_changes_no_confirmed_text(school, send, check):
    send()
    check(school.student, GOOD)
    work()
    read_at = Reading.objects.get().read_at
    Job.objects.filter(kind=readings.READ).update(state="queued")
    work()
    assert Reading.objects.values_list("text", "confirmed_text", "read_at").get() == (MISREAD, GOOD, read_at)
    assert Script.objects.get().text == GOOD


def test_one_bad_file_stops_the_hand_in_and_is_named(school, send):
    assert "1.png: The picture is damaged" in send(photo(), photo()[:-40])
    assert "limit of 20 photographed" in send(pdf(*[None] * 20), photo())
    assert not Upload.objects.exists()


def test_there_is_a_limit_to_how_often_photos_are_sent(send, monkeypatch):
    monkeypatch.setattr(readings, "MAX_HAND_INS", 1)
    send()
    assert "which is the limit" in send(photo(GOOD)) and Reading.objects.get().state == "waiting"


def test_a_page_is_served_upright_and_without_metadata(school, send, visit):
    send()
    work()
    data = visit(school.owner).get(reverse("reading_page", args=[Reading.objects.get().pk, 1])).content
    assert Image.open(io.BytesIO(data)).size == (40, 60) and b"Phonemaker" not in data


def test_anonymous_marking_hides_whose_photos_they_are(school, send, check, visit):
    school.change(anonymous=True)
    school.course.students.filter(user=school.student).update(name="Li Na")
    send()
    for page in (check(school.owner), visit(school.owner).get(school.assignment.get_absolute_url()).text):
        assert Reading.objects.get().receipt in page and "Li Na" not in page


def test_photos_keep_their_student_and_assignment_from_deletion(school, send):
    send()
    for delete, what in ((remove_student, school.line(school.student)), (delete_assignment, school.assignment)):
        with pytest.raises(RefusedError):
            delete(what)


def test_export_and_erasure_cover_the_photos(school, send, django_capture_on_commit_callbacks):
    send()
    work()
    person = Person.of_account(school.student)
    with zipfile.ZipFile(io.BytesIO(archive(person, unreleased=False))) as exported:
        [photos] = json.loads(exported.read("data.json"))["courses"][0]["photos"]
        picture = exported.read(photos["pages"][0])
    assert photos["text"] == MISREAD and picture.startswith(b"\xff\xd8") and b"Phonemaker" not in picture
    with django_capture_on_commit_callbacks() as callbacks:
        erase(person, school.admin)
    callbacks[0]()
    assert (Reading.objects.count(), list(storage.names_in())) == (0, [])


@pytest.mark.django_db(transaction=True)
def test_a_backup_restores_the_photos_and_their_script(school, send, check, tmp_path, monkeypatch):
    monkeypatch.setattr("grading.jobs.queueing.wake", lambda job: None)
    send()
    check(school.student, GOOD)
    backups.back_up(tmp_path / "site.zip")
    Upload.objects.get().file.delete(save=False)
    call_command("flush", interactive=False)
    backups.restore(tmp_path / "site.zip")
    assert Script.objects.get().reading.pages.get().upload.read() == photo()


def test_an_import_makes_one_script_of_a_students_photos_for_the_teacher_to_confirm(school, visit, check):
    pages = {"Student/p10.png": photo("Three."), "Student/p2.png": photo("Two."), "Student/p1.png": photo("One.")}
    data = zipped(pages | {"Classmate/scan.pdf": pdf(None)})
    for _twice in range(2):
        confirm_import(preview(visit(school.owner), "import_scripts", school.assignment, "class.zip", data))
    work()
    assert [each.text for each in Reading.objects.all()] == ["A scanned page.", "One.\nTwo.\nThree."]
    assert "Your teacher will check" in check(school.student, GOOD) and not Script.objects.exists()
    check(school.owner, GOOD)
    assert Script.objects.values_list("student__user", "way").get() == (school.student.pk, "imported")


def test_an_import_adds_a_photographed_stranger_once_and_refuses_photos_beside_a_document(school, visit):
    def run(files):
        shown = preview(visit(school.owner), "import_scripts", school.assignment, "class.zip", zipped(files))
        return confirm_import(shown, add_strangers="on").text

    assert "for the same student" in run({"Student.png": photo(), "Student.txt": GOOD, "Classmate.txt": GOOD})
    run({"2021007 Li Na/a.png": photo("One."), "2021007 Li Na/b.png": photo("Two."), "Classmate/mine.txt": GOOD})
    reading = Reading.objects.get()
    assert (reading.student.number, reading.pages.count(), school.course.students.count()) == ("2021007", 2, 3)


@pytest.mark.parametrize("editing", [False, True])
def test_a_confirmed_source_fills_in_the_form_that_the_teacher_came_from(school, visit, editing):
    client, query = visit(school.owner), f"?assignment={school.assignment.pk}" if editing else ""
    values = {"lang": "ml", "photos": SimpleUploadedFile("board.png", photo("Misread"))}
    page = client.post(reverse("source_photo", args=[school.course.pk]) + query, values).url
    work()
    filled = client.post(page, {"text": "പുകവലി പാടില്ല"}, follow=True)
    form = filled.context["form" if editing else "source"]
    assert (form["text"].value(), form["source_lang"].value()) == ("പുകവലി പാടില്ല", "ml")
    assert Assignment.objects.get().source_lang == "zh"
    other = reverse("new_assignment", args=[school.colleague.courses.get().pk])
    assert visit(school.colleague).get(other, {"reading": Reading.objects.get().pk}).status_code == 404


def test_a_sources_photos_go_after_a_week_and_a_scripts_stay(school, send):
    send()
    readings.read_source(school.course, "zh", [readings.SentPhoto("board.png", photo(), 1)])
    Reading.objects.update(uploaded_at=timezone.now() - readings.KEEP_SOURCES - HOUR)
    readings.discard_old_sources()
    assert Reading.objects.get().student and Upload.objects.get().name == "0.png"
