"""What holds for every page."""

import subprocess
import sys

from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.models import Script, Student, User
from grading.services import findings
from grading.services.assignments import extend
from grading.services.marks import give_mark
from grading.services.release import release_class
from tests.grading.school import FAULTY, account, work

HOSTILE = "<img src=x onerror=alert(1)>"


def pages(school, script):
    assignment, course = [school.assignment.pk], [school.course.pk]
    of_assignment = "assignment sentences corrections insights passage glossary rubric extensions release"
    return [
        *((school.owner, reverse(name, args=assignment)) for name in of_assignment.split()),
        *((school.owner, reverse(name, args=course)) for name in ("course", "roster", "course_settings")),
        *((school.owner, reverse(name, args=[script.pk])) for name in ("script", "alike")),
        (school.owner, reverse("correction", args=[*assignment, school.assignment.corrections.first().pk])),
        (school.owner, reverse("student", args=[*course, script.student_id])),
        (school.admin, reverse("accounts")),
        (school.student, reverse("my_assignments")),
        (school.student, reverse("my_progress")),
        (school.student, reverse("translate", args=assignment)),
        (school.student, reverse("result", args=[script.pk])),
    ]


def grow(school, count):
    scripts = [script for n in range(count) for script in school.fill(1, f"Rendering {n * 1234567} opens. {FAULTY}")]
    work()
    for script in scripts:
        script.student.user = account(f"user{script.pk}")
        script.student.save()
        give_mark(script, school.owner, 50)
        findings.add(script, school.owner, "target", "opens", 0, category="style", severity="minor")
        extend(school.assignment, script.student, script.handed_in_at)
    work()
    release_class(school.assignment, school.owner)


def test_no_page_takes_more_queries_for_a_larger_class(school, visit):
    script = school.hand_in(school.student, FAULTY)

    def counts():
        found = {}
        for user, page in pages(school, script):
            client = visit(user)
            client.get(page)  # The first visit records what the teacher has seen.
            with CaptureQueriesContext(connection) as queries:
                assert client.get(page).status_code == 200
            found[page] = len(queries)
        return found

    grow(school, 2)
    small = counts()
    grow(school, 12)
    assert counts() == small


def test_users_text_stays_text(school, visit):
    school.change(title=HOSTILE, instructions=HOSTILE, source=f"{HOSTILE}。", segments=[[0, len(HOSTILE)]])
    school.assignment.references.update(text=HOSTILE)
    school.assignment.glossary.create(source=HOSTILE, accepted=[HOSTILE])
    User.objects.update(name=HOSTILE)
    Student.objects.update(name=HOSTILE, group=HOSTILE)
    script, _other = school.hand_in(school.student, HOSTILE), school.hand_in(school.classmate, HOSTILE)
    work()
    remark = {"category": "style", "severity": "minor", "message": f'">{HOSTILE}', "replacement": HOSTILE}
    findings.add(Script.objects.get(pk=script.pk), school.owner, "target", HOSTILE, 0, **remark)
    give_mark(script, school.owner, 50, comment=HOSTILE)
    release_class(school.assignment, school.owner)
    for user, page in pages(school, script):
        text = visit(user).get(page).text
        assert "&lt;img" in text and "<img" not in text, page


def test_the_web_process_does_not_import_torch():
    code = (
        "import sys, grading.wsgi, grading.urls, grading.jobs.app, scoring.keywords; sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")
