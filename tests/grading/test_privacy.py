"""What a student can reach, the audit log, and export and erasure."""

import io
import json
import re
import zipfile
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.urls import reverse
from django.utils import timezone

from grading import storage
from grading.models import FinalMark, Import, MachineMark, Script, Sighting, User
from grading.services import readings, uploads
from grading.services.assignments import extend, set_glossary
from grading.services.marks import give_mark
from grading.services.release import release_class, release_script
from grading.services.scripts import save_draft
from scoring.records import Term
from tests.grading.school import FAULTY, work
from tests.grading.test_permissions import address, routes


def unzipped(response):
    with zipfile.ZipFile(io.BytesIO(response.content)) as zipped:
        return {name: zipped.read(name).decode(errors="replace") for name in zipped.namelist()}


def all_that_a_student_sees(client, script):
    ids = {"assignment_id": script.assignment_id, "script_id": script.pk, "reading_id": script.reading_id, "number": 1}
    seen = []
    for route in routes():
        if route.startswith("learn/"):
            for headers in ({}, {"HX-Request": "true"}):
                for send in (client.get, client.post):
                    response = send(address(route, ids), headers=headers, follow=True)
                    zipped = response.get("Content-Type") == "application/zip"
                    seen.append(str(unzipped(response)) if zipped else response.getvalue().decode(errors="replace"))
    return "\n".join(seen)


def test_no_page_fragment_or_export_gives_a_student_a_mark_or_reference_early(school, visit):
    set_glossary(school.assignment, [Term(source="图书馆", accepted=["athenaeum"])])
    reading = school.hand_in_photo(school.student)
    script = readings.confirm(reading, FAULTY, None, "")
    school.hand_in(school.classmate, "The classmate's own words.")
    work()
    give_mark(script, school.owner, 61.37, comment="A private remark")
    work()
    secrets = ["61.37", "A private remark", "Check this word", "unbars", "athenaeum", "own words"]

    def leaked():
        seen = all_that_a_student_sees(visit(school.student), script)
        return [secret for secret in secrets if secret in seen]

    assert leaked() == []
    extend(school.assignment, school.line(school.classmate), timezone.now() + timedelta(days=1))
    release_class(school.assignment, school.owner)
    assert leaked() == secrets[:3]
    school.assignment.extensions.all().delete()
    give_mark(script, school.owner, 48.21, comment="Second thoughts")
    secrets += ["48.21", "Second thoughts"]
    assert leaked() == secrets[:4]
    school.change(published=False)
    assert leaked() == []


