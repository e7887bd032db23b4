"""A teacher's work on findings: accepting, dismissing, editing and adding them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from grading.errors import RefusedError
from grading.models import Annotation, Correction, MachineMark, Script, User
from grading.notes import Feedback, Note
from grading.queries.feedback import feedback_of, note_key, source_of
from grading.services.scoring import lock

MAX_OFFERED_CHARACTERS = 200


@transaction.atomic
def judge(script: Script, teacher: User, key: str, *, accept: bool) -> None:
    lock(script.assignment)
    feedback = feedback_of(script, offers=True)
    _store(script, teacher, _find(feedback, key), dismissed=not accept)


@transaction.atomic
def edit(script: Script, teacher: User, key: str, **remark: Any) -> None:
    """Reword a finding. `remark` holds its category, severity, message and replacement."""
    lock(script.assignment)
    feedback = feedback_of(script, offers=True)
    old = _find(feedback, key)
    note = replace(old, **remark)
    if note.message == old.text:
        note.message = old.message
    else:
        note.translations = {}
    _store(script, teacher, note)
    _remember(script, note, feedback)


@transaction.atomic
def add(script: Script, teacher: User, side: str, start: int, end: int, **remark: Any) -> None:
    lock(script.assignment)
    if not 0 <= start < end <= len(_text(script, side)):
        raise RefusedError(_("Those words are not in the text."))
    note = Note(note_key(side, start, end, f"teacher-{remark['category']}"), side, start, end, **remark)
    _store(script, teacher, note)
    _remember(script, note, feedback_of(script))


@transaction.atomic
def accept_offers(teacher: User, offers: Iterable[tuple[Script, Note]]) -> None:
    for script, note in offers:
        _store(script, teacher, note)


def restored_points(findings: Iterable[dict[str, Any]], dismissed: Iterable[str]) -> float:
    keys = set(dismissed)
    return sum(finding["points"] for finding in findings if finding["key"] in keys)


def _find(feedback: Feedback, key: str) -> Note:
    note = next((note for note in feedback.notes if note.key == key), None)
    if note is None:
        raise RefusedError(_("That finding is gone, because the script has been marked again."))
    return note


def _text(script: Script, side: str) -> str:
    return script.text if side == "target" else script.assignment.source


def _store(script: Script, teacher: User, note: Note, dismissed: bool = False) -> None:
    fields = ("side", "start", "end", "category", "severity", "message", "translations", "replacement")
    values = {name: getattr(note, name) for name in fields}
    values |= {"quote": _text(script, note.side)[note.start : note.end], "dismissed": dismissed, "author": teacher}
    Annotation.objects.update_or_create(script=script, key=note.key, defaults=values)
    Script.objects.filter(pk=script.pk).update(edited=True)
    if machine := MachineMark.objects.filter(script=script).first():
        keys = script.annotations.filter(dismissed=True).values_list("key", flat=True)
        machine.restored = restored_points(machine.findings, keys)
        machine.save(update_fields=["restored"])


def _remember(script: Script, note: Note, feedback: Feedback) -> None:
    """Keep the remark, to offer it for the same words in other scripts."""
    quote = script.text[note.start : note.end]
    if note.side == "target" and quote.strip() and len(quote) <= MAX_OFFERED_CHARACTERS:
        Correction.objects.update_or_create(
            assignment=script.assignment,
            quote=quote,
            sentence=source_of(feedback, note.start),
            defaults={
                "category": note.category,
                "severity": note.severity,
                "message": note.text,
                "replacement": note.replacement,
            },
        )
