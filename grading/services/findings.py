"""A teacher's work on findings: accepting, dismissing, editing and adding them.

`twins` are other scripts with the same sentence, by id, each with how much later in its text that sentence starts.
What is done to the script is done to them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from grading.errors import RefusedError
from grading.models import Annotation, Assignment, Correction, MachineMark, Script, User
from grading.notes import Feedback, Note
from grading.queries.feedback import feedback_of, feedbacks, note_key, occurrences, source_of
from grading.services.scoring import lock

MAX_OFFERED_CHARACTERS = 200

Twins = Mapping[int, int]
NO_TWINS: Twins = {}


@transaction.atomic
def judge(script: Script, teacher: User, key: str, *, accept: bool, twins: Twins = NO_TWINS) -> None:
    lock(script.assignment)
    note = _find(feedback_of(script, offers=True), key)
    others = feedbacks(script.assignment, Script.objects.filter(pk__in=twins), offers=True)
    keys = {pk: copy.key for pk, copy in _copies(note, twins)}
    theirs = [(pk, each) for pk, (_text, feedback) in others.items() for each in feedback.notes if each.key == keys[pk]]
    store(script.assignment, teacher, [(script.pk, note), *theirs], dismissed=not accept)


@transaction.atomic
def edit(script: Script, teacher: User, key: str, *, twins: Twins = NO_TWINS, **remark: Any) -> None:
    """Reword a finding. `remark` holds its category, severity, message and replacement."""
    lock(script.assignment)
    old = _find(feedback_of(script, offers=True), key)
    note = replace(old, **remark)
    if note.message == old.text:
        note.message = old.message
    else:
        note.translations = {}
    _keep(script, teacher, note, twins)


@transaction.atomic
def add(
    script: Script, teacher: User, side: str, quote: str, near: int, *, twins: Twins = NO_TWINS, **remark: Any
) -> None:
    """Add a finding on these words, at their first place from the offset `near` on."""
    lock(script.assignment)
    text = script.text if side == "target" else script.assignment.source
    quote = quote.replace("\r\n", "\n")
    start = text.find(quote, near) if quote else -1
    if text[near:start].strip():  # Typed, not selected: "art" means the word, before it means a part of "start".
        start = next((at for at, _end in occurrences(quote, text, near)), start)
    if start < 0:
        raise RefusedError(_("Those words are not in the text."))
    end = start + len(quote)
    note = Note(note_key(side, start, end, f"teacher-{remark['category']}"), side, start, end, **remark)
    _keep(script, teacher, note, twins)


@transaction.atomic
def store(assignment: Assignment, teacher: User, notes: Iterable[tuple[int, Note]], dismissed: bool = False) -> None:
    """Record the teacher's verdict on each note, given with its script's id."""
    lock(assignment)
    notes = list(notes)
    scripts = assignment.scripts.filter(pk__in={pk for pk, _note in notes})
    texts = dict(scripts.values_list("pk", "text"))
    copied = ["side", "start", "end", "category", "severity", "message", "translations", "replacement"]
    Annotation.objects.bulk_create(
        [
            Annotation(
                script_id=pk,
                key=note.key,
                quote=(texts[pk] if note.side == "target" else assignment.source)[note.start : note.end],
                dismissed=dismissed,
                author=teacher,
                **{name: getattr(note, name) for name in copied},
            )
            for pk, note in notes
        ],
        update_conflicts=True,
        unique_fields=["script", "key"],
        update_fields=[*copied, "quote", "dismissed", "author"],
    )
    scripts.update(edited=True)
    machine_marks = list(MachineMark.objects.filter(script__in=scripts))
    restore_points(assignment, machine_marks)
    MachineMark.objects.bulk_update(machine_marks, ["restored"])


def restore_points(assignment: Assignment, machine_marks: Iterable[MachineMark]) -> None:
    """Set `restored` on each, from the findings that teachers have dismissed."""
    dismissed = defaultdict(set)
    verdicts = Annotation.objects.filter(script__assignment=assignment, dismissed=True)
    for script_id, key in verdicts.values_list("script", "key"):
        dismissed[script_id].add(key)
    for machine in machine_marks:
        machine.restored = sum(each["points"] for each in machine.findings if each["key"] in dismissed[machine.pk])


def _find(feedback: Feedback, key: str) -> Note:
    note = next((note for note in feedback.notes if note.key == key), None)
    if note is None:
        raise RefusedError(_("That finding is gone, because the script has been marked again."))
    return note


def _copies(note: Note, twins: Twins) -> Iterator[tuple[int, Note]]:
    for pk, shift in twins.items():
        start, end = (note.start + shift, note.end + shift) if note.side == "target" else (note.start, note.end)
        yield pk, replace(note, start=start, end=end, key=note_key(note.side, start, end, note.key.split(":", 3)[3]))


def _keep(script: Script, teacher: User, note: Note, twins: Twins) -> None:
    """Store the teacher's words, and remember them to offer for the same error in other scripts."""
    assignment = script.assignment
    quote = script.text[note.start : note.end]
    texts = dict(Script.objects.filter(pk__in=twins).values_list("pk", "text"))
    copies = [
        (pk, copy)
        for pk, copy in _copies(note, twins)
        if note.side == "source" or (copy.start >= 0 and texts[pk][copy.start : copy.end] == quote)
    ]
    store(assignment, teacher, [(script.pk, note), *copies])
    if note.side == "target" and quote.strip() and len(quote) <= MAX_OFFERED_CHARACTERS:
        Correction.objects.update_or_create(
            assignment=assignment,
            quote=quote,
            sentence=source_of(feedback_of(script), note.start),
            defaults={
                "category": note.category,
                "severity": note.severity,
                "message": note.text,
                "replacement": note.replacement,
            },
        )
