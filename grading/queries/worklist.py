"""What a teacher should look at next."""

from dataclasses import dataclass

from grading.models import Assignment, SecondLook, User
from grading.queries.standings import Standing, class_pass_of, standings


@dataclass
class Worklist:
    rows: list[Standing]
    """The whole roster, in the order of the class list."""
    is_second_marker: bool
    suggested: list[Standing]
    sampled: list[Standing]
    flagged: list[Standing]
    asked: list[Standing]
    least_certain: list[Standing]
    unmarked: list[Standing]

    @property
    def scripts(self) -> list[Standing]:
        return [row for row in self.rows if row.script]

    @property
    def unconfirmed(self) -> list[Standing]:
        return [row for row in self.rows if row.photos]

    @property
    def to_calibrate(self) -> list[Standing]:
        return [row for row in self.suggested if row.human is None and not row.released]

    @property
    def to_check(self) -> list[Standing]:
        return self.sampled + self.flagged + self.asked + [row for row in self.least_certain if not row.released]

    def after(self, done: Standing) -> Standing | None:
        """The script to mark after this one. Nothing follows the last of the suggested: the rest are marked anew."""
        if self.is_second_marker:
            queue = self.unmarked
        elif done.suggested:
            queue = self.to_calibrate
        else:
            queue = self.to_check + self.unmarked
        return next((row for row in queue if row.student != done.student), None)


def worklist_of(assignment: Assignment, teacher: User) -> Worklist:
    rows = standings(assignment, teacher)
    if assignment.hides_names:  # The roster's order would give the names away.
        rows.sort(key=lambda row: (not row.handed_in, row.label))
    by_script = {row.script.pk: row for row in rows if row.script}
    second = teacher.pk == assignment.second_marker_id
    unmarked = {pk: row for pk, row in by_script.items() if (row.second if second else row.human) is None}
    asking = SecondLook.objects.filter(script__assignment=assignment, answered_at=None)
    askers = set(asking.values_list("script__student", flat=True))
    return Worklist(
        rows=rows,
        is_second_marker=second,
        suggested=[row for row in rows if row.suggested],
        sampled=[row for row in unmarked.values() if row.script and row.script.sampled],
        flagged=[row for row in unmarked.values() if row.held or row.failed],
        asked=[row for row in rows if row.student.pk in askers],
        least_certain=[unmarked[pk] for pk in class_pass_of(assignment).least_certain if pk in unmarked],
        unmarked=list(unmarked.values()),
    )
