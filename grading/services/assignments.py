"""Setting an assignment, and changing it afterwards."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from grading.errors import RefusedError
from grading.models import Assignment, Course, Extension, GlossaryEntry, Reference, Student, Upload
from grading.rubrics import Rubric
from grading.services.references import renew_draft, request_draft
from grading.services.scoring import lock, passage_changed, request_marks, thaw
from grading.services.scripts import clean_text
from language.sentences import split
from scoring.records import Term


@transaction.atomic
def create_assignment(assignment: Assignment, references: Sequence[tuple[str, Upload | None]] = ()) -> Assignment:
    """Save a new assignment. With no reference, a machine draft is asked for."""
    assignment.source = clean_text(assignment.source)
    assignment.segments = split(assignment.source, assignment.source_lang)
    assignment.save()
    for text, original in references:
        Reference.objects.create(assignment=assignment, text=clean_text(text), original=original)
    if not references:
        request_draft(assignment)
    return assignment


@transaction.atomic
def change_settings(assignment: Assignment, **values: object) -> None:
    lock(assignment)
    starts_practice = values.get("practice") and not assignment.practice
    for name, value in values.items():
        setattr(assignment, name, value)
    assignment.save(update_fields=list(values))
    if starts_practice:
        request_marks(assignment)


@transaction.atomic
def change_source(
    assignment: Assignment, source: str, source_lang: str, target_lang: str, original: Upload | None = None
) -> None:
    lock(assignment)
    source = clean_text(source)
    if (source, source_lang, target_lang) == (assignment.source, assignment.source_lang, assignment.target_lang):
        return
    if (source, source_lang) != (assignment.source, assignment.source_lang):
        assignment.segments = split(source, source_lang)
    assignment.source, assignment.source_lang, assignment.target_lang = source, source_lang, target_lang
    assignment.original = original or assignment.original
    assignment.save()
    assignment.references.filter(approved=False).delete()
    if not assignment.references.exists():
        request_draft(assignment)
    passage_changed(assignment)


@transaction.atomic
def change_sentences(assignment: Assignment, lines: str) -> None:
    """Split the source as these lines do. They must hold the source's own characters, in order."""
    lock(assignment)
    places = [at for at, character in enumerate(assignment.source) if not character.isspace()]
    segments: list[list[int]] = []
    used = 0
    for number, line in enumerate(lines.splitlines(), 1):
        characters = "".join(line.split())
        own = places[used : used + len(characters)]
        if "".join(assignment.source[at] for at in own) != characters:
            raise RefusedError(
                _("Line %(number)d differs from the source. Only move the line breaks.") % {"number": number}
            )
        if own:
            segments.append([own[0], own[-1] + 1])
        used += len(own)
    if used < len(places):
        raise RefusedError(_("The end of the source is missing. Only move the line breaks."))
    if segments != assignment.segments:
        assignment.segments = segments
        assignment.save(update_fields=["segments"])
        passage_changed(assignment)


@transaction.atomic
def change_rubric(assignment: Assignment, rubric: Rubric, scale: float) -> None:
    """Marks already given keep their own scale, and count in proportion."""
    lock(assignment)
    rescaled = scale != assignment.scale
    assignment.rubric_data, assignment.scale = rubric.model_dump(), scale
    assignment.save(update_fields=["rubric_data", "scale"])
    if rescaled:
        thaw(assignment)
        request_marks(assignment)


@transaction.atomic
def set_glossary(assignment: Assignment, terms: Sequence[Term]) -> None:
    """Replace the whole glossary."""
    lock(assignment)
    entries = [term.model_dump(mode="json") for term in terms]
    if entries != list(assignment.glossary.values(*Term.model_fields)):
        assignment.glossary.all().delete()
        GlossaryEntry.objects.bulk_create(GlossaryEntry(assignment=assignment, **entry) for entry in entries)
        renew_draft(assignment)
        passage_changed(assignment)


def extend(assignment: Assignment, student: Student, deadline: datetime) -> None:
    Extension.objects.update_or_create(assignment=assignment, student=student, defaults={"deadline": deadline})


@transaction.atomic
def copy_assignment(assignment: Assignment, course: Course) -> Assignment:
    """An unpublished copy with its references, glossary, rubric and corrections, and no student's work or dates."""
    copy = Assignment.objects.get(pk=assignment.pk)
    copy.pk = copy.deadline = copy.released_at = copy.second_marker = copy.original = None
    copy.course, copy.published = course, False
    copy.save(force_insert=True)
    for rows in (assignment.references, assignment.glossary, assignment.corrections):
        for values in rows.values():
            kept = {name: value for name, value in values.items() if name != "id" and not name.endswith("_id")}
            rows.model._default_manager.create(assignment=copy, **kept)
    return copy


@transaction.atomic
def delete_assignment(assignment: Assignment) -> None:
    lock(assignment)
    if assignment.scripts.exists() or assignment.saved_drafts.exists() or assignment.readings.exists():
        raise RefusedError(_("Students have worked on this assignment, so it cannot be deleted. Hide it instead."))
    assignment.delete()
