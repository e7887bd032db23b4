import pytest

from grading.files.people import Person, Roster
from grading.files.platforms import Result, fill
from grading.files.tables import ColumnsError

ROSTER = Roster(
    {1: Person("001", "Li Na"), 2: Person("002", "王芳"), 3: Person("003", "Zhao Lei"), 4: Person("004", "Wu")}
)
MOODLE = """\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 71,,Submitted,,100.00,-,
Participant 72,王芳,Submitted,50.00,100.00,"Monday, 4 May",Earlier comment
Participant 73,Zhao Lei,No submission,40.00,100.00,-,
"""
CANVAS = """\
Student;ID;SIS User ID;Section;Quiz (8);Week 3 (9);Current Score
;;;;;Manual Posting;
    Points Possible;;;;5,00;30,00;(read only)
Na, Li;11;001;A;4,00;;80
Fang, Wang;12;002;A;3,00;EX;60
Student, Test;13;;A;;;
"""


def filled(sheet, results, title="Week 3", choices=None):
    result = fill("sheet.csv", sheet.encode(), ROSTER, results, title, 15, choices or {})
    return result.data.decode("utf-8-sig").replace("\r\n", "\n"), result.notes


def test_only_grade_and_feedback_cells_of_a_moodle_worksheet_change():
    text, notes = filled(MOODLE, {1: Result(12, "=Use <b>\nless", ("moodle:71",)), 2: Result(10), 4: Result(9)})
    assert text == MOODLE.replace(",,100.00,-,\n", ",80,100.00,-,'=Use &lt;b&gt;<br>less\n").replace("50.00", "66.67")
    assert notes == [
        "Row 4 (Zhao Lei): the student has no released mark.",
        "004 Wu has a mark, but was not found in the sheet.",
    ]


def test_a_participant_id_is_not_taken_for_a_student_number():
    sheet = "Identifier,Full name,Grade,Maximum Grade\nParticipant 001,Stranger,,100\n"
    assert filled(sheet, {1: Result(12)})[0] == sheet


def test_namesakes_in_the_sheet_get_no_mark():
    sheet = MOODLE.replace("Zhao Lei", "王芳")
    assert filled(sheet, {2: Result(10)})[0] == sheet


def test_a_canvas_gradebook_keeps_its_rows_its_number_format_and_its_excused_students():
    text, notes = filled(CANVAS, {1: Result(12.25), 2: Result(10)})
    assert text.replace("\nPoints", "\n    Points") == CANVAS.replace("4,00;;80", "4,00;24,5;80")
    assert "excused" in notes[0]


def test_the_teacher_chooses_the_column_where_no_heading_fits():
    with pytest.raises(ColumnsError, match="Choose the column") as refusal:
        filled(CANVAS, {1: Result(12)}, title="Essay")
    assert "Quiz (8)" in refusal.value.headings
    assert "Na, Li;11;001;A;4;;80" in filled(CANVAS, {1: Result(12)}, "Essay", {"grade": "Quiz (8)"})[0]


def test_a_canvas_gradebook_is_known_whatever_its_column_order_and_brackets():
    sheet = "Week 3（9）,Student,SIS User ID\n30,Points Possible,\n,Li Na,001\n"
    assert filled(sheet, {1: Result(12)})[0] == sheet.replace(",Li Na", "24,Li Na")
