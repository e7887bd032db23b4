"""The sample course of `serve --demo`. Its people, scripts and manual marks are all made up."""

import tomllib
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string

from grading.jobs.queueing import enqueue
from grading.models import Assignment, Job, Script, Student, User
from grading.rubrics import preset
from grading.services.assignments import create_assignment, set_glossary
from grading.services.courses import create_course
from grading.services.scripts import add_script
from scoring.records import Term

ROLES = ("teacher", "student", "admin")


def prepare() -> list[str]:
    """Fill an empty site, once, and say how to log in."""
    password_file = settings.DATA_DIR / "demo-password"
    if not User.objects.exists():
        password_file.touch(mode=0o600)
        password_file.write_text(get_random_string(10, "abcdefghjkmnpqrstuvwxyz23456789"))
        _fill(password_file.read_text())
    elif not password_file.exists():
        raise CommandError(f"{settings.DATA_DIR} holds a real site. The demo needs a folder of its own.")
    return ["Demo log-ins:", *(f"  {role:8} password: {password_file.read_text()}" for role in ROLES)]


@transaction.atomic
def _fill(password: str) -> None:
    teacher, student, _admin = (
        User.objects.create_user(role, password=password, role=role, name=f"Demo {role}") for role in ROLES
    )
    course = create_course(teacher, "Demo: translation practice", "Asia/Shanghai")
    assignments = tomllib.loads(Path(__file__).with_name("course.toml").read_text(encoding="utf-8"))["assignments"]
    roster = [course.students.create(user=student, name=student.name, number="D01", group="A")]
    for n in range(2, 1 + max(len(each.get("scripts", [])) for each in assignments)):
        roster.append(course.students.create(name=f"Demo student {n}", number=f"D{n:02}", group="AB"[n % 2]))
    tonight = timezone.now().astimezone(course.zone).replace(hour=23, minute=59, second=0, microsecond=0)
    for entry in assignments:
        rubric, scale = preset(entry["rubric"])
        days = entry.get("due_in_days")
        assignment = Assignment(
            course=course,
            scale=scale,
            rubric_data=rubric.model_dump(),
            deadline=None if days is None else tonight + timedelta(days=days),
            **entry["settings"],
        )
        create_assignment(assignment, [(text, None) for text in entry.get("references", [])])
        set_glossary(assignment, [Term(**term) for term in entry.get("glossary", [])])
        _hand_in(assignment, roster, entry.get("scripts", []))


def _hand_in(assignment: Assignment, roster: list[Student], scripts: list[dict[str, Any]]) -> None:
    marks = {}
    # The demo student, who is first, is left something to hand in wherever there are fewer scripts than students.
    for student, entry in zip(roster[len(roster) - len(scripts) :], scripts, strict=True):
        earlier = min(timezone.now(), assignment.deadline or timezone.now()) - timedelta(hours=student.pk)
        script = add_script(assignment, student, entry["text"], way=Script.Way.HANDED_IN, handed_in_at=earlier)
        if "mark" in entry:
            marks[str(script.pk)] = entry["mark"]
    if marks:
        enqueue("demo.mark_and_release", Job.Queue.SCORING, assignment_id=assignment.pk, marks=marks)
