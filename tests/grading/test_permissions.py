"""Every address, as everyone. The address's first part says who may use it."""

import re

import pytest
from django.urls import URLResolver, get_resolver

from grading.models import Correction, LanguageModel, Script, Translator
from grading.services import uploads
from grading.services.release import release_class
from tests.grading.school import FAULTY, set_work, work

PUBLIC = {"setup/", "login/", "join/", "language/", "reset/", "health/"}
ANY_ACCOUNT = {"", "logout/", "password/"}
PEOPLE = ("owner", "colleague", "student", "classmate", "outsider", "admin", "anonymous")


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def entitled(route):
    if route in PUBLIC:
        return set(PEOPLE)
    if route in ANY_ACCOUNT:
        return set(PEOPLE) - {"anonymous"}
    area = route.partition("/")[0]
    if area == "teach":
        return {"owner"} if "<" in route else {"owner", "colleague", "admin"}
    if area == "learn":
        if "script_id" in route:
            return {"student"}
        return {"student", "classmate"} if "<" in route else {"student", "classmate", "outsider"}
    assert area == "admin", f"Nobody has said who may use {route}"
    return {"admin"}


@pytest.fixture
def ids(school):
    """A value for each parameter of an address, in a class with everything that could leak."""
    upload = uploads.keep(school.course, "original.txt", b"text")
    script = school.hand_in(school.student, FAULTY, original=upload)
    school.hand_in(school.classmate)
    school.change(original=upload)
    school.assignment.references.update(original=upload)
    work()
    release_class(school.assignment, school.owner)
    correction = Correction.objects.create(
        assignment=school.assignment, quote="opens", category="style", severity="minor"
    )
    return {
        "course_id": school.course.pk,
        "assignment_id": school.assignment.pk,
        "script_id": script.pk,
        "student_id": script.student_id,
        "user_id": school.owner.pk,
        "reference_id": school.assignment.references.get().pk,
        "correction_id": correction.pk,
        "translator_id": Translator.objects.create(name="Ours", source_lang="zh", target_lang="en").pk,
        "language_model_id": LanguageModel.objects.create(name="Ours", lang="en").pk,
        "number": 1,
    }


def address(route, ids):
    return "/" + re.sub(r"<\w+:(\w+)>", lambda match: str(ids[match[1]]), route)


@pytest.mark.parametrize("route", list(routes()))
def test_only_those_entitled_get_an_answer(route, school, ids, visit):
    url, allowed = address(route, ids), entitled(route)
    for name in sorted(set(PEOPLE) - allowed):
        client = visit(getattr(school, name, None))
        statuses = [client.get(url), client.post(url)]
        if name == "anonymous":
            assert all(response.status_code == 302 and response.url.startswith("/login/") for response in statuses)
        else:
            assert statuses[0].status_code in (404, 405), name
            assert statuses[1].status_code in (404, 405), name
            assert 404 in [response.status_code for response in statuses], name
    for name in sorted(allowed):
        client = visit(getattr(school, name, None))
        response = client.get(url)
        if response.status_code == 405:
            response = client.post(url)
        assert response.status_code in (200, 302), name


@pytest.mark.parametrize("route", [route for route in routes() if re.match("teach.*_id>.*_id>", route)])
def test_a_teachers_own_course_is_no_way_into_anothers(route, school, ids, visit):
    course = school.colleague.courses.get()
    url = address(route, ids | {"course_id": course.pk, "assignment_id": set_work(course).pk})
    assert visit(school.colleague).post(url).status_code == 404


def test_a_hidden_assignment_is_hidden_from_its_students(school, ids, visit):
    school.change(published=False)
    client = visit(school.student)
    for route in routes():
        if route.startswith("learn/") and "<" in route:
            assert client.post(address(route, ids)).status_code == 404
    for page in ("/learn/", "/learn/progress/"):
        assert "The library" not in client.get(page).text


def test_a_co_teacher_has_access_until_removed(school, ids, visit):
    page = Script.objects.get(pk=ids["script_id"]).get_absolute_url()
    visit(school.owner).post(f"/teach/courses/{school.course.pk}/teachers/", {"username": "Colleague"})
    assert "bookshop" in visit(school.colleague).get(page).text
    visit(school.owner).post(f"/teach/courses/{school.course.pk}/teachers/{school.colleague.pk}/remove/")
    assert visit(school.colleague).get(page).status_code == 404
