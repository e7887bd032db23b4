from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from grading.models import Course, SavedDraft, Script
from grading.queries.standings import standing_of
from grading.services.assignments import extend
from grading.services.marks import give_mark
from grading.services.release import release_class
from grading.services.scripts import collect_due_drafts, save_draft
from grading.templatetags.zhupi import when
from scoring.records import MAX_TEXT_CHARACTERS
from tests.grading.school import FAULTY, GOOD, work

HOUR = timedelta(hours=1)


@pytest.fixture
def send(school, visit):
    def post(text=GOOD, **more):
        page = reverse("translate", args=[school.assignment.pk])
        return visit(school.student).post(page, {"text": text, "hand_in": "", **more}, follow=True).text

    return post


def test_a_hand_in_gets_a_receipt_and_a_double_click_gets_the_same_one(send):
    first, second = send("One.\r\nTwo."), send("One.\r\nTwo.")
    script = Script.objects.get()
    assert script.text == "One.\nTwo."
    assert script.receipt in first and script.receipt in second


def test_handing_in_again_keeps_the_earlier_script_and_its_human_mark(school, send):
    send(FAULTY)
    give_mark(Script.objects.get(), school.owner, 50)
    send(GOOD)
    old, new = Script.objects.order_by("attempt")
    assert (old.current, old.human_marks.get().mark, standing_of(new).human) == (False, 50, None)


def test_a_file_is_previewed_before_it_is_handed_in_and_its_original_is_kept(school, send, visit):
    data = GOOD.encode("utf-16")
    page = send("", file=SimpleUploadedFile("mine.txt", data))
    assert GOOD in page and "Not handed in" in page
    assert not Script.objects.exists()
    send(GOOD)
    response = visit(school.owner).get(reverse("original", args=[Script.objects.get().pk]))
    assert b"".join(response.streaming_content) == data
    assert response["Content-Disposition"] == 'attachment; filename="mine.txt"'


def test_an_unreadable_file_is_named_and_the_typed_text_stays(send):
    page = send("Typed so far", file=SimpleUploadedFile("scan.png", b"\x89PNG"))
    assert "scan.png: This is a picture" in page and "Typed so far" in page


def test_a_text_over_the_limit_is_refused_whole_and_stays_in_the_box(send):
    page = send("x" * MAX_TEXT_CHARACTERS + " ending")
    assert "the limit is 50000" in page and "x ending" in page
    assert not Script.objects.exists()


def test_a_refused_hand_in_is_kept_as_a_draft_and_an_extension_opens_the_door_again(school, send):
    school.change(deadline=timezone.now() - HOUR, late_rule="refuse")
    assert "The deadline has passed" in send()
    assert SavedDraft.objects.get().text == GOOD
    extend(school.assignment, school.line(school.student), timezone.now() + HOUR)
    send()
    assert standing_of(Script.objects.get()).days_late == 0


def test_moving_the_deadline_opens_the_door_for_everyone(school, send):
    school.change(deadline=timezone.now() - HOUR, late_rule="refuse")
    send()
    school.change(deadline=timezone.now() + HOUR)
    assert "Your receipt" in send()


def test_nobody_can_hand_in_once_the_reference_is_on_show(school, send):
    school.hand_in(school.classmate)
    work()
    release_class(school.assignment, school.owner)
    assert "Marks have been released" in send()
    assert Script.objects.count() == 1


@pytest.mark.parametrize(("handed_in", "days"), [((31, 23, 59), 0), ((1, 0, 0), 1), ((1, 23, 58), 1), ((2, 0, 0), 2)])
def test_lateness_counts_calendar_days_over_a_clock_change(school, handed_in, days):
    zone = ZoneInfo("America/New_York")  # 1 November 2026 has 25 hours there.
    Course.objects.update(time_zone=zone.key)
    school.change(deadline=datetime(2026, 10, 31, 23, 59, tzinfo=zone), late_rule="penalty", late_penalty=10)
    moment = datetime(2026, 10 if handed_in[0] == 31 else 11, *handed_in, tzinfo=zone)
    school.hand_in(school.student, handed_in_at=moment)
    work()
    row = standing_of(Script.objects.get())
    assert (row.days_late, row.mark) == (days, 90 - 10 * days)


def test_a_deadline_is_set_and_shown_on_the_courses_clock(school, visit):
    Course.objects.update(time_zone="Asia/Kolkata")
    page = reverse("assignment_settings", args=[school.assignment.pk])
    values = {"title": "T", "late_rule": "accept", "late_penalty": 5, "max_attempts": 3, "published": "on"}
    response = visit(school.owner).post(page, values | {"deadline": "2030-03-01T23:59"}, follow=True)
    school.assignment.refresh_from_db()
    assert school.assignment.deadline == datetime(2030, 3, 1, 18, 29, tzinfo=UTC)
    assert 'value="2030-03-01T23:59"' in response.text
    assert "1 Mar 2030, 23:59 UTC+5:30" in visit(school.student).get(reverse("my_assignments")).text
    assert when(school.assignment.deadline, Course(time_zone="America/New_York")) == "1 Mar 2030, 13:29 UTC-5"


def test_drafts_are_collected_at_each_students_own_deadline_if_the_teacher_asks(school):
    student, classmate = school.line(school.student), school.line(school.classmate)
    for line in (student, classmate):
        save_draft(school.assignment, line, GOOD)
    school.change(deadline=timezone.now())
    collect_due_drafts()
    assert not Script.objects.exists()

    school.change(collect_drafts=True)
    extend(school.assignment, classmate, timezone.now() + HOUR)
    collect_due_drafts()
    assert list(Script.objects.values_list("student", "way")) == [(student.pk, "collected")]
    extend(school.assignment, classmate, timezone.now())
    collect_due_drafts()
    assert Script.objects.count() == 2


def test_a_draft_never_replaces_what_was_handed_in_and_is_not_collected_when_begun_late(school):
    school.hand_in(school.student)
    save_draft(school.assignment, school.line(school.student), "Half a rewrite")
    school.change(collect_drafts=True, deadline=timezone.now())
    save_draft(school.assignment, school.line(school.classmate), "The")
    collect_due_drafts()
    assert Script.objects.get().text == GOOD


def test_practice_gives_feedback_at_once_without_the_reference_for_limited_attempts(school, send, visit):
    school.change(practice=True, max_attempts=2)
    assert "Marking…" in send(FAULTY)
    assert "still being marked" in send(GOOD)
    work()
    page = visit(school.student).get(reverse("result", args=[Script.objects.get().pk])).text
    assert "<b>70</b>" in page and "Check this word" in page and "unbars" not in page
    send(GOOD)
    work()
    assert "used all your attempts" in send("A third try.")
    assert [script.final_marks.get().mark for script in Script.objects.order_by("attempt")] == [70, 90]


def test_a_student_asks_for_a_second_look_and_reads_the_answer(school, visit):
    script = school.hand_in(school.student, FAULTY)
    work()
    release_class(school.assignment, school.owner)
    for _ in range(2):
        visit(school.student).post(reverse("second_look", args=[script.pk]), {"message": "<b>Why?</b>"})
    assert script.second_looks.count() == 1
    teacher = visit(school.owner)
    assert script.get_absolute_url() in teacher.get(f"{school.assignment.get_absolute_url()}?show=asked").text
    assert "&lt;b&gt;Why?" in teacher.get(script.get_absolute_url()).text
    teacher.post(reverse("answer_second_look", args=[script.pk]), {"message": "A bookshop sells."})
    assert "A bookshop sells." in visit(school.student).get(reverse("result", args=[script.pk])).text
