import csv
import datetime
import io
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.files import limits, sheets, writing
from grading.files.errors import FileError
from grading.files.people import Person
from grading.files.tables import ColumnsError, read_tables
from scoring.records import Term
from tests.files.samples import workbook

quick = settings(derandomize=True, max_examples=40, deadline=None, database=None)


def tables(data, layout, choices=None):
    return read_tables("a.csv", data.encode() if isinstance(data, str) else data, layout, choices)


def marks(data, choices=None):
    return [
        (row.person.number, row.mark) for row in sheets.marks(tables(data, sheets.MARKS, choices), lambda person: 100)
    ]


@pytest.mark.parametrize(
    "data",
    [
        "student number,mark\n007,85.5\n008,\n",
        "\ufeffStudent No.;MARK (100)\r\n007;85,5\r\n008;absent\r\n",
        "```csv\nid,mark\n007,85.5\n008,\n```\n",
        "sep=;\nid;score\n007;85.5/100\n008;-\n",
        "Week 3 marks\n\nid\tgrade\n\n007\t85.5%\n008\n\nAverage\t85.5\n",
        'id, mark,,\n="007", "85.5",,\n,,,\nid, mark,,\n\'008,N/A,,\n',
        "序号,学号,姓名,成绩\n1,007,张三,８５．５分\n2,008,李四,缺考\n".encode("gbk"),
        "id\tmark\n007\t85.5\n008\t\n".encode("utf-16"),
        "id,name,mark\n007,José Müller,85.5\n008,Zoë,\n".encode("cp1252"),
        workbook({"A3": "000", "A4": "000"}, Marks=[["Week 3"], ["id", "mark"], [7, 85.5], [8, None]]),
        workbook({"B2": "0.0%"}, Notes=[["Notes"]], A=[["id", "mark"], ["007", 0.855]], B=[["id", "mark"], ["008"]]),
    ],
    ids=range(11),
)
def test_marks_are_the_same_however_the_sheet_was_saved(data):
    assert marks(data) == [("007", 85.5), ("008", None)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("id,mark\n1,80\n\n2,good\n3,101", "Row 4: “good” is not a number.\nRow 5: the mark 101 is not between 0 and"),
        ("id,mark\n1,12/15", "not a mark out of 100"),
        ("id,mark\n1,inf", "not a number"),
        ("id;mark\n1;1,234", "thousands or decimals"),
        ("id,mark\n1,85,5", "Row 2: it has more cells"),
        ('id,mark,comment\n1,80,"Good\n2,70,Fair', "Row 2: a quotation mark"),
        ("id,mark\n2.02301E+11,80", "Excel has rounded"),
        (workbook(A=[["id", "mark"], [202301010101010101, 80]]), "Excel has rounded"),
        (workbook(A=[["id", "mark"], [1, datetime.date(2026, 8, 10)]], B=[["x"]]), "Sheet “A”, row 2: “2026-08-10"),
        ("id,mark\n,80", "Row 2: it has no student number or name"),
        ("id,score,grade\n1,80,4", "More than one column could be “Mark”: “score”, “grade”"),
        ("id,mark\n", "nothing to read"),
        ("", "empty"),
        (b"\xd0\xcf\x11\xe0", "Save it as XLSX or CSV"),
        ("id,mark" + "\n" * limits.MAX_ROWS + "1,1", "100000 rows"),
        ("id,mark" + ",x" * limits.MAX_COLUMNS, "500 columns"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_sheet_is_refused_with_the_row_and_the_cause(data, cause):
    with pytest.raises(FileError, match=cause):
        marks(data)


def test_headings_in_another_language_can_be_chosen():
    data = "Woche 3\nMatrikel;Punkte\n007;85,5\n008;70\n"
    with pytest.raises(ColumnsError, match="No column is headed “student number”") as refusal:
        marks(data)
    assert refusal.value.headings == ["Matrikel", "Punkte"]
    assert marks(data, {"number": "Matrikel", "mark": "Punkte"}) == [("007", 85.5), ("008", 70)]


def test_a_roster_joins_given_and_family_names_in_the_order_of_their_language():
    data = "First name,Surname,ID number,Email address,Groups\nNa,Li,01,na@example.org,A\n芳,王,02,,\n"
    assert [(row.person, row.group) for row in sheets.roster(tables(data, sheets.ROSTER))] == [
        (Person("01", "Na Li", "na@example.org"), "A"),
        (Person("02", "王芳"), ""),
    ]


def test_a_roster_of_names_alone_keeps_their_commas():
    assert sheets.roster(tables("Name\nLi, Na\nWang, Fang\n", sheets.ROSTER))[0].person == Person(name="Li, Na")


def test_glossary_rows_with_one_phrase_make_one_term():
    data = "原文,译文1,译文2,误译,权重\n图书馆,library；the library,,bookshop,2\n平均,average,,,\n图书馆,,libraries,,\n"
    assert sheets.glossary(tables(data, sheets.GLOSSARY)) == [
        Term(source="图书馆", accepted=("library", "the library", "libraries"), wrong=("bookshop",), weight=2),
        Term(source="平均", accepted=("average",)),
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("书,book,Book,", "both accepted and wrong"), ("书,a,,-1", "negative"), ("书,a,,1\n书,b,,2", "another weight")],
)
def test_a_glossary_that_contradicts_itself_is_refused(rows, cause):
    with pytest.raises(FileError, match=cause):
        sheets.glossary(tables(f"source,accepted,wrong,weight\n{rows}", sheets.GLOSSARY))


texts = st.text(st.sampled_from('ab 图é,;|\t\n"=+-@01'), max_size=30).map(str.strip)


@quick
@given(st.lists(texts, min_size=1, max_size=5), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-16"]))
def test_scripts_survive_any_delimiter(scripts, delimiter, encoding):
    scripts = [f"A{text}" for text in scripts]
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([("id", "translation"), *enumerate(scripts)])
    assert [row.text for row in sheets.scripts(tables(stream.getvalue().encode(encoding), sheets.SCRIPTS))] == scripts


@quick
@given(
    st.lists(st.tuples(st.text("0123456789", min_size=1, max_size=20), texts), min_size=1, max_size=4), st.booleans()
)
def test_what_is_written_reads_back(rows, as_workbook):
    table = [("id", "translation"), *rows]
    data = writing.to_xlsx({"Scripts": table}) if as_workbook else writing.to_csv(table)
    assert [(row.person.number, row.text) for row in sheets.scripts(tables(data, sheets.SCRIPTS))] == rows


def test_written_text_never_becomes_a_formula_or_a_number():
    row = ["=1+1", "@x", "007", "202301010101", "张\x01三", -1.5, None]
    assert writing.to_csv([row]) == "\ufeff'=1+1,'@x,007\t,202301010101\t,张三,-1.5,\r\n".encode()
    sheet = openpyxl.load_workbook(io.BytesIO(writing.to_xlsx({"a/b": [row]})))["a b"]
    assert [cell.data_type for cell in sheet[1]] == ["s"] * 5 + ["n"]
    assert [cell.value for cell in sheet[1]] == ["=1+1", "@x", "007", "202301010101", "张三", -1.5]


SOUND = [b'id,mark\n1,"80"\n2,70\n', workbook(A=[["id", "mark"], [1, 80]])]


@settings(quick, max_examples=100)
@given(st.sampled_from(SOUND), st.integers(0, 5000), st.binary(min_size=1, max_size=4))
def test_damage_gives_marks_in_range_or_a_file_error(data, position, damage):
    position %= len(data)
    with suppress(FileError):
        found = marks(data[:position] + damage + data[position + len(damage) :])
        assert all(mark is None or 0 <= mark <= 100 for _number, mark in found)
