"""The teacher's own Moodle worksheet or Canvas gradebook. Students will see it, so only released marks go in."""

from django.db.models import F, Q
from django.db.models.fields.json import KT
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from grading.exports.gradebooks import saw_released
from grading.files import platforms
from grading.files.errors import FileError
from grading.imports.matching import platform_ids
from grading.imports.plans import Plan, Sheet, roster_of, students_of
from grading.queries.insights import marks_in_force


class PlatformPlan(Plan):
    kind = "platform"
    heading = gettext_lazy("Fill in a Moodle worksheet or Canvas gradebook")
    help = gettext_lazy(
        "Give the grading worksheet from Moodle, or the gradebook exported from Canvas. You get it back with the "
        "released marks in it, and nothing else changed, ready to upload there."
    )
    layout = platforms.LAYOUT
    columns = (gettext_lazy("Student"), gettext_lazy("Before"), gettext_lazy("After"))
    template = "exports/platform.html"

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        assignment = self.upload.assignment
        assert assignment
        if assignment.hides_names:
            raise FileError(_("Names are hidden until the marks are released."))
        students = students_of(assignment.course)
        finals = marks_in_force(Q(script__assignment=assignment)).defer("feedback")
        rows = list(finals.annotate(student=F("script__student"), comment=KT("feedback__comment")))
        if not rows:
            raise FileError(_("No marks have been released yet."))
        results = {
            final.student: platforms.Result(
                final.on(assignment.scale), final.comment or "", platform_ids(students[final.student], assignment)
            )
            for final in rows
        }
        self.filled = platforms.fill(
            self.upload.name,
            self.upload.read(),
            roster_of(students),
            results,
            assignment.title,
            assignment.scale,
            sheet.choices,
        )
        sheet.table, self.rows = self.filled.table, self.filled.changes
        assert self.upload.user
        saw_released(self.upload.user, list(rows))
