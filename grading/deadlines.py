"""Who may hand in, what is late, and when references may be seen: always worked out from today's deadlines."""

import math
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from grading.models import Assignment, Job, Reading, Script, Student


def later_deadline(assignment: Assignment, extension: datetime | None) -> datetime | None:
    """An extension never shortens a deadline that was moved past it."""
    return max(assignment.deadline, extension) if assignment.deadline and extension else assignment.deadline


def extension_of(assignment: Assignment, student: Student) -> datetime | None:
    return assignment.extensions.filter(student=student).values_list("deadline", flat=True).first()


def days_late(assignment: Assignment, script: Script, extension: datetime | None) -> int:
    """Calendar days on the course's clock, so that a day with a clock change is still one day."""
    deadline = later_deadline(assignment, extension)
    if deadline is None or script.way != Script.Way.HANDED_IN or script.handed_in_at <= deadline:
        return 0
    zone = assignment.course.zone
    # Python subtracts two times in one zone by the wall clock.
    return max(1, math.ceil((script.handed_in_at.astimezone(zone) - deadline.astimezone(zone)) / timedelta(days=1)))


def why_closed(assignment: Assignment, student: Student) -> str:
    """Why this student cannot hand in now; empty if they can."""
    now = timezone.now()
    extension = extension_of(assignment, student)
    deadline = later_deadline(assignment, extension)
    scripts = Script.objects.filter(assignment=assignment, student=student)
    if assignment.practice:
        if scripts.count() >= assignment.max_attempts:
            return _("You have used all your attempts.")
        waiting = scripts.filter(current=True, final_marks=None).exclude(jobs__state=Job.State.FAILED)
        if waiting.exists():
            return _("Your last attempt is still being marked.")
    elif extension and extension > now:
        return ""
    elif scripts.filter(final_marks__isnull=False).exists() or (
        assignment.released_at and not (deadline and deadline > now)
    ):
        return _("Marks have been released. Ask your teacher for an extension if you still need to hand in.")
    if deadline and deadline < now:
        photos = assignment.readings.filter(student=student, state=Reading.State.WAITING)
        replaces = not assignment.practice and (scripts.exclude(way=Script.Way.COLLECTED).exists() or photos.exists())
        if assignment.late_rule == Assignment.LateRule.REFUSE or replaces:
            return _("The deadline has passed.")
    return ""


def corrected_late(assignment: Assignment, reading: Reading, extension: datetime | None) -> bool:
    """Whether the student changed the text of their photos at a time when it could no longer be handed in freely."""
    if reading.student_edited_at is None:
        return False
    deadline = later_deadline(assignment, extension)
    if extension and reading.student_edited_at <= extension:
        return False
    return any(end and reading.student_edited_at > end for end in (deadline, assignment.released_at))


def references_are_open(assignment: Assignment) -> bool:
    """Students may see approved references only when nobody can hand in any more."""
    now = timezone.now()
    return (
        assignment.released_at is not None
        and not assignment.practice
        and not (assignment.deadline and assignment.deadline > now)
        and not assignment.extensions.filter(deadline__gt=now).exists()
    )
