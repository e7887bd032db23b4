"""The Chinese-English model that ships, alone and in an assignment."""

import pytest
from django.urls import reverse

from grading.services.assignments import set_glossary
from grading.services.release import release_class
from scoring.records import Term
from tests.grading.conftest import fake_models, school, scratch_settings  # noqa: F401
from tests.grading.school import set_work, work
from translator import drafting


@pytest.fixture(scope="module")
def engine():
    return drafting.load("zh", "en")


def test_it_writes_cased_untokenised_english_and_aligns_its_words(engine):
    source = "我不知道她为什么喜欢音乐。"
    (draft,) = engine.draft([source])
    assert draft.text == "I don't know why she likes music."
    assert ("音乐", "music") in [(source[a:b], draft.text[c:d]) for a, b, c, d in draft.alignment]
    assert draft.alternatives


def test_it_carries_numbers_and_names_over(engine):
    (draft,) = engine.draft(["2019年，Zyxquar公司雇用了3.5万人。"])
    assert all(part in draft.text for part in ("2019", "Zyxquar", "35,000"))


def test_it_takes_traditional_characters(engine):
    traditional, simplified = engine.draft(["學生們在圖書館裡讀書。", "学生们在图书馆里读书。"])
    assert traditional == simplified
    assert "library" in simplified.text


def test_a_glossary_term_takes_the_place_of_the_models_own_word(engine):
    (draft,) = engine.draft(["我喜欢这个图书馆。"], {"图书馆": "reading room"})
    assert draft.text == "I like this reading room."


def test_a_draft_follows_a_new_glossary_and_no_student_sees_it_unreviewed(school, client):  # noqa: F811
    school.assignment = assignment = set_work(school.course, references=())
    work("models")
    first = assignment.references.get()
    set_glossary(assignment, [Term(source="图书馆", accepted=("Athenaeum",))])
    work("models")
    draft = assignment.references.get()
    assert (draft.pk, "Athenaeum" in draft.text, "Athenaeum" in first.text) == (first.pk, True, False)

    script = school.hand_in(school.student)
    work()
    release_class(assignment, school.owner)
    client.force_login(school.student)
    page = client.get(reverse("result", args=[script.pk])).text
    assert "opens at eight" in page
    assert "Athenaeum" not in page
