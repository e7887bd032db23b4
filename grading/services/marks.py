"""Human marks, and the record of who saw the machine's."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from grading.errors import RefusedError
from grading.models import HumanMark, MachineMark, Script, Sighting, User
from grading.services.scoring import lock, request_marks


@transaction.atomic
def give_mark(
    script: Script,
    marker: User,
    mark: float,
    *,
    parts: Sequence[dict[str, Any]] = (),
    comment: str | None = None,
    second: bool | None = None,
) -> HumanMark:
    """Add a human mark. It reaches the student only with a release."""
    assignment = script.assignment
    lock(assignment)
    if not 0 <= mark <= assignment.scale:
        raise RefusedError(_("A mark must be between 0 and %(scale)g.") % {"scale": assignment.scale})
    if second is None:
        second = marker.pk == assignment.second_marker_id
    earlier = script.human_marks.filter(calibrates=True).first()
    if earlier:  # The machine's present mark has learned from that one, so it is no test of the machine.
        before = None if earlier.machine_mark is None else earlier.machine_mark * assignment.scale / earlier.scale
        signature = earlier.machine_signature
    else:
        machine = MachineMark.objects.filter(script=script).first()
        before, signature = (machine.on(assignment.scale), machine.signature) if machine else (None, "")
    human = HumanMark.objects.create(
        script=script,
        marker=marker,
        mark=mark,
        scale=assignment.scale,
        second=second,
        parts=list(parts),
        comment=comment or "",
        saw_machine_mark=script.sightings.filter(user=marker).exists(),
        calibrates=not second and not script.sampled,
        machine_mark=before,
        machine_signature=signature,
    )
    Script.objects.filter(pk=script.pk).update(edited=True, looked_at=True)
    if comment is not None and not second:
        set_comment(script, comment)
    if human.calibrates:
        request_marks(assignment)
    return human


def set_comment(script: Script, comment: str) -> None:
    Script.objects.filter(pk=script.pk).exclude(comment=comment).update(comment=comment, edited=True)


def confirm_look(script: Script) -> None:
    Script.objects.filter(pk=script.pk).update(looked_at=True)


def record_sightings(user: User, script_ids: Iterable[int]) -> None:
    """Call wherever the machine's mark of a script is shown or exported to a teacher."""
    Sighting.objects.bulk_create([Sighting(script_id=pk, user=user) for pk in script_ids], ignore_conflicts=True)
