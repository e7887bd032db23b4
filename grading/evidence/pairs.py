"""Each script's manual marks beside the machine's, and whether they are a fair test of it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from grading.models import Assignment, CheckMark, HumanMark, Network, Script
from grading.templatetags.zhupi import language_label

REASONS = {
    "unmarked": gettext_lazy("The machine has not marked the script"),
    "blank": gettext_lazy("The script is blank"),
    "training": gettext_lazy("Used to train the network"),
    "calibration": gettext_lazy("Used to calibrate the machine's marks"),
    "seen": gettext_lazy("The marker had seen the machine's mark"),
}
DIMENSIONS = {
    "assignment": gettext_lazy("Assignment"),
    "course": gettext_lazy("Course"),
    "marker": gettext_lazy("Marker"),
    "languages": gettext_lazy("Language pair"),
    "version": gettext_lazy("Model version"),
    "group": gettext_lazy("Group"),
}

Category = tuple[str, int]
"""A label, and an id that keeps namesakes apart."""


class Manual(NamedTuple):
    """A manual mark, as a share of its scale."""

    role: int
    """The teacher, the second marker, then the admin's first and second check."""
    share: float
    marker: Category
    blind: bool
    calibrates: bool = False
    machine_share: float | None = None
    machine_signature: str = ""


@dataclass(frozen=True)
class Pair:
    script: int
    receipt: str
    scale: float
    machine: float
    human: float
    human2: float | None
    categories: dict[str, Category]
    """By the keys of DIMENSIONS."""
    left_out: str = ""
    """A key of REASONS, if the verdict cannot count it."""

    @property
    def difference(self) -> float:
        return self.machine - self.human

    @property
    def reason(self) -> str:
        return str(REASONS.get(self.left_out, ""))

    def on(self, scale: float) -> "Pair":
        if scale == self.scale:
            return self
        machine, human, human2 = (
            mark and _on(mark / self.scale, scale) for mark in (self.machine, self.human, self.human2)
        )
        return replace(self, scale=scale, machine=machine or 0, human=human or 0, human2=human2)


def has_manual_mark() -> Q:
    """A condition on scripts."""
    return Q(pk__in=HumanMark.objects.values("script")) | Q(pk__in=CheckMark.objects.values("script"))


def manual_marks(assignments: QuerySet[Assignment]) -> dict[int, list[Manual]]:
    """By script, the oldest first."""
    found = defaultdict(list)
    humans = HumanMark.objects.filter(script__assignment__in=assignments).values_list(
        *("script", "second", "mark", "scale", "marker", "marker__name", "marker__username"),
        *("saw_machine_mark", "calibrates", "machine_mark", "machine_signature"),
    )
    for script, second, mark, scale, marker, name, username, saw, calibrates, machine, signature in humans:
        before = None if machine is None else machine / scale
        found[script].append(
            Manual(second, mark / scale, (name or username, marker), not saw, calibrates, before, signature)
        )
    checks = CheckMark.objects.filter(script__assignment__in=assignments)
    for script, second, mark, scale, name, blind in checks.values_list(
        "script", "second", "mark", "scale", "marker", "blind"
    ):
        found[script].append(Manual(2 + second, mark / scale, (name or _("Imported"), 0), blind))
    return found


def standing(marks: Iterable[Manual]) -> list[Manual]:
    """The latest of each role, in the order of the roles. One person is never both of two markers."""
    latest = {mark.role: mark for mark in marks}
    if 0 in latest and 1 in latest and latest[0].marker == latest[1].marker:
        del latest[1]
    return sorted(latest.values())


def pairs_of(assignments: QuerySet[Assignment]) -> list[Pair]:
    """One for each script that has a manual mark, on its assignment's scale."""
    manual = manual_marks(assignments)
    trained_on = {
        pk for ids in Network.objects.filter(ever_active=True).values_list("trained_on", flat=True) for pk in ids
    }
    shown = assignments.select_related("course").only("scale", "title", "source_lang", "target_lang", "course__name")
    settings = {each.pk: (each.scale, _categories(each)) for each in shown}
    scripts = Script.objects.filter(has_manual_mark(), assignment__in=assignments).order_by("pk")
    pairs = []
    for pk, receipt, assignment, group, mark, out_of, flags, signature in scripts.values_list(
        *("pk", "receipt", "assignment", "student__group"),
        *(f"machine_mark__{name}" for name in ("mark", "scale", "flags", "signature")),
    ):
        if pk not in manual or assignment not in settings:  # It came while this was being read.
            continue
        left_out = _reason(manual[pk], flags, pk in trained_on)
        # A marker who thought again after seeing the machine's mark is counted by what they gave blind.
        first, *others = standing(each for each in manual[pk] if each.blind or left_out)
        share = mark / out_of if out_of else 0
        if first.calibrates and first.machine_share is not None:  # The machine's mark has learned from this one since.
            share, signature = first.machine_share, first.machine_signature
        scale, categories = settings[assignment]
        own = {"marker": first.marker, "version": (signature or "", 0), "group": (group, 0)}
        second = _on(others[0].share, scale) if others else None
        pairs.append(
            Pair(pk, receipt, scale, _on(share, scale), _on(first.share, scale), second, categories | own, left_out)
        )
    return pairs


def _reason(marks: list[Manual], flags: list[str] | None, trained_on: bool) -> str:
    applies = {
        "unmarked": flags is None,
        "blank": "empty" in (flags or ()),
        "training": trained_on,
        "calibration": any(mark.calibrates for mark in marks),
        "seen": not any(mark.blind for mark in marks),
    }
    return next((reason for reason in REASONS if applies[reason]), "")


def _categories(assignment: Assignment) -> dict[str, Category]:
    return {
        "assignment": (f"{assignment.course}: {assignment}", assignment.pk),
        "course": (assignment.course.name, assignment.course_id),
        "languages": (f"{language_label(assignment.source_lang)} → {language_label(assignment.target_lang)}", 0),
    }


def _on(share: float, scale: float) -> float:
    return round(share * scale, 4)
