"""Asking for scripts to be marked."""

from django.db.models import F

from grading.jobs.queueing import enqueue, retry
from grading.models import Assignment, ClassPass, Job, Script

ANALYSE = "scoring.analyse_script"
MARK = "scoring.mark_assignment"
READ_AGAIN = "scoring.read_again"


def lock(assignment: Assignment) -> None:
    """Within a transaction: wait for other changes to this assignment's marks, and read it afresh."""
    course = assignment.course
    assignment.refresh_from_db(from_queryset=Assignment.objects.select_for_update(no_key=True))
    assignment.course = course


def request_analysis(script: Script) -> Job:
    return enqueue(ANALYSE, Job.Queue.SCORING, assignment=script.assignment, script=script)


def request_marks(assignment: Assignment) -> None:
    enqueue(MARK, Job.Queue.SCORING, assignment=assignment)


def thaw(assignment: Assignment) -> None:
    """Let the machine mark the whole class again. Released marks stay until a teacher releases the new ones."""
    ClassPass.objects.filter(assignment=assignment).update(frozen=False)


def passage_changed(assignment: Assignment) -> None:
    """Call within the transaction that changed the source, its sentences, the references or the glossary."""
    Assignment.objects.filter(pk=assignment.pk).update(revision=F("revision") + 1)
    assignment.refresh_from_db(fields=["revision"])
    thaw(assignment)
    if assignment.scripts.exists():  # A worker queues the scripts, so that the teacher's page need not wait for that.
        enqueue(READ_AGAIN, Job.Queue.SCORING, assignment=assignment)


def retry_failures(assignment: Assignment) -> None:
    for job in assignment.jobs.filter(state=Job.State.FAILED):
        retry(job)
