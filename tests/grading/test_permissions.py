"""Every address, as everyone."""

import re

import pytest

from grading.models import Script
from tests.grading.addresses import PEOPLE, address, entitled, furnish, routes
from tests.grading.school import set_work


@pytest.fixture
def ids(school):
    return furnish(school)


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
