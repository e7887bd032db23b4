"""Handing in."""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from grading import deadlines
from grading.errors import RefusedError
from grading.jobs.queueing import cancel
from grading.models import Assignment, Extension, Job, Reading, SavedDraft, Script, SecondLook, Student, Upload
from grading.services.scoring import request_analysis
from scoring.records import MAX_TEXT_CHARACTERS


def clean_text(text: str) -> str:
    """Browsers send CRLF and count it as one character, so offsets need one kind of line end."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").strip()
    if len(text) > MAX_TEXT_CHARACTERS:
        raise RefusedError(
            _("The text has %(count)d characters, and the limit is %(limit)d.")
            % {"count": len(text), "limit": MAX_TEXT_CHARACTERS}
        )
    return text


@transaction.atomic
def add_script(
    assignment: Assignment,
    student: Student,
    text: str,
    *,
    original: Upload | None = None,
    way: str = Script.Way.IMPORTED,
    handed_in_at: datetime | None = None,
) -> Script:
    """Store a script whatever the deadline, and queue it. The same text again is the same script."""
    text = clean_text(text)
    lock_student(student)
    set_photos_aside(assignment, student)
    previous = assignment.scripts.filter(student=student, current=True).first()
    if previous and previous.text == text:
        return previous
    if previous:
        Script.objects.filter(pk=previous.pk).update(current=False)
        for job in previous.jobs.filter(state__in=Job.OPEN):
            cancel(job)
    script = Script.objects.create(
        assignment=assignment,
        student=student,
        attempt=previous.attempt + 1 if previous else 1,
        text=text,
        original=original,
        way=way,
        handed_in_at=handed_in_at or timezone.now(),
    )
    request_analysis(script)
    return script


@transaction.atomic
def hand_in(assignment: Assignment, student: Student, text: str) -> Script:
    text = clean_text(text)
    if not text:
        raise RefusedError(_("There is nothing to hand in yet."))
    lock_student(student)
    # A double click must give the receipt again, even if the first click used the last attempt.
    script = assignment.scripts.filter(student=student, current=True, text=text).first()
    draft = assignment.saved_drafts.filter(student=student).first()
    if script is None or waiting_photos(assignment, student).exists():
        if reason := deadlines.why_closed(assignment, student):
            raise RefusedError(reason)
        original = draft.original if draft else None
        script = add_script(assignment, student, text, original=original, way=Script.Way.HANDED_IN)
    if draft:
        draft.delete()
    return script


def waiting_photos(assignment: Assignment, student: Student) -> QuerySet[Reading]:
    return assignment.readings.filter(student=student, state=Reading.State.WAITING)


def set_photos_aside(assignment: Assignment, student: Student) -> None:
    """The last hand-in counts, so photos whose text nobody has confirmed give way to it. They are kept."""
    waiting_photos(assignment, student).update(state=Reading.State.SET_ASIDE)


def save_draft(assignment: Assignment, student: Student, text: str, original: Upload | None = None) -> SavedDraft:
    values = {"text": clean_text(text)} | ({"original": original} if original else {})
    return SavedDraft.objects.update_or_create(assignment=assignment, student=student, defaults=values)[0]


def collect_due_drafts() -> None:
    """Where the teacher asked for it, hand in the drafts of students whose deadline came first."""
    now = timezone.now()
    theirs = {"assignment": OuterRef("assignment"), "student": OuterRef("student")}
    extensions = Extension.objects.filter(**theirs)
    due = (
        SavedDraft.objects.filter(assignment__collect_drafts=True, assignment__deadline__lt=now)
        .filter(
            Q(saved_at__lte=F("assignment__deadline")) | Exists(extensions.filter(deadline__gte=OuterRef("saved_at")))
        )
        .exclude(Exists(extensions.filter(deadline__gte=now)))
        .exclude(Exists(Script.objects.filter(**theirs)))
        .exclude(Exists(Reading.objects.filter(**theirs, state=Reading.State.WAITING)))
        .exclude(text="")
    )
    for draft in due.select_related("assignment", "student"):
        with transaction.atomic():
            lock_student(draft.student)
            if due.filter(pk=draft.pk).delete()[0]:
                add_script(
                    draft.assignment,
                    draft.student,
                    draft.text,
                    original=draft.original,
                    way=Script.Way.COLLECTED,
                    handed_in_at=draft.saved_at,
                )


@transaction.atomic
def ask_for_second_look(script: Script, message: str) -> None:
    lock_student(script.student)
    if not script.final_marks.exists():
        raise RefusedError(_("This script has no mark yet."))
    if script.second_looks.filter(answered_at=None).exists():
        raise RefusedError(_("Your teacher has not answered your last request yet."))
    SecondLook.objects.create(script=script, message=message)


def answer_second_look(script: Script, reply: str) -> None:
    asked = SecondLook.objects.filter(script__assignment=script.assignment, script__student=script.student)
    asked.filter(answered_at=None).update(reply=reply, answered_at=timezone.now())


def lock_student(student: Student) -> None:
    Student.objects.select_for_update(no_key=True).get(pk=student.pk)
