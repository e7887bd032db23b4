"""What a class, or one student, keeps getting wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Max, Q, QuerySet

from grading.models import Assignment, Course, FinalMark, Student
from grading.notes import Feedback, Note

BINS = 10


@dataclass
class Sentence:
    number: int
    text: str
    scripts: int = 0
    """How many scripts have an error in it."""
    errors: int = 0


def distribution(marks: Sequence[float], scale: float) -> list[tuple[float, float, int]]:
    """From, to and count, for each tenth of the scale. Full marks fall in the last."""
    counts = Counter(min(BINS - 1, int(round(mark * BINS / scale, 6))) for mark in marks)
    return [(i * scale / BINS, (i + 1) * scale / BINS, counts[i]) for i in range(BINS)]


def hardest_sentences(assignment: Assignment, found: Iterable[Feedback]) -> list[Sentence]:
    sentences = [Sentence(number, text) for number, text in enumerate(assignment.sentences, 1)]
    for feedback in found:
        errors = Counter(
            segment for note in feedback.notes if note.is_error for segment in _segments(note, feedback, assignment)
        )
        for segment, count in errors.items():
            if segment < len(sentences):
                sentences[segment].scripts += 1
                sentences[segment].errors += count
    return sorted((each for each in sentences if each.scripts), key=lambda each: (-each.scripts, -each.errors))


def error_kinds(notes: Iterable[Note]) -> list[tuple[str, int]]:
    errors = [note for note in notes if note.is_error]
    examples = {note.category: note for note in errors}
    return [(examples[kind].label, count) for kind, count in Counter(note.category for note in errors).most_common()]


def shared_errors(found: Mapping[int, tuple[str, Feedback]], limit: int = 10) -> list[tuple[str, Note, list[int]]]:
    """The words that most scripts were faulted for: the words, one such finding, and the scripts."""
    scripts: dict[tuple[str, str], set[int]] = defaultdict(set)
    examples = {}
    for pk, (text, feedback) in found.items():
        for note in feedback.notes:
            quote = feedback.quote(note, text)
            if quote and note.is_error:
                key = (quote.lower(), note.category)
                scripts[key].add(pk)
                examples[key] = (quote, note)
    commonest = sorted(scripts, key=lambda key: -len(scripts[key]))[:limit]
    return [(*examples[key], sorted(scripts[key])) for key in commonest if len(scripts[key]) > 1]


def marks_in_force(condition: Q) -> QuerySet[FinalMark]:
    """Each student's latest released mark in each assignment, oldest assignment first."""
    latest = (
        FinalMark.objects.filter(condition).values("script__assignment", "script__student").annotate(last=Max("pk"))
    )
    return FinalMark.objects.filter(pk__in=latest.order_by().values("last")).order_by("script__assignment")


def named_marks(course: Course, students: Iterable[Student]) -> QuerySet[FinalMark]:
    """As above, for a teacher: without assignments that are still anonymous."""
    named = Q(script__assignment__anonymous=False) | Q(script__assignment__released_at__isnull=False)
    return marks_in_force(Q(script__assignment__course=course, script__student__in=students) & named)


def trends(course: Course, students: Iterable[Student]) -> dict[int, list[float]]:
    """Released marks in per cent, by student id."""
    found = defaultdict(list)
    for student_id, mark, scale in named_marks(course, students).values_list("script__student", "mark", "scale"):
        found[student_id].append(100 * mark / scale)
    return found


def _segments(note: Note, feedback: Feedback, assignment: Assignment) -> Sequence[int]:
    if note.side == "source":
        return [i for i, (start, end) in enumerate(assignment.segments) if note.start < end and start < note.end]
    for link in feedback.links:
        if link["target"] and link["target"][0] <= note.start < link["target"][1]:
            return link["segments"]
    return ()
