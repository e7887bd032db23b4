"""Giving marks to students."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from grading.errors import RefusedError
from grading.models import Assignment, ClassPass, FinalMark, Script, User
from grading.queries.feedback import feedbacks
from grading.queries.progress import progress_of
from grading.queries.standings import Standing, standing_of, standings
from grading.services.scoring import lock


@dataclass
class Plan:
    """What a bulk release would do with each script."""

    settled: bool
    new: list[Standing] = field(default_factory=list)
    changed: list[Standing] = field(default_factory=list)
    held: list[Standing] = field(default_factory=list)
    unmarked: list[Standing] = field(default_factory=list)
    unconfirmed: list[Standing] = field(default_factory=list)
    """Their last hand-in is photos whose text nobody has confirmed."""
    calibrated: bool = False
    """A teacher's marks have set the level of the machine's."""

    @property
    def unchecked(self) -> bool:
        return not self.calibrated and any(row.human is None for row in self.new)


def plan_release(assignment: Assignment) -> Plan:
    plan = Plan(progress_of(assignment).settled)
    for row in standings(assignment):
        plan.calibrated |= any(human.calibrates for human in row.humans)
        if row.photos:
            plan.unconfirmed.append(row)
            continue
        if row.script is None or (row.released and not row.changed):
            continue
        if not _is_ready(row, plan.settled):
            plan.unmarked.append(row)
        elif row.held:
            plan.held.append(row)
        else:
            (plan.changed if row.released else plan.new).append(row)
    return plan


@transaction.atomic
def release_class(assignment: Assignment, teacher: User, *, include_changed: bool = False) -> Plan:
    """Release every mark that is ready, and freeze the class. Marks already released move only if asked."""
    lock(assignment)
    plan = plan_release(assignment)
    rows = plan.new + (plan.changed if include_changed else [])
    if not rows:
        raise RefusedError(_("No mark is ready to be released."))
    _release(assignment, rows, teacher)
    assignment.released_at = assignment.released_at or timezone.now()
    assignment.save(update_fields=["released_at"])
    if plan.settled:
        ClassPass.objects.filter(assignment=assignment).update(frozen=True)
    return plan


@transaction.atomic
def release_script(script: Script, teacher: User) -> None:
    """Release one script, which the teacher has in front of them."""
    lock(script.assignment)
    row = standing_of(script)
    if row.script != script or row.photos:
        raise RefusedError(_("The student has handed in a newer script."))
    if not _is_ready(row, progress_of(script.assignment).settled):
        raise RefusedError(_("The machine's mark is not ready yet. Wait for it, or give your own."))
    if row.changed or not row.released:
        _release(script.assignment, [row], teacher)


def release_practice(assignment: Assignment) -> None:
    """Give each new attempt its feedback. Call within a transaction that has locked the assignment."""
    rows = [row for row in standings(assignment) if row.machine and not row.job and not row.released]
    _release(assignment, rows, None)


def _is_ready(row: Standing, settled: bool) -> bool:
    return row.human is not None or (row.machine is not None and settled)


def _release(assignment: Assignment, rows: Sequence[Standing], teacher: User | None) -> None:
    by_script = {row.script.pk: row for row in rows if row.script}
    scripts = Script.objects.filter(pk__in=by_script)
    finals = []
    for pk, (_text, feedback) in feedbacks(assignment, scripts).items():
        row = by_script[pk]
        assert row.mark is not None
        # The machine's points explain the machine's mark only.
        feedback.notes = [replace(note, points=0) if row.human else note for note in feedback.notes if note.counts]
        if row.human or (row.machine and row.machine.restored):
            feedback.lost = {}
        finals.append(
            FinalMark(
                script_id=pk,
                mark=row.mark,
                scale=assignment.scale,
                penalty=row.penalty,
                human_mark=row.human,
                signature=row.machine.signature if row.machine else "",
                feedback=asdict(feedback),
                released_by=teacher,
            )
        )
    FinalMark.objects.bulk_create(finals)
    scripts.update(edited=False)
    if teacher:
        scripts.update(looked_at=True)