@pytest.mark.parametrize("page", ["/login/", "/no-such-page/", "/static/zhupi/seal.svg"])
def test_every_answer_carries_the_content_security_policy(school, client, page):
    policy = client.get(page)["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_no_page_script_or_style_names_another_site(settings):
    folders = [*settings.TEMPLATES[0]["DIRS"], settings.PACKAGE_DIR / "static"]
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    assert len(files) > 50
    assert [path for path in files if re.search(r"https?://(?!www\.w3\.org/)", path.read_text("utf-8"))] == []


def test_an_upload_is_only_ever_a_download(school, visit):
    upload = uploads.keep(school.course, '../"essay".html', b"<script>alert(1)</script>")
    script = school.hand_in(school.student, original=upload)
    response = visit(school.owner).get(reverse("original", args=[script.pk]))
    assert response["Content-Disposition"].startswith("attachment")
    assert (response["Content-Type"], response["X-Content-Type-Options"]) == ("application/octet-stream", "nosniff")
    assert visit(school.owner).get(f"/{upload.file.name}").status_code == 404


def test_the_audit_log_has_every_mark_and_release_with_what_it_replaced(school, visit):
    script = school.hand_in(school.student)
    work()
    release_class(school.assignment, school.owner)
    give_mark(script, school.owner, 70)
    give_mark(script, school.colleague, 50, second=True)
    give_mark(script, school.owner, 75)
    release_script(script, school.owner)
    client = visit(school.admin)
    changes = client.get(reverse("audit_marks"), {"q": "001"}).context["changes"]
    assert [(each.actor, each.action, each.before, each.after) for each in reversed(changes)] == [
        ("owner", "Released the machine's mark", None, 90),
        ("owner", "Gave a mark", None, 70),
        ("colleague", "Gave a second mark", None, 50),
        ("owner", "Gave a mark", 70, 75),
        ("owner", "Released a teacher's mark", 90, 75),
    ]
    sheet = client.get(reverse("audit_marks"), {"csv": ""}).text.splitlines()
    assert len(sheet) == 6 and sheet[1].endswith("Translation I,The library,90,75,100")
    assert client.get(reverse("audit_marks"), {"q": "nobody"}).context["changes"] == []
    assert not Sighting.objects.filter(user=school.admin).exists()


def test_the_audit_log_keeps_anonymous_marking_anonymous(school, visit):
    school.change(anonymous=True)
    give_mark(school.hand_in(school.classmate), school.owner, 70)
    client = visit(school.admin)
    assert "Classmate" not in client.get(reverse("audit_marks")).text
    assert client.get(reverse("audit_marks"), {"q": "Classmate"}).context["changes"] == []


@pytest.fixture
def zelda(school):
    """A student who has left a trace, with her name in it, wherever one can be left."""
    User.objects.filter(pk=school.student.pk).update(username="zelda", name="Zelda Q")
    school.course.students.filter(user=school.student).update(name="Zelda Q", email="zelda@example.org")
    line = school.line(school.student)
    school.colleague.courses.get().students.create(user=school.student, name="Zelda Q")
    uploads.keep(school.course, "zelda-replaced.txt", b"Zelda's first file")
    school.hand_in(school.student, "Zelda's first try.")
    script = school.hand_in(
        school.student, "Zelda's bookshop.", original=uploads.keep(school.course, "z.txt", b"Zelda")
    )
    school.hand_in(school.classmate, original=uploads.keep(school.course, "mine.txt", b"The classmate's file"))
    save_draft(school.assignment, line, "Zelda's draft")
    sheet = Import.objects.create(kind="roster", file=ContentFile(b"Zelda Q,001", "x"), done_at=timezone.now())
    sheet.students.add(line)
    work()
    give_mark(script, school.owner, 61, comment="Well done, Zelda")
    work()
    release_class(school.assignment, school.owner)
    script.second_looks.create(message="Zelda asks")
    give_mark(script, school.owner, 48.21)
    return reverse("account_data", args=[school.student.pk])


def test_the_admins_export_has_all_of_one_student_and_nothing_of_others(school, zelda, visit):
    files = unzipped(visit(school.admin).post(zelda, {"export": ""}))
    data = json.loads(files["data.json"])
    (course,) = [course for course in data["courses"] if course["scripts"]]
    first, second = course["scripts"]
    assert (len(data["courses"]), first["text"], files[second["file"]]) == (2, "Zelda's first try.", "Zelda")
    assert [mark["mark"] for mark in second["released_marks"] + second["human_marks"]] == [61, 61, 48.21]
    assert second["machine_mark"] and course["drafts"][0]["text"] == "Zelda's draft"
    assert not re.search("lassmate|unbars", str(files))
    assert "Exported" in visit(school.admin).get(reverse("audit_accounts")).text


def test_erasure_leaves_no_trace_and_moves_no_other_mark(school, zelda, visit, django_capture_on_commit_callbacks):
    def everything():
        rows = [list(model._base_manager.values()) for model in apps.get_models()]
        return str([rows, [storage.default_storage.open(name).read() for name in storage.names_in()]]).lower()

    others = list(FinalMark.objects.filter(script__student__user=school.classmate).values())
    visit(None).post(reverse("login"), {"username": "Zelda", "password": "wrong"})
    client = visit(school.admin)
    assert "Nothing was erased" in client.post(zelda, {"erase": "", "name": "Classmate"}).text
    assert "zelda" in everything()
    with django_capture_on_commit_callbacks(execute=True):
        client.post(zelda, {"erase": "", "name": " zelda  q"})
    work()
    assert "zelda" not in everything() and "the classmate's file" in everything()
    assert list(FinalMark.objects.values()) == others
    assert "Erased" in client.get(reverse("audit_accounts")).text
    assert "Classmate" in visit(school.owner).get(school.assignment.get_absolute_url()).text


def test_a_student_without_an_account_can_be_found_and_erased(school, visit):
    script, other = school.fill(2)
    work()
    client = visit(school.admin)
    page = reverse("student_data", args=[script.student_id])
    assert page in client.get(reverse("accounts"), {"q": script.student.number}).text
    client.post(page, {"erase": "", "name": script.student.name})
    work()
    assert (Script.objects.get(), MachineMark.objects.get().script) == (other, other)
