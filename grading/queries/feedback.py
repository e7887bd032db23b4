"""A script's findings as they stand: the machine's, under the teacher's verdicts, with the teacher's own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import regex
from django.db.models import QuerySet

from grading import deadlines
from grading.models import Annotation, Assignment, Correction, FinalMark, Script
from grading.notes import Feedback, Note

# Scripts that put spaces between words, where "art" must not be found in "start".
_LETTER = regex.compile(r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]", regex.V1)


def feedback_of(script: Script, offers: bool = False) -> Feedback:
    return feedbacks(script.assignment, Script.objects.filter(pk=script.pk), offers)[script.pk][1]


def feedbacks(
    assignment: Assignment, scripts: QuerySet[Script] | None = None, offers: bool = False
) -> dict[int, tuple[str, Feedback]]:
    """Text and feedback by script id, for the current scripts unless others are given.

    This is the teacher's view. Students get `released_feedback`.
    """
    if scripts is None:
        scripts = assignment.scripts.filter(current=True)
    annotations = defaultdict(list)
    for annotation in Annotation.objects.filter(script__in=scripts).values():
        annotations[annotation["script_id"]].append(annotation)
    corrections = list(assignment.corrections.all()) if offers else []
    found = {}
    for pk, text, comment, links, findings, parts, lost, flags in scripts.order_by("pk").values_list(
        "pk",
        "text",
        "comment",
        "analysis__links",
        "machine_mark__findings",
        "machine_mark__parts",
        "machine_mark__lost",
        "machine_mark__flags",
    ):
        notes = {finding["key"]: Note(**finding) for finding in findings or []}
        feedback = Feedback(assignment.source, links or [], [], parts or {}, flags or [], comment, lost or {})
        for annotation in annotations[pk]:
            notes[annotation["key"]] = _teachers_note(annotation, notes.get(annotation["key"]), assignment.source)
        for offer in offered(corrections, text, feedback):
            if not any(_answers(note, offer) for note in notes.values()):
                notes[offer.key] = offer
        feedback.notes = list(notes.values())
        found[pk] = (text, feedback)
    return found


def offered(corrections: Iterable[Correction], text: str, feedback: Feedback) -> Iterator[Note]:
    for correction in corrections:
        for start, end in occurrences(correction.quote, text):
            if not correction.sentence or _overlap(correction.sentence, source_of(feedback, start)):
                yield Note(
                    key=note_key("target", start, end, f"correction-{correction.pk}"),
                    side="target",
                    start=start,
                    end=end,
                    category=correction.category,
                    severity=correction.severity,
                    message=correction.message,
                    replacement=correction.replacement,
                    state="offered",
                )


def note_key(side: str, start: int, end: int, kind: str) -> str:
    return f"{side}:{start}:{end}:{kind}"


def occurrences(words: str, text: str) -> Iterator[tuple[int, int]]:
    """Where these whole words stand in the text."""
    start = text.find(words) if words else -1
    while start >= 0:
        end = start + len(words)
        if not (_splits_word(text, start) or _splits_word(text, end)):
            yield start, end
        start = text.find(words, end)


def source_of(feedback: Feedback, offset: int) -> str:
    """The stretch of the source that the script is translating at this offset."""
    for link in feedback.links:
        if link["source"] and link["target"] and link["target"][0] <= offset < link["target"][1]:
            return feedback.source[slice(*link["source"])]
    return ""


def visible_references(assignment: Assignment) -> list[str]:
    if not deadlines.references_are_open(assignment):
        return []
    return list(assignment.references.filter(approved=True, renders="").values_list("text", flat=True))


def released_feedback(final: FinalMark, references: Sequence[str]) -> Feedback:
    """What a student may see. Pass `visible_references`: nothing of any other reference is left in it."""
    feedback = Feedback.load(final.feedback)
    allowed = ["".join(reference.split()) for reference in references]

    def visible(rendering: str) -> bool:
        return any("".join(rendering.split()) in reference for reference in allowed)

    feedback.links = [link | {"references": list(filter(visible, link["references"]))} for link in feedback.links]
    return feedback


def _teachers_note(annotation: dict[str, Any], suggestion: Note | None, source: str) -> Note:
    fields = ("key", "side", "start", "end", "category", "severity", "message", "translations", "replacement")
    note = Note(
        **{name: annotation[name] for name in fields},
        points=suggestion.points if suggestion else 0,
        state="dismissed" if annotation["dismissed"] else "teacher",
    )
    quote = annotation["quote"]
    if note.side == "source" and source[note.start : note.end] != quote:  # The source has been edited since.
        start = source.find(quote)
        return replace(note, start=max(start, 0), end=start + len(quote) if start >= 0 else 0)
    return note


def _answers(note: Note, offer: Note) -> bool:
    same_words = (note.side, note.start, note.end) == (offer.side, offer.start, offer.end)
    return note.key == offer.key or (same_words and note.state == "teacher")


def _overlap(one: str, other: str) -> bool:
    return bool(other) and (one in other or other in one)


def _splits_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and bool(_LETTER.match(text[at - 1]) and _LETTER.match(text[at]))
