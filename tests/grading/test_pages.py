"""What holds for every page."""

import subprocess
import sys

from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from grading.models import Course, Reading, Script, Student, Upload, User
from grading.services import findings
from grading.services.assignments import extend
from grading.services.marks import give_mark
from grading.services.release import release_class
from tests.grading.addresses import furnish, visits
from tests.grading.school import FAULTY, account, work

HOSTILE = "<img src=x onerror=alert(1)>"


def pages(school, ids, visit):
    """Each route that answers a GET with a page, with a client that may open it and its address."""
    for route, url, name in visits(ids):
        client = visit(getattr(school, name))
        response = client.get(url)  # This first visit also records what the teacher has seen.
        if response.status_code == 200:
            yield route, client, url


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
    ids = furnish(school)

    def counts():
        found = {}
        for route, client, url in pages(school, ids, visit):
            with CaptureQueriesContext(connection) as queries:
                client.get(url).getvalue()
            found[route] = len(queries)
        return found

    grow(school, 2)
    small = counts()
    grow(school, 12)
    assert counts() == small and len(small) > 40


def test_no_act_takes_more_queries_for_a_larger_class(school, visit):
    def counts():
        script, assignment = Script.objects.last(), school.assignment
        client, found = visit(school.owner), []
        for name, pk, values in [
            ("finding", script.pk, {"side": "target", "quote": "ten", "category": "style", "severity": "minor"}),
            ("script", script.pk, {"mark": 70, "next": ""}),
            ("accept_rendering", script.pk, {"segment": 0}),
            ("release", assignment.pk, {"changed": "on"}),
        ]:
            with CaptureQueriesContext(connection) as queries:
                client.post(reverse(name, args=[pk]), values)
            found.append(len(queries))
            work()
        return found

    grow(school, 2)
    small = counts()
    grow(school, 12)
    assert all(after <= before for before, after in zip(small, counts(), strict=True))


def test_users_text_stays_text(school, visit):
    ids = furnish(school)
    school.change(title=HOSTILE, instructions=HOSTILE, source=f"{HOSTILE}。", segments=[[0, len(HOSTILE)]])
    school.assignment.references.update(text=HOSTILE)
    school.assignment.glossary.create(source=HOSTILE, accepted=[HOSTILE])
    school.assignment.corrections.update(quote=HOSTILE, message=HOSTILE)
    for model in (User, Student, Course, Upload):
        model.objects.update(name=HOSTILE)
    Reading.objects.update(text=HOSTILE, problem=HOSTILE, confirmed_text=HOSTILE * 2, confirmed_at=timezone.now())
    Student.objects.update(group=HOSTILE)
    script, _other = school.hand_in(school.student, HOSTILE), school.hand_in(school.classmate, HOSTILE)
    work()
    remark = {"category": "style", "severity": "minor", "message": f'">{HOSTILE}', "replacement": HOSTILE}
    findings.add(Script.objects.get(pk=script.pk), school.owner, "target", HOSTILE, 0, **remark)
    give_mark(script, school.owner, 50, comment=HOSTILE)
    work()
    release_class(school.assignment, school.owner, include_changed=True)
    for route, client, url in pages(school, ids | {"script_id": script.pk}, visit):
        response = client.get(url)
        if response["Content-Type"].startswith("text/html"):
            assert "&lt;img" in response.text and "<img src=x" not in response.text, route


def test_the_web_process_does_not_import_torch_or_the_photo_reader():
    code = (
        "import sys, grading.wsgi, grading.urls, grading.jobs.app, grading.jobs.supervising, scoring.keywords; "
        "sys.exit(bool({'torch', 'onnxruntime', 'cv2'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")
