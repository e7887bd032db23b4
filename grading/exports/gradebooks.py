"""Gradebooks as rows. A released mark is given as it was released, so that it is the one that the student has."""

from django.utils.translation import gettext as _

from grading.files.writing import Cell
from grading.models import Assignment, Course, FinalMark, HumanMark, User
from grading.notes import FLAGS
from grading.queries.insights import named_marks
from grading.queries.standings import Standing
from grading.queries.worklist import worklist_of
from grading.services.marks import record_sightings


def of_assignment(assignment: Assignment, teacher: User) -> list[list[Cell]]:
    """It shows the teacher no more than the class list does."""
    standings = worklist_of(assignment, teacher).rows
    comments = dict(assignment.scripts.filter(current=True).values_list("student", "comment"))
    saw_released(teacher, [row.final for row in standings if row.final])
    record_sightings(teacher, [row.machine.pk for row in standings if row.machine and not (row.blind or row.seen)])
    who = [_("Receipt")] if assignment.hides_names else [_("Student number"), _("Name"), _("Group")]
    marks = [_("Mark"), _("Marked out of"), _("State"), _("Machine mark"), _("Manual mark"), _("Second mark")]
    rows: list[list[Cell]] = [[*who, *marks, _("Days late"), _("Late penalty"), _("Comment")]]
    for row in standings:
        student = row.student
        if row.handed_in or not assignment.hides_names:
            names = [row.label] if assignment.hides_names else [student.number, student.name, student.group]
            rows.append([*names, *_marks(row), None if row.hides_first_mark else comments.get(student.pk)])
    return rows


def of_course(course: Course, teacher: User) -> list[list[Cell]]:
    """Released marks only, a column for each assignment that has any."""
    finals = list(named_marks(course, course.students.all()).select_related("script").defer("feedback", "script__text"))
    saw_released(teacher, finals)
    marks = {(final.script.student_id, final.script.assignment_id): final for final in finals}
    assignments = list(course.assignments.filter(pk__in={pk for _student, pk in marks}).order_by("pk"))
    rows: list[list[Cell]] = [
        [_("Student number"), _("Name"), _("Group"), *(f"{each.title} / {each.scale:g}" for each in assignments)]
    ]
    for student in course.students.all():
        own = (_on(marks.get((student.pk, each.pk)), each.scale) for each in assignments)
        rows.append([student.number, student.name, student.group, *own])
    return rows


def saw_released(teacher: User, finals: list[FinalMark]) -> None:
    """A released mark that no human gave is the machine's."""
    record_sightings(teacher, [final.script_id for final in finals if not final.human_mark_id])


def _marks(row: Standing) -> list[Cell]:
    scale = row.assignment.scale
    penalty = row.final.penalty * scale / row.final.scale if row.final else 0 if row.blind else row.penalty
    return [
        _on(row.final, scale) if row.final else row.shown_mark,
        scale,
        _state(row),
        None if row.blind else row.machine_mark,
        None if row.hides_first_mark else _on(row.first, scale),
        None if row.blind else _on(row.second, scale),
        row.days_late or None,
        round(penalty, 2) or None,
    ]


def _on(mark: FinalMark | HumanMark | None, scale: float) -> float | None:
    return round(mark.on(scale), 2) if mark else None


def _state(row: Standing) -> str:
    if row.photos:
        return _("Photos to check")
    if row.script is None:
        return _("Not handed in")
    if row.final:
        state = _("Changed since release") if row.changed or not row.released else _("Released")
    elif row.mark is None:
        state = _("Could not be marked") if row.failed else _("Queued")
    else:
        state = _("Hidden until you have marked it") if row.shown_mark is None else _("Not released")
    return "; ".join([state, *(str(FLAGS.get(flag, flag)) for flag in row.flags)])
