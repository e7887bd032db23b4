"""For the next lesson."""

import statistics

import regex
from django.http import HttpResponse
from django.shortcuts import render
from rapidfuzz.distance import Indel

from grading.access import Request, taught_assignment, taught_script
from grading.models import Assignment, Script
from grading.queries import insights as queries
from grading.queries.feedback import feedbacks
from grading.queries.standings import class_pass_of, standings
from grading.views.common import page_of

_TOKEN = regex.compile(r"\p{Han}|[\w--\p{Han}]+|\W", regex.V1)


def insights(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    rows = {row.script.pk: row for row in standings(assignment) if row.script}
    marks = [mark for row in rows.values() if (mark := row.mark) is not None]
    found = feedbacks(assignment)
    bins = queries.distribution(marks, assignment.scale)
    tallest = max(1, *(count for _low, _high, count in bins))
    groups = [[rows[pk] for pk in group if pk in rows] for group in class_pass_of(assignment).near_identical]
    context = {
        "assignment": assignment,
        "scripts": len(rows),
        "marked": len(marks),
        "mean": round(statistics.fmean(marks), 1) if marks else None,
        "median": statistics.median(marks) if marks else None,
        "bars": [_bar(i, *each, tallest) for i, each in enumerate(bins)],
        "sentences": queries.hardest_sentences(assignment, (feedback for _text, feedback in found.values()))[:5],
        "kinds": queries.error_kinds(note for _text, feedback in found.values() for note in feedback.notes),
        "shared": queries.shared_errors(found),
        "groups": [group for group in groups if len(group) > 1],
    }
    return render(request, "assignments/insights.html", context)


def alike(request: Request, script_id: int) -> HttpResponse:
    """This script beside each that is nearly the same, with the differences marked."""
    script = taught_script(request, script_id)
    assignment = script.assignment
    group: list[int] = next((group for group in class_pass_of(assignment).near_identical if script.pk in group), [])
    others = assignment.scripts.filter(pk__in=group).exclude(pk=script.pk).select_related("student").order_by("pk")
    page = page_of(request, others, 5)
    pairs = [[_side(assignment, script, other), _side(assignment, other, script)] for other in page]
    return render(request, "scripts/alike.html", {"assignment": assignment, "page": page, "pairs": pairs})


def _bar(place: int, low: float, high: float, count: int, tallest: int) -> dict[str, float]:
    height = round(120 * count / tallest)
    return {"low": low, "high": high, "count": count, "x": 10 + 50 * place, "y": 145 - height, "height": height}


def _shown(assignment: Assignment, script: Script) -> str:
    """Under anonymous marking, without what stands above and below the translation, such as a name."""
    if not assignment.hides_names:
        return script.text
    links = Script.objects.values_list("analysis__links", flat=True).get(pk=script.pk) or []
    edges = [edge for link in links if link["source"] and link["target"] for edge in link["target"]]
    return script.text[min(edges, default=0) : max(edges, default=None)]


def _side(assignment: Assignment, script: Script, other: Script) -> dict[str, object]:
    own = _TOKEN.findall(_shown(assignment, script))
    edits = Indel.opcodes(own, _TOKEN.findall(_shown(assignment, other)))
    return {
        "script": script,
        "label": script.receipt if assignment.hides_names else str(script.student),
        "pieces": [("".join(own[edit.src_start : edit.src_end]), edit.tag != "equal") for edit in edits],
    }
