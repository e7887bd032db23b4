"""Where each student stands in an assignment: script, marks and state, in a fixed number of queries."""

from dataclasses import dataclass, field
from datetime import datetime

from grading import deadlines
from grading.models import (
    Assignment,
    ClassPass,
    FinalMark,
    HumanMark,
    Job,
    MachineMark,
    Reading,
    Script,
    Sighting,
    Student,
    User,
)
from grading.rubrics import Rubric


@dataclass
class Standing:
    assignment: Assignment
    rubric: Rubric
    student: Student
    script: Script | None = None
    photos: Reading | None = None
    """A later hand-in than `script`, whose text nobody has confirmed yet."""
    corrected_late: bool = False
    """The student changed the text of the script's photos after the deadline."""
    machine: MachineMark | None = None
    humans: list[HumanMark] = field(default_factory=list)
    final: FinalMark | None = None
    """The released mark in force. It may belong to an earlier script of this student's."""
    job: Job | None = None
    """Its analysis, while that is waiting, running or failed."""
    extension: datetime | None = None
    suggested: bool = False
    seen: bool = False
    """The viewer has been shown the machine's mark."""
    blind: bool = False
    """The viewer is to mark it without seeing the machine's mark."""
    hides_first_mark: bool = False
    """The viewer is the second marker, and has not marked it yet."""

    @property
    def label(self) -> str:
        """The student's name, or under anonymous marking the script's receipt."""
        work = self.script or self.photos
        return work.receipt if work and self.assignment.hides_names else str(self.student)

    @property
    def handed_in(self) -> bool:
        return bool(self.script or self.photos)

    @property
    def number(self) -> str:
        return "" if self.handed_in and self.assignment.hides_names else self.student.number

    @property
    def first(self) -> HumanMark | None:
        return next((mark for mark in reversed(self.humans) if not mark.second), None)

    @property
    def second(self) -> HumanMark | None:
        return next((mark for mark in reversed(self.humans) if mark.second), None)

    @property
    def human(self) -> HumanMark | None:
        """The human mark that counts."""
        return self.first or self.second

    @property
    def failed(self) -> bool:
        return self.job is not None and self.job.state == Job.State.FAILED

    @property
    def flags(self) -> list[str]:
        return self.machine.flags if self.machine else []

    @property
    def held(self) -> bool:
        """Flagged, and waiting for a teacher's look."""
        return bool((self.flags or self.corrected_late) and self.script and not self.script.looked_at)

    @property
    def days_late(self) -> int:
        return deadlines.days_late(self.assignment, self.script, self.extension) if self.script else 0

    @property
    def machine_mark(self) -> float | None:
        return self.rubric.round(self.machine.on(self.assignment.scale)) if self.machine else None

    @property
    def likely_range(self) -> str:
        """Where a human's mark should fall nine times in ten."""
        if self.machine is None:
            return ""
        factor = self.assignment.scale / self.machine.scale
        return "–".join(f"{self.rubric.round(edge * factor):g}" for edge in (self.machine.low, self.machine.high))

    @property
    def earned(self) -> float | None:
        """The human mark, or else the machine's with the points of dismissed findings given back."""
        scale = self.assignment.scale
        if self.human:
            return round(self.human.on(scale), 2)
        if self.machine is None:
            return None
        mark = self.rubric.round((self.machine.mark + self.machine.restored) * scale / self.machine.scale)
        return min(scale, mark if self.flags else max(mark, self.rubric.minimum))

    @property
    def penalty(self) -> float:
        assignment = self.assignment
        if assignment.late_rule != Assignment.LateRule.PENALTY:
            return 0
        return round(min(self.earned or 0, self.days_late * assignment.late_penalty * assignment.scale / 100), 2)

    @property
    def mark(self) -> float | None:
        """What a release would give now."""
        earned = self.earned
        return None if earned is None else round(earned - self.penalty, 2)

    @property
    def shown_mark(self) -> float | None:
        """`mark`, unless the viewer is to mark without seeing it."""
        return None if self.blind or self.hides_first_mark else self.mark

    @property
    def released(self) -> bool:
        return bool(self.final and self.script and self.final.script_id == self.script.pk)

    @property
    def changed(self) -> bool:
        """A release would show the student something other than what they have now."""
        if not (self.final and self.script) or self.mark is None:
            return False
        moved = (self.mark, self.assignment.scale) != (self.final.mark, self.final.scale)
        return moved or self.script.edited or not self.released


def class_pass_of(assignment: Assignment) -> ClassPass:
    return ClassPass.objects.defer("data").filter(assignment=assignment).first() or ClassPass()


def standings(assignment: Assignment, viewer: User | None = None, student: Student | None = None) -> list[Standing]:
    """One for each student on the roster, or for the given one. Scripts come without their text.

    Whoever shows a machine's mark from these to the viewer calls `services.marks.record_sightings`.
    """
    students = [student] if student else assignment.course.students.defer("lms_ids", "email")
    rubric = assignment.rubric
    rows = {each.pk: Standing(assignment, rubric, each) for each in students}
    own = {"student": student} if student else {}
    of_scripts = {"script__assignment": assignment} | ({"script__student": student} if student else {})

    by_script: dict[int, Standing] = {}
    for script in assignment.scripts.filter(**own).defer("text", "comment"):
        if row := rows.get(script.student_id):
            by_script[script.pk] = row
            if script.current:
                row.script = script
    current = {row.script.pk: row for row in rows.values() if row.script}

    for machine in MachineMark.objects.filter(**of_scripts).defer("findings", "history", "parts", "lost"):
        if machine.script_id in current:
            current[machine.script_id].machine = machine
    for human in HumanMark.objects.filter(**of_scripts):
        if human.script_id in current:
            current[human.script_id].humans.append(human)
    for final in FinalMark.objects.filter(**of_scripts).only("script", "mark", "scale", "penalty", "human_mark"):
        if final.script_id in by_script:
            by_script[final.script_id].final = final
    for job in Job.objects.filter(state__in=Job.OPEN, **of_scripts).only("script", "state", "message"):
        if job.script_id in current:
            row = current[job.script_id]
            row.job = job
            if row.failed:  # Whatever mark it had was given against an older passage.
                row.machine = None
    for student_id, deadline in assignment.extensions.filter(**own).values_list("student", "deadline"):
        if student_id in rows:
            rows[student_id].extension = deadline
    for reading in assignment.readings.filter(**own).defer("text", "doubts", "problem", "confirmed_text"):
        if reading.student_id and (row := rows.get(reading.student_id)):
            if reading.state == Reading.State.WAITING:
                row.photos = reading
            elif row.script and row.script.reading_id == reading.pk:
                row.corrected_late = deadlines.corrected_late(assignment, reading, row.extension)
    if viewer:
        _blindfold(assignment, current, viewer)
    return list(rows.values())


def standing_of(script: Script, viewer: User | None = None) -> Standing:
    """The standing of this script's student, which is about their current script."""
    return standings(script.assignment, viewer, script.student)[0]


def _blindfold(assignment: Assignment, rows: dict[int, Standing], viewer: User) -> None:
    seen = set(Sighting.objects.filter(script__assignment=assignment, user=viewer).values_list("script", flat=True))
    suggested = set(class_pass_of(assignment).suggested)
    for pk, row in rows.items():
        row.seen = pk in seen
        row.suggested = pk in suggested
        row.hides_first_mark = viewer.pk == assignment.second_marker_id and row.second is None
        calibrating = row.suggested and not row.released
        to_mark = row.human is None and (calibrating or bool(row.script and row.script.sampled))
        row.blind = (to_mark or row.hides_first_mark) and not row.seen
