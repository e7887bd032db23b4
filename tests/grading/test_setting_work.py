"""Courses' assignments: the passage, references, machine drafts, glossary and rubric."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from grading.models import Assignment, ScriptAnalysis
from grading.queries.passages import passage_of
from grading.tasks import drafting
from scoring.records import Term
from tests.grading.school import GOOD, REFERENCE, SOURCE, set_work, work
from translator.drafting import Draft

NEW = {
    "title": "New",
    "source_lang": "zh",
    "target_lang": "en",
    "late_rule": "accept",
    "late_penalty": 5,
    "max_attempts": 3,
    "references-TOTAL_FORMS": 3,
    "references-INITIAL_FORMS": 0,
}


@pytest.fixture
def post(school, visit):
    def send(name, values, *more):
        response = visit(school.owner).post(reverse(name, args=[school.assignment.pk, *more]), values, follow=True)
        school.assignment.refresh_from_db()
        return response

    return send


def table(prefix, rows):
    cells = {f"{prefix}-{i}-{name}": value for i, row in enumerate(rows) for name, value in row.items()}
    return cells | {f"{prefix}-TOTAL_FORMS": len(rows), f"{prefix}-INITIAL_FORMS": 0}


def test_an_assignment_is_set_from_files_and_pasted_references(school, visit):
    values = NEW | {
        "file": SimpleUploadedFile("source.txt", SOURCE.encode("gbk")),
        "references-0-text": REFERENCE,
        "references-2-file": SimpleUploadedFile("other.txt", GOOD.encode()),
        "preset": "cet",
        "scale": 30,
    }
    visit(school.owner).post(reverse("new_assignment", args=[school.course.pk]), values)
    assignment = Assignment.objects.get(title="New")
    assert assignment.sentences == ["图书馆八点开门。", "学生可以借十本书。"]
    assert passage_of(assignment).references == (REFERENCE, GOOD)
    assert (assignment.original.name, assignment.scale, assignment.rubric.bands[0].lowest) == ("source.txt", 30, 26)


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({}, "Paste the text"),
        ({"text": SOURCE, "target_lang": "zh"}, "two different languages"),
        ({"text": SOURCE, "scale": "nan"}, "Enter a number"),
        ({"text": SOURCE, "deadline": "0001-01-01T00:00"}, "Check the year"),
    ],
)
def test_a_bad_assignment_is_explained(school, visit, values, complaint):
    assert complaint in visit(school.owner).post(reverse("new_assignment", args=[school.course.pk]), NEW | values).text
    assert Assignment.objects.count() == 1


def test_a_machine_draft_counts_only_once_the_teacher_approves_it(school, visit, monkeypatch):
    class Engine:
        def draft(self, sentences, glossary):
            return [Draft("Library open.", 0.3, ["Library is open."], [(0, 3, 0, 7)]) for _ in sentences]

    monkeypatch.setattr("translator.drafting.available", lambda source, target: True)
    monkeypatch.setattr(drafting, "load_engine", lambda *pair: Engine())
    assignment = set_work(school.course, references=[])
    work("models")
    assert passage_of(assignment).references == ()
    page = reverse("reference", args=[assignment.pk, assignment.references.get().pk])
    client = visit(school.owner)
    text = client.get(page).text
    assert all(each in text for each in ("30%", "Library is open.", "图书馆 → Library", "Check closely"))
    client.post(page, {"sentence": ["It opens at eight.", "Ten books."]})
    assert passage_of(assignment).references == ("It opens at eight.\nTen books.",)


def test_the_teacher_mends_the_splits_and_the_class_is_read_again(school, post):
    script = school.hand_in(school.student)
    work()
    post("splits", {"lines": "图书馆\r\n\r\n八点开门。 学生可以借十本书。"})
    assert school.assignment.sentences == ["图书馆", "八点开门。学生可以借十本书。"]
    work()
    assert ScriptAnalysis.objects.get(script=script).revision == school.assignment.revision > 1


@pytest.mark.parametrize(
    ("lines", "complaint"), [("图书馆\n九点开门。", "Line 2 differs"), ("图书馆", "end of the source")]
)
def test_splits_cannot_change_the_source(school, post, lines, complaint):
    assert complaint in post("splits", {"lines": lines}).text
    assert school.assignment.revision == 1


def test_a_finding_on_the_source_follows_its_words_when_the_source_is_edited(school, post, visit):
    script = school.hand_in(school.student)
    remark = {"side": "source", "quote": "十本", "category": "omission", "severity": "major"}
    visit(school.owner).post(reverse("finding", args=[script.pk]), remark)
    post("source", {"text": "我们的" + SOURCE, "source_lang": "zh", "target_lang": "en"})
    work()
    assert ">十本</mark>" in visit(school.owner).get(script.get_absolute_url()).text


def test_the_glossary_is_edited_as_a_table_with_suggestions(school, post):
    row = {"source": "图书馆", "accepted": "library； reading room;", "wrong": "bookshop"}
    response = post("glossary", table("terms", [row, {"source": "", "accepted": "gone"}]))
    assert passage_of(school.assignment).glossary == (
        Term(source="图书馆", accepted=("library", "reading room"), wrong=("bookshop",)),
    )
    assert "学生" in response.context["suggestions"] and "图书馆" not in response.context["suggestions"]
    post("glossary", table("terms", [row]))
    assert school.assignment.revision == 2, "saving it unchanged marks nobody again"
    assert "both accepted and wrong" in post("glossary", table("terms", [row | {"wrong": "Library"}])).text


def test_a_rubric_is_edited_and_rescaled(school, post):
    values = {"shape": "deductions", "step": 1, "minimum": 0, "minor": 2, "major": 6, "critical": 20, "bonus": 0}
    values |= {"unit": "script"} | table("bands", []) | table("parts", [])
    assert "half filled in" in post("rubric", values | table("caps", [{"category": "spelling"}])).text
    post("rubric", values | table("caps", [{"category": "spelling", "cap": 4}]))
    post("scale", {"scale": 50})
    rubric = school.assignment.rubric
    assert (school.assignment.scale, rubric.costs["major"], rubric.caps) == (50, 3, {"spelling": 2})


def test_an_assignment_with_scripts_cannot_be_deleted(school, post):
    school.hand_in(school.student)
    assert "cannot be deleted" in post("delete_assignment", {}).text
