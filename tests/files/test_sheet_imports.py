import pytest

from grading.models import FinalMark, HumanMark
from grading.queries.passages import terms_of
from grading.services.assignments import set_glossary
from grading.services.marks import give_mark
from grading.services.release import release_class
from scoring.records import Term
from tests.files.site import confirm, preview, with_columns
from tests.grading.school import work


@pytest.fixture
def roster(school, visit):
    return lambda data: preview(visit(school.owner), "import_roster", school.course, "roster.csv", data)


@pytest.fixture
def marks(school, visit):
    school.hand_in(school.student), school.hand_in(school.classmate)
    return lambda data, user=school.owner: preview(visit(user), "import_marks", school.assignment, "marks.csv", data)


def listed(school):
    return list(school.course.students.values_list("number", "name", "group"))


def given():
    return list(HumanMark.objects.values_list("script__student__number", "mark", "script__comment"))


def test_a_roster_from_chinese_excel_adds_and_updates_and_keeps_ids_as_text(school, roster):
    shown = roster(
        "2026 秋季名单\n学号,姓名,班级\n1,Student,甲\n0007,郑伟,乙\n0007,郑伟,乙\n0008,王堃,乙\n".encode("gbk")
    )
    assert "郑伟" in shown.text and len(listed(school)) == 2
    assert "added: 2. Brought up to date: 1." in confirm(shown).text
    assert sorted(listed(school)) == [
        ("0007", "郑伟", "乙"),
        ("0008", "王堃", "乙"),
        ("001", "Student", "甲"),
        ("002", "Classmate", ""),
    ]
    assert school.line(school.student).group == "甲"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("5,Ann\n5,Bo", "Row 4: “5 Bo” is listed twice, with different values. See also: Row 3."),
        (",Ann\n,Ann", "Row 4: “Ann” is listed twice"),
        ("001,Classmate", "Row 3: “001 Classmate”: This could be"),
        (f"5,{'A' * 151}", "is longer than 150 characters"),
    ],
)
def test_one_faulty_row_stops_the_whole_roster(school, roster, rows, cause):
    assert cause in confirm(roster(f"id,name\n9,Fine\n{rows}")).text
    assert len(listed(school)) == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_marks_and_comments_come_in_whatever_the_encoding(marks, encoding):
    shown = marks("学号,成绩,评语\n001,85.5,译文很流畅\n002,缺考,\n".encode(encoding))
    assert "译文很流畅" in shown.text and given() == []
    confirm(shown)
    assert given() == [("001", 85.5, "译文很流畅")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("002,101,", "Row 3: the mark 101 is not between 0 and 100"),
        ("003,70,", "Row 3: “003” is not on the roster"),
        ("004,70,", "Row 3: “004” has no script here"),
        ("1,70,", "Row 3: “1” is listed twice"),
        ("002,12,15", "Row 3: the sheet&#x27;s marks are out of 15"),
    ],
)
def test_one_faulty_row_stops_all_the_marks(school, marks, row, cause):
    school.course.students.create(name="Absent", number="004")
    assert cause in confirm(marks(f"id,mark,out of\n001,80,100\n{row}")).text
    assert given() == []


def test_a_canvas_column_on_another_scale_is_refused(marks):
    shown = marks("Student,ID,SIS User ID,Essay (9)\n    Points Possible,,,20\nStudent,11,001,18")
    assert "out of 20" in with_columns(shown, mark="Essay (9)").text


def test_translated_headings_are_named_and_can_be_chosen(marks):
    shown = marks("Matrikelnummer;Bewertung\n001;72,5")
    assert "The row taken for the header reads: Matrikelnummer, Bewertung" in shown.text
    confirm(with_columns(shown, number="Matrikelnummer", mark="Bewertung"))
    assert given() == [("001", 72.5, "")]


def test_imported_marks_add_to_the_history_once_and_move_nothing_released(school, marks):
    give_mark(school.hand_in(school.student), school.owner, 60, comment="Kept")
    work()
    release_class(school.assignment, school.owner)
    released = list(FinalMark.objects.values())
    shown = marks("id,mark\n001,75")
    assert "Was: 60" in shown.text
    confirm(shown)
    assert "Marks imported: 0" in confirm(marks("id,mark\n001,75")).text
    assert given() == [("001", 60, "Kept"), ("001", 75, "Kept")]
    assert list(FinalMark.objects.values()) == released


def test_the_second_marker_imports_second_marks_by_receipt_without_seeing_the_first(school, marks):
    script = school.hand_in(school.student)
    give_mark(script, school.owner, 61.5)
    school.course.teachers.add(school.colleague)
    school.change(second_marker=school.colleague, anonymous=True)
    shown = marks(f"Receipt,Mark\n{script.receipt.lower()},70", school.colleague)
    assert "61.5" not in shown.text
    confirm(shown)
    assert script.human_marks.get(second=True).mark == 70


def test_a_glossary_is_merged_into_the_assignments_own(school, visit):
    set_glossary(school.assignment, [Term(source="学生", accepted=("student",)), Term(source="图书馆")])
    sheet = "原文,译文,误译,权重\n图书馆,library；the library,bookshop,2\n食堂,canteen,,\n"
    shown = preview(visit(school.owner), "import_glossary", school.assignment, "terms.csv", sheet)
    assert "not in the source" in shown.text
    confirm(shown)
    assert terms_of(school.assignment) == [
        Term(source="学生", accepted=("student",)),
        Term(source="图书馆", accepted=("library", "the library"), wrong=("bookshop",), weight=2),
        Term(source="食堂", accepted=("canteen",)),
    ]
