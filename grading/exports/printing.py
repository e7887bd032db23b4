"""Marked scripts for paper. Each shows just what its student can see on the site."""

import io
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.db.models import Q
from django.template.loader import get_template, render_to_string
from django.utils.safestring import mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from grading.exports.gradebooks import saw_released
from grading.files.writing import safe_name
from grading.models import Assignment, FinalMark, User
from grading.queries.feedback import released_feedback, visible_references
from grading.queries.insights import marks_in_force
from grading.sheets import rows_of

STYLESHEETS = ("zhupi/zhupi.css", "zhupi/papers.css")


def standalone(title: str, body: str) -> str:
    """A page that needs no other file."""
    css = "".join(Path(str(finders.find(name))).read_text(encoding="utf-8") for name in STYLESHEETS)
    return render_to_string(
        "exports/standalone.html", {"title": title, "body": body, "css": css, "lang": get_language()}
    )


def papers(assignment: Assignment, teacher: User, finals: list[FinalMark]) -> list[tuple[str, str]]:
    """Each one's title, and its HTML."""
    saw_released(teacher, finals)
    references, template = visible_references(assignment), get_template("exports/paper.html")
    return [
        (context["title"], template.render(context))
        for context in (_context(assignment, final, references) for final in finals)
    ]


def released(assignment: Assignment) -> list[FinalMark]:
    finals = marks_in_force(Q(script__assignment=assignment)).select_related("script__student", "human_mark")
    order = ("receipt",) if assignment.hides_names else ("student__number", "student__name")
    return list(finals.order_by(*(f"script__{field}" for field in order)))


def archive(assignment: Assignment, found: list[tuple[str, str]]) -> bytes:
    """A file for each student, and one of them all, to print in one go."""
    stream, taken = io.BytesIO(), Counter[str]()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as target:
        everyone = mark_safe("".join(body for _title, body in found))
        target.writestr(f"{safe_name(_('Whole class'))}.html", standalone(assignment.title, everyone))
        for title, body in found:
            name = safe_name(title)
            taken[name.casefold()] += 1
            suffix = f" ({taken[name.casefold()]})" if taken[name.casefold()] > 1 else ""
            target.writestr(f"{safe_name(_('Scripts'))}/{name}{suffix}.html", standalone(title, body))
    return stream.getvalue()


def _context(assignment: Assignment, final: FinalMark, references: list[str]) -> dict[str, Any]:
    script, student = final.script, final.script.student
    feedback = released_feedback(final, references)
    return {
        "title": script.receipt if assignment.hides_names else f"{student.number} {student.name}".strip(),
        "assignment": assignment,
        "final": final,
        "feedback": feedback,
        "rows": rows_of(script.text, feedback),
        "band": assignment.rubric.band(final.on(assignment.scale)),
    }
