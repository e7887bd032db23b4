"""The translations that scripts are marked against."""

from django.db import transaction

from grading.jobs.queueing import enqueue
from grading.models import Assignment, Job, Reference, Upload
from grading.queries import trained
from grading.services.scoring import lock, passage_changed
from grading.services.scripts import clean_text

DRAFT = "drafting.draft_reference"


def can_draft(assignment: Assignment) -> bool:
    return trained.can_draft(assignment.source_lang, assignment.target_lang)


def request_draft(assignment: Assignment) -> None:
    if can_draft(assignment):
        enqueue(DRAFT, Job.Queue.MODELS, assignment=assignment)


def renew_draft(assignment: Assignment) -> None:
    """Draft again, if a draft awaits review or is being written."""
    being_written = assignment.jobs.filter(kind=DRAFT, state=Job.State.RUNNING)
    if assignment.references.filter(approved=False).exists() or being_written.exists():
        request_draft(assignment)


@transaction.atomic
def add_reference(assignment: Assignment, text: str, original: Upload | None = None) -> None:
    lock(assignment)
    Reference.objects.create(assignment=assignment, text=clean_text(text), original=original)
    passage_changed(assignment)


@transaction.atomic
def accept_rendering(assignment: Assignment, text: str, renders: str = "") -> None:
    """Take a student's translation, of the whole source or of the stretch `renders`, as a reference."""
    lock(assignment)
    if assignment.references.get_or_create(text=text, renders=renders, origin=Reference.Origin.STUDENT)[1]:
        passage_changed(assignment)


@transaction.atomic
def approve_reference(reference: Reference, text: str) -> None:
    """Save a teacher's wording. From here on a machine draft counts like any other reference."""
    lock(reference.assignment)
    text = clean_text(text)
    if (text, True) != (reference.text, reference.approved):
        reference.text, reference.approved = text, True
        reference.save()
        passage_changed(reference.assignment)


@transaction.atomic
def delete_reference(reference: Reference) -> None:
    lock(reference.assignment)
    reference.delete()
    if reference.approved:
        passage_changed(reference.assignment)
