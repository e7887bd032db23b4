"""Random samples for blind marking: in the site by the course's teachers, or in a spreadsheet by anyone."""

import random

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from grading.errors import RefusedError
from grading.evidence.pairs import has_manual_mark
from grading.files.writing import Cell, Rows
from grading.models import Assignment, ClassPass, Script, Sighting, User

_LONGEST_CELL = 32_000
"""Excel's limit, nearly. A longer text goes on in the next cell."""


@transaction.atomic
def draw(assignments: QuerySet[Assignment], size: int) -> int:
    """Among scripts that only the machine has marked. Returns how many there were to draw."""
    passes = ClassPass.objects.filter(assignment__in=assignments, assignment__released_at=None)
    # The suggested ten are needed for calibration, which a drawn script's mark is kept out of.
    suggested = {pk for ids in passes.values_list("suggested", flat=True) for pk in ids}
    unmarked = _unmarked(assignments).filter(sampled=False, machine_mark__isnull=False)
    pool = [
        pk
        for pk, flags in unmarked.values_list("pk", "machine_mark__flags")
        if pk not in suggested and "empty" not in flags
    ]
    if not pool:
        raise RefusedError(
            _("There is no script to draw: each has a manual mark, is drawn already, or is needed for calibration.")
        )
    return Script.objects.filter(pk__in=random.sample(pool, min(size, len(pool)))).update(sampled=True)


def withdraw(assignments: QuerySet[Assignment]) -> None:
    waiting(assignments).update(sampled=False)


def waiting(assignments: QuerySet[Assignment]) -> QuerySet[Script]:
    return _unmarked(assignments).filter(sampled=True)


def needing_an_outsider(assignments: QuerySet[Assignment]) -> QuerySet[Script]:
    """Those whose machine's mark every teacher of the course has seen."""
    seen = Sighting.objects.filter(user=OuterRef("pk"), script=OuterRef(OuterRef("pk")))
    fresh = User.objects.filter(~Exists(seen), courses__assignments=OuterRef("assignment"))
    return waiting(assignments).exclude(Exists(fresh))


def sheets(assignments: QuerySet[Assignment]) -> dict[str, Rows]:
    """What a marker needs, with no name and no mark. Filled in, it can be imported as it is."""
    scripts = list(waiting(assignments).order_by("assignment", "receipt").values_list("assignment", "receipt", "text"))
    drawn = assignments.filter(pk__in={pk for pk, _receipt, _text in scripts}).select_related("course")
    by_id = {assignment.pk: assignment for assignment in drawn.prefetch_related("references")}
    titles = {pk: f"{assignment.course}: {assignment}" for pk, assignment in by_id.items()}
    marks: list[list[Cell]] = [
        [_("Receipt"), _("Assignment"), _("Marked out of"), _("Mark"), _("Second mark"), _("Marker"), _("Translation")],
        *([receipt, titles[pk], by_id[pk].scale, None, None, None, *_cells(text)] for pk, receipt, text in scripts),
    ]
    passages: list[list[Cell]] = [[_("Assignment"), None, _("Text")]]
    for pk, assignment in by_id.items():
        passages.append([titles[pk], _("Source text"), *_cells(assignment.source)])
        for reference in assignment.references.all():
            if reference.approved and not reference.renders:
                passages.append([titles[pk], _("Reference"), *_cells(reference.text)])
    return {_("Scripts"): marks, _("Passages"): passages}


def _unmarked(assignments: QuerySet[Assignment]) -> QuerySet[Script]:
    scripts = Script.objects.filter(assignment__in=assignments, current=True)
    return scripts.exclude(has_manual_mark())


def _cells(text: str) -> list[str]:
    return [text[start : start + _LONGEST_CELL] for start in range(0, len(text), _LONGEST_CELL)]
