"""Which assignments a new network learns from, and how it does on the others."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from grading.evidence import wording
from grading.evidence.pairs import has_manual_mark, manual_marks, standing
from grading.models import Assignment, Script
from scoring import marking
from scoring.agreement import Estimate, measure
from scoring.records import Analysis

FEWEST_MARKS = 5
"""In an assignment, for it to take part."""
HELD_OUT_SHARE = 1 / 3
FIGURES = ("within", "qwk", "pearson", "mae")


@dataclass
class MarkedClass:
    assignment: Assignment
    manual: dict[str, float]
    """By script, on the assignment's scale."""
    analyses: Mapping[str, Analysis]


def marked_classes() -> list[MarkedClass]:
    """Without their analyses, the oldest first."""
    assignments = Assignment.objects.select_related("course").order_by("pk")
    marks = manual_marks(assignments)
    shares: dict[int, dict[str, float]] = defaultdict(dict)
    scripts = Script.objects.filter(has_manual_mark(), current=True, analysis__isnull=False)
    for pk, assignment in scripts.values_list("pk", "assignment"):
        if pk in marks:
            shares[assignment][str(pk)] = fmean(mark.share for mark in standing(marks[pk]))
    return [
        MarkedClass(each, {pk: share * each.scale for pk, share in shares[each.pk].items()}, {})
        for each in assignments.filter(pk__in=[pk for pk, own in shares.items() if len(own) >= FEWEST_MARKS])
    ]


def split(classes: Sequence[MarkedClass], known: Collection[int]) -> tuple[list[MarkedClass], list[MarkedClass]]:
    """To train on, and to hold out: the newest third of the passages, but none with a script that is `known`.

    Assignments with the same source stay together, since their students write many of the same sentences.
    """
    passages = defaultdict(list)
    for each in classes:
        passages["".join(each.assignment.source.split())].append(each)
    fresh = [key for key, same in passages.items() if not any(int(pk) in known for each in same for pk in each.manual)]
    held_out = fresh[-max(1, round(len(passages) * HELD_OUT_SHARE)) :]
    return (
        [each for key, same in passages.items() if key not in held_out for each in same],
        [each for key in held_out for each in passages[key]],
    )


def try_network(classes: Sequence[MarkedClass], network: Path | None) -> dict[str, Any]:
    """Its marks out of 100, with no calibration, against the manual ones: each figure, and each class's own."""
    machine: list[float] = []
    human: list[float] = []
    centred: tuple[list[float], list[float]] = ([], [])
    by_class = []
    for each in classes:
        marks = marking.mark_class(each.analyses, {}, 100, network).marks
        own = (
            [marks[pk].mark for pk in each.manual],
            [100 * mark / each.assignment.scale for mark in each.manual.values()],
        )
        machine += own[0]
        human += own[1]
        for pooled, side in zip(centred, own, strict=True):
            mean = fmean(side)
            pooled += [mark - mean for mark in side]
        by_class.append(
            {name: asdict(estimate) for name, estimate in measure(*own).estimates.items() if name in FIGURES}
        )
    estimates = measure(machine, human).estimates | {"within": measure(*centred)["pearson"]}
    return {"figures": {name: asdict(estimates[name]) for name in FIGURES}, "classes": by_class}


def in_words(trial: Mapping[str, Any]) -> dict[str, Any]:
    """A stored trial, for its page."""
    sides = trial["current"], trial["new"]
    before, after = (Estimate(**side["figures"]["within"]).value or 0 for side in sides)

    def both(name: str, figures: Sequence[Mapping[str, Any]]) -> list[str]:
        return [wording.show(Estimate(**each[name])) for each in figures]

    return {
        "is_better": after > before,
        "figures": [[wording.LABELS[name], *both(name, [side["figures"] for side in sides])] for name in FIGURES],
        "classes": [
            [title, count, *both("pearson", figures), *both("mae", figures)]
            for (title, count), *figures in zip(trial["held_out"], *(side["classes"] for side in sides), strict=True)
        ],
    }
