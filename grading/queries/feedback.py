"""A script's findings as they stand: the machine's, under the teacher's verdicts, with the teacher's own."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import regex
from django.db.models import QuerySet

from grading import deadlines
from grading.models import Annotation, Assignment, Correction, FinalMark, Script
from grading.notes import Feedback, Note
from scoring.records import Span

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
        for correction, span in _places(corrections, text, assignment.source, feedback.links) if offers else ():
            if not any((each["side"], each["start"], each["end"]) == ("target", *span) for each in annotations[pk]):
                note = offer(correction, span)
                notes[note.key] = note
        feedback.notes = list(notes.values())
        found[pk] = (text, feedback)
    return found


def open_offers(
    assignment: Assignment, corrections: Sequence[Correction]
) -> Iterator[tuple[int, str, Correction, Span]]:
    """Each place in the class where one of these is on offer: the script's id and text, the correction and the span.

    The same as the offers in `feedbacks`, without the cost of reading every finding.
    """
    scripts = assignment.scripts.filter(current=True).order_by("pk")
    annotations = Annotation.objects.filter(script__in=scripts, side="target")
    judged = set(annotations.values_list("script", "start", "end"))
    for pk, text, links in scripts.values_list("pk", "text", "analysis__links"):
        for correction, span in _places(corrections, text, assignment.source, links or []):
            if (pk, *span) not in judged:
                yield pk, text, correction, span


def offer(correction: Correction, span: Span) -> Note:
    remark = {name: getattr(correction, name) for name in ("category", "severity", "message", "replacement")}
    return Note(note_key("target", *span, f"correction-{correction.pk}"), "target", *span, state="offered", **remark)


def note_key(side: str, start: int, end: int, kind: str) -> str:
    return f"{side}:{start}:{end}:{kind}"


def occurrences(words: str, text: str, first: int = 0, last: int = sys.maxsize) -> Iterator[Span]:
    """Where these whole words stand in the text, starting from the offset `first` and before `last`."""
    start = text.find(words, first) if words else -1
    while 0 <= start < last:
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


def _teachers_note(annotation: Mapping[str, Any], suggestion: Note | None, source: str) -> Note:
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


def _places(
    corrections: Iterable[Correction], text: str, source: str, links: list[dict[str, Any]]
) -> Iterator[tuple[Correction, Span]]:
    """Where a script has a correction's words, in its rendering of the correction's sentence."""
    rendered = [(source[slice(*link["source"])], link["target"]) for link in links if link["source"] and link["target"]]
    within: dict[str, list[Span]] = {"": [(0, len(text))]}
    for correction in corrections:
        sentence = correction.sentence
        if correction.quote in text:
            if sentence not in within:
                within[sentence] = [
                    span for words, span in rendered if words and (words in sentence or sentence in words)
                ]
            for span in within[sentence]:
                yield from ((correction, place) for place in occurrences(correction.quote, text, *span))


def _splits_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and bool(_LETTER.match(text[at - 1]) and _LETTER.match(text[at]))
