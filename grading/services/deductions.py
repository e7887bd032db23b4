"""Under a rubric of deductions, the findings make the mark."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from grading.errors import RefusedError
from grading.models import Assignment, HumanMark, Script, User
from grading.notes import Feedback
from grading.queries.feedback import feedbacks
from grading.queries.progress import progress_of
from grading.queries.standings import standings
from grading.services.scoring import lock
from language.words import words


def tallies(assignment: Assignment, found: Mapping[int, tuple[str, Feedback]]) -> dict[int, float]:
    """What the deductions leave, by script id. Under another shape of rubric, nothing."""
    rubric = assignment.rubric
    if rubric.shape != "deductions":
        return {}
    length = len(words(assignment.source, assignment.source_lang))
    return {pk: rubric.tally(feedback, text, length, assignment.scale) for pk, (text, feedback) in found.items()}


@transaction.atomic
def give_tallies(assignment: Assignment, teacher: User) -> int:
    """Make the deductions the teacher's mark of each script that has none, and say how many that was.

    A flagged or unread script is left out: it may have few findings and still deserve nothing.
    """
    lock(assignment)
    if not progress_of(assignment).settled:
        raise RefusedError(_("The machine is still reading the scripts. Try again in a moment."))
    if teacher.pk == assignment.second_marker_id:
        raise RefusedError(_("A second marker marks each script separately."))
    machines = {
        row.machine.pk: row.machine
        for row in standings(assignment)
        if row.script and row.machine and not (row.human or row.flags or row.script.sampled)
    }
    scripts = Script.objects.filter(pk__in=machines)
    # These marks rest on the machine's findings, so they neither test it nor teach it.
    given = HumanMark.objects.bulk_create(
        HumanMark(
            script_id=pk,
            marker=teacher,
            mark=mark,
            scale=assignment.scale,
            saw_machine_mark=True,
            calibrates=False,
            machine_mark=machines[pk].on(assignment.scale),
            machine_signature=machines[pk].signature,
        )
        for pk, mark in tallies(assignment, feedbacks(assignment, scripts)).items()
    )
    Script.objects.filter(pk__in=[human.script_id for human in given]).update(edited=True)
    return len(given)
