"""Every address of the site, whoever added it. Its first part says who may use it."""

import re

from django.urls import URLResolver, get_resolver

from grading.models import Correction, LanguageModel, Network, Translator
from grading.services import uploads
from grading.services.release import release_class
from tests.grading.school import FAULTY, work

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
        if "script_id" in route or "reading_id" in route:
            return {"student"}
        return {"student", "classmate"} if "<" in route else {"student", "classmate", "outsider"}
    assert area == "admin", f"Nobody has said who may use {route}"
    return {"admin"}


def furnish(school):
    """A value for each parameter of an address, in a class with everything that could leak."""
    upload = uploads.keep(school.course, "original.txt", b"text")
    reading = school.hand_in_photo(school.student)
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
        "reading_id": reading.pk,
        "student_id": script.student_id,
        "user_id": school.owner.pk,
        "reference_id": school.assignment.references.get().pk,
        "correction_id": correction.pk,
        "network_id": Network.objects.create().pk,
        "translator_id": Translator.objects.create(name="Ours", source_lang="zh", target_lang="en").pk,
        "language_model_id": LanguageModel.objects.create(name="Ours", lang="en").pk,
        "number": 1,
    }


def address(route, ids):
    return "/" + re.sub(r"<\w+:(\w+)>", lambda match: str(ids[match[1]]), route)


def visits(ids):
    """Each route that needs an account, with its address and someone who may use it."""
    for route in routes():
        if route not in PUBLIC | {"logout/"}:
            yield route, address(route, ids), next(name for name in PEOPLE if name in entitled(route))
