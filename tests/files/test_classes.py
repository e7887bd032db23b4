import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.files import archives, limits
from grading.files.archives import Origin
from grading.files.errors import FileError
from grading.files.people import Match, Person, Roster, guess_people
from grading.files.scripts import read_paths, read_upload
from tests.files.samples import word, zipped

ROSTER = Roster(
    {
        1: Person("2021001", "张三"),
        2: Person("2021002", "王芳"),
        3: Person("2021003", "王芳"),
        4: Person("0042", "Li Na", "na@example.org"),
        5: Person("B2021005", "Li Na Wei"),
        6: Person("7", "José Müller"),
    }
)


def test_files_folders_archives_and_sheets_give_scripts_with_ids_of_their_own(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "1.txt").write_text(folder)
    (tmp_path / "a" / ".DS_Store").write_text("")
    (tmp_path / "class.zip").write_bytes(zipped({"w/2.docx": word("Word"), "w/3.jpg": "", "__MACOSX/w/._2.docx": ""}))
    (tmp_path / "rows.csv").write_text("id,translation\n007,One\n007,Two\n")
    scripts = read_paths(tmp_path / name for name in ("a", "b/1.txt", "class.zip", "rows.csv", "missing.txt"))
    assert [(script.id, script.text, bool(script.error)) for script in scripts] == [
        (str(tmp_path / "a/1.txt"), "a", False),
        (str(tmp_path / "b/1.txt"), "b", False),
        ("w/2.docx", "Word", False),
        ("w/3.jpg", "", True),
        ("007", "One", False),
        ("007 (2)", "Two", False),
        ("missing.txt", "", True),
    ]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_names_in_a_zip_are_read_although_it_does_not_state_their_encoding(encoding):
    name = "作业\\张三的翻译.txt".encode(encoding)
    data = zipped({"x" * len(name): "Text"}).replace(b"x" * len(name), name)
    assert [script.id for script in read_upload("class.ZIP", data)] == ["作业/张三的翻译.txt"]


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(st.dictionaries(st.text("ab张三é 1_", min_size=1, max_size=8), st.text("ab 图。", max_size=20), min_size=1))
def test_every_file_in_a_zip_is_one_script(files):
    files = {f"{name}.txt": text for name, text in files.items()}
    assert {script.id: script.text for script in read_upload("class.zip", zipped(files))} == files


def test_an_archive_past_a_limit_is_refused_whole(monkeypatch):
    with pytest.raises(FileError, match="2000 scripts"):
        read_upload("class.zip", zipped({f"{n}.txt": "" for n in range(limits.MAX_SCRIPTS + 1)}))
    monkeypatch.setattr(limits, "MAX_ARCHIVE_UNPACKED_BYTES", limits.MEGABYTE)
    with pytest.raises(FileError, match="unpacks to more than the limit of 1 MB"):
        read_upload("class.zip", zipped({name: bytes(600_000) for name in ("a.txt", "b.txt")}))


def test_a_member_whose_unpacking_has_no_bound_is_not_unpacked():
    [script] = read_upload("class.zip", zipped({"a.txt": "Text"}, zipfile.ZIP_BZIP2))
    assert "ordinary ZIP" in script.error


@pytest.mark.parametrize(
    ("path", "origin"),
    [
        ("张三_4711_assignsubmission_file/my_work.docx", Origin("moodle:4711", "张三", "my_work.docx")),
        ("week/Li Na_4711_assignsubmission_file_work.docx", Origin("moodle:4711", "Li Na", "work.docx")),
        ("Li Na_4711_assignsubmission_onlinetext_/onlinetext.html", Origin("moodle:4711", "Li Na", "onlinetext.html")),
        ("Li Na_4711_/work.docx", Origin("moodle:4711", "Li Na", "work.docx")),
        ("lina_LATE_12_3456_work_1.docx", Origin("canvas:12", "lina", "work_1.docx")),
        ("lina_12_text.html", Origin("canvas:12", "lina", "")),
        ("2021001_张三.docx", None),
    ],
)
def test_platforms_name_the_owner_of_a_file(path, origin):
    assert archives.origins([path]) == [origin]


def test_one_students_own_naming_is_not_taken_for_canvas():
    assert archives.origins(["张三_2021001_1_作业.docx", "李四.docx"]) == [None, None]


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("作业1/2021001张三", 1),
        ("张三-week 7", 1),
        ("王芳_2021003", 3),
        ("NaLi_essay", 4),
        ("li_na_wei", 5),
        ("b2021005", 5),
        ("JOSE\u0301 MU\u0308LLER", 6),
        ("7", 6),
    ],
)
def test_a_file_is_matched_by_number_or_name(path, student):
    assert ROSTER.find_in(path) == Match(student)


@pytest.mark.parametrize("path", ["王芳", "2021002_张三", "张三丰", "Stranger week 7"])
def test_a_doubtful_file_is_given_to_nobody(path):
    match = ROSTER.find_in(path)
    assert match.student is None
    assert match.doubt.startswith("This could be")


@pytest.mark.parametrize(
    ("person", "student", "doubtful"),
    [
        (Person("42"), 4, False),
        (Person(name="Na, LI"), 4, False),
        (Person(email="NA@example.org"), 4, False),
        (Person("2021003", "王芳"), 3, False),
        (Person("2021999", "张三"), None, False),
        (Person(name="王芳"), None, True),
        (Person("2021001", "Li Na"), None, True),
    ],
)
def test_a_row_is_matched_only_where_its_cells_agree(person, student, doubtful):
    match = ROSTER.find(person)
    assert (match.student, bool(match.doubt)) == (student, doubtful)


def test_new_students_are_named_after_what_sets_their_files_apart():
    assert guess_people(["2026秋/作业_0021001张三", "2026秋/作业-Li Na-B2021002", "2026秋/作业 王芳"]) == [
        Person("0021001", "张三"),
        Person("B2021002", "Li Na"),
        Person("", "王芳"),
    ]
