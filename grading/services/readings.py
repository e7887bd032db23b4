"""Photos on their way to being a script or a source: taken in, read by a worker, and confirmed by a person."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from grading import deadlines
from grading.errors import RefusedError
from grading.jobs.queueing import enqueue
from grading.models import Assignment, Course, Job, Reading, ReadingPage, Script, Student, Upload, User
from grading.services import uploads
from grading.services.scripts import add_script, clean_text, lock_student, set_photos_aside, waiting_photos

READ = "reading.read_photos"
MAX_HAND_INS = 10
"""Of photos, by one student for one assignment. All of them are kept, and they are large."""
KEEP_SOURCES = timedelta(days=7)


@dataclass(frozen=True)
class Photo:
    """A stored file."""

    upload: Upload
    pages: int
    digest: str


@dataclass(frozen=True)
class SentPhoto:
    name: str
    data: bytes
    pages: int

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def keep(self, course: Course) -> Photo:
        return Photo(uploads.keep(course, self.name, self.data), self.pages, self.digest)


def digest_of(digests: Iterable[str]) -> str:
    return hashlib.sha256("".join(digests).encode()).hexdigest()


@transaction.atomic
def hand_in_photos(assignment: Assignment, student: Student, sent: Sequence[SentPhoto]) -> Reading:
    """This is the hand-in, and its time is the script's, however much later the text is confirmed."""
    lock_student(student)
    if again := waiting_photos(assignment, student).filter(digest=digest_of(each.digest for each in sent)).first():
        return again  # A double click.
    if reason := deadlines.why_closed(assignment, student):
        raise RefusedError(reason)
    most = max(MAX_HAND_INS, 2 * assignment.max_attempts if assignment.practice else 0)
    if assignment.readings.filter(student=student).count() >= most:
        raise RefusedError(
            _("You have sent photos %(count)d times, which is the limit. Type the text.") % {"count": most}
        )
    return _of_script(assignment, student, [each.keep(assignment.course) for each in sent], Script.Way.HANDED_IN)


@transaction.atomic
def import_photos(assignment: Assignment, student: Student, photos: Sequence[Photo]) -> Reading:
    lock_student(student)
    return _of_script(assignment, student, photos, Script.Way.IMPORTED)


@transaction.atomic
def read_source(course: Course, lang: str, sent: Sequence[SentPhoto]) -> Reading:
    return _begin(Reading(course=course, lang=lang), [each.keep(course) for each in sent])


@transaction.atomic
def read_again(reading: Reading) -> None:
    """After a failure, such as a program that has since been installed."""
    if Reading.objects.filter(pk=reading.pk, text="").update(read_at=None, problem=""):
        _request(reading)


def why_not_confirmable(reading: Reading, teacher: User | None) -> str:
    """Why this teacher, or else the student, cannot confirm the text now; empty if they can."""
    assignment = reading.assignment
    if assignment is None:
        return ""
    if reading.state == Reading.State.SET_ASIDE:
        if teacher and not _has_later_work(reading):
            return ""
        return _("These photos were set aside, and are not marked.")
    if reading.state == Reading.State.CONFIRMED:
        if _has_later_work(reading):
            return _("A later hand-in has taken the place of these photos.")
        return "" if teacher else _("The text is confirmed.")
    if not teacher and (reading.way == Script.Way.IMPORTED or deadlines.references_are_open(assignment)):
        return _("Your teacher will check the text of these photos.")
    return ""


@transaction.atomic
def confirm(reading: Reading, text: str, teacher: User | None, seen: str) -> Script | None:
    """Take this as what the photos say. `seen` is the stamp of the reading that the person had in front of them.

    A teacher may do so again, to mend a misreading that was missed.
    """
    text = clean_text(text)
    if reading.student:
        lock_student(reading.student)
    reading.refresh_from_db()
    if reading.state == Reading.State.CONFIRMED and reading.confirmed_text == text and seen != stamp(reading):
        return reading.scripts.order_by("pk").last()  # A double click.
    if reason := why_not_confirmable(reading, teacher):
        raise RefusedError(reason)
    if seen != stamp(reading):
        raise RefusedError(_("Someone else has just confirmed this text. Confirm again to put yours in its place."))
    if not text:
        raise RefusedError(_("There is no text to confirm yet."))
    reading.state, reading.confirmed_text, reading.confirmed_at = Reading.State.CONFIRMED, text, timezone.now()
    reading.teacher = teacher
    edited = teacher is None and text.split() != reading.text.split()
    reading.student_edited_at = reading.confirmed_at if edited else None
    reading.save(update_fields=["state", "confirmed_text", "confirmed_at", "teacher", "student_edited_at"])
    return _make_script(reading)


def stamp(reading: Reading) -> str:
    return reading.confirmed_at.isoformat() if reading.confirmed_at else ""


def set_aside(reading: Reading) -> None:
    """For photos that are not of a script at all. A teacher can still confirm them later."""
    Reading.objects.filter(pk=reading.pk, state=Reading.State.WAITING).update(state=Reading.State.SET_ASIDE)


@transaction.atomic
def discard_old_sources() -> None:
    old = Reading.objects.filter(student=None, uploaded_at__lt=timezone.now() - KEEP_SOURCES)
    if files := list(old.values_list("pages__upload", flat=True)):
        old.delete()
        uploads.delete_loose(Upload.objects.filter(pk__in=files))


def _of_script(assignment: Assignment, student: Student, photos: Sequence[Photo], way: str) -> Reading:
    set_photos_aside(assignment, student)
    reading = Reading(course=assignment.course, assignment=assignment, student=student, way=way)
    reading.lang = assignment.target_lang
    return _begin(reading, photos)


def _begin(reading: Reading, photos: Sequence[Photo]) -> Reading:
    reading.digest = digest_of(photo.digest for photo in photos)
    reading.save()
    places = [(photo.upload, index) for photo in photos for index in range(photo.pages)]
    ReadingPage.objects.bulk_create(
        ReadingPage(reading=reading, number=number, upload=upload, index=index)
        for number, (upload, index) in enumerate(places, 1)
    )
    _request(reading)
    return reading


def _request(reading: Reading) -> None:
    # Not the queue for models, where one job can train for hours while the student waits.
    reading.job = enqueue(READ, Job.Queue.SCORING, reading=reading.pk, language=translation.get_language())
    reading.save(update_fields=["job"])


def _has_later_work(reading: Reading) -> bool:
    theirs = {"assignment": reading.assignment, "student": reading.student}
    photos = Reading.objects.filter(**theirs, pk__gt=reading.pk).exclude(state=Reading.State.SET_ASIDE)
    scripts = Script.objects.filter(**theirs, current=True).exclude(reading=reading)
    if reading.state == Reading.State.SET_ASIDE:
        scripts = scripts.filter(handed_in_at__gt=reading.uploaded_at)
    return photos.exists() or scripts.exists()


def _make_script(reading: Reading) -> Script | None:
    if not (reading.assignment and reading.student):
        return None
    first = not reading.scripts.exists()
    script = add_script(
        reading.assignment, reading.student, reading.confirmed_text, way=reading.way, handed_in_at=reading.uploaded_at
    )
    script.reading = reading
    if first and script.handed_in_at == reading.uploaded_at:  # Otherwise it is an earlier script with the same text.
        script.receipt = reading.receipt
    script.save(update_fields=["reading", "receipt"])
    return script
