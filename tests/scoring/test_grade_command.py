import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from scoring.analyser import Analyser
from tests.scoring.cases import CASES

CASE = CASES["railway"]
WRONG = CASE["good"].replace("240", "420")
CLASS = {
    "id": "a1",
    "source_lang": "zh",
    "target_lang": "en",
    "source": CASE["source"],
    "references": [CASE["reference"]],
}


def run(*arguments):
    """The output, and the error that the command ended with, if any."""
    output = StringIO()
    try:
        call_command("grade", *map(str, arguments), stdout=output, stderr=StringIO())
    except CommandError as error:
        return output.getvalue(), str(error)
    return output.getvalue(), ""


@pytest.fixture
def batch(tmp_path):
    def grade(*lines):
        path = tmp_path / "classes.jsonl"
        path.write_text("\n\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines), "utf-8-sig")
        output, error = run("--batch", path)
        return [json.loads(line) for line in output.splitlines()], error

    return grade


@pytest.fixture
def folder(tmp_path):
    """The options for one class, whose source and reference lie among its scripts."""
    for name, text, encoding in [
        ("source", CASE["source"], "gbk"),
        ("reference", CASE["reference"], "utf-8"),
        ("good", CASE["good"], "utf-16"),
        ("错误", WRONG, "utf-8"),
    ]:
        (tmp_path / f"{name}.txt").write_text(text, encoding)
    return (
        "--from",
        "ZH",
        "--to",
        "en",
        "--source",
        tmp_path / "source.txt",
        "--reference",
        tmp_path / "reference.txt",
        tmp_path,
    )


def test_a_folder_gives_a_table_and_the_findings(folder):
    output, error = run(*folder)
    header, *rows = output.split("\n\n")[0].splitlines()
    assert not error
    assert header.split()[:2] == ["Script", "Mark"]
    assert [row.split()[0] for row in rows] == ["good.txt", "错误.txt"]
    assert "“420 kilometers” does not match the source" in output


def test_a_glossary_marks_and_scale_come_from_options(folder, tmp_path):
    (tmp_path / "glossary.csv").write_text("source;accepted;wrong\n票价;fares;ticket prices\n", "utf-8")
    (tmp_path / "marks.csv").write_text("id,mark\ngood,9\n", "utf-8")
    output, _ = run(
        *folder,
        "--json",
        "--scale",
        15,
        "--language",
        "zh",
        "--glossary",
        tmp_path / "glossary.csv",
        "--marks",
        tmp_path / "marks.csv",
    )
    good, wrong = json.loads(output)["scripts"]
    assert (good["mark"], good["manual_mark"]) == (9, 9)
    assert 7 < wrong["mark"] < 9
    assert "“ticket prices”是“票价”的常见误译。" in [finding["message"] for finding in good["findings"]]


def test_an_unreadable_file_is_reported_and_the_rest_are_marked(folder, tmp_path):
    (tmp_path / "broken.docx").write_bytes(b"not a document")
    output, error = run(*folder, "--json")
    assert [script["mark"] is None for script in json.loads(output)["scripts"]] == [True, False, False]
    assert error == "Not marked: 1."


def test_a_batch_follows_the_contract(batch):
    (result,), error = batch(CLASS | {"scripts": [{"id": 7, "text": "\r\n😀 " + WRONG}, {"id": "b", "text": ""}]})
    marked, empty = result["scripts"]
    (finding,) = (finding for finding in marked["findings"] if finding["category"] == "number")
    assert not error
    assert (result["id"], marked["id"], empty["mark"], empty["flags"]) == ("a1", 7, 0, ["empty"])
    assert result["signature"]
    assert set(marked["parts"]) == {"meaning", "fluency", "completeness"}
    assert ("\r\n😀 " + WRONG)[finding["start"] : finding["end"]] == "420 kilometers"
    assert (finding["side"], finding["severity"]) == ("target", "major")


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("{not json", "line 1: This is not a line of JSON"),
        ("[]", "line 1"),
        (CLASS | {"scripts": [], "target_lang": "xx"}, "“xx” is not a language"),
        (CLASS | {"scripts": [], "source": " "}, "the source has no text"),
        (CLASS | {"scripts": [{"id": 1, "text": "a"}, {"id": "1", "text": "b"}]}, "more than one script"),
        (CLASS | {"scripts": [{"id": 1, "text": "a", "mark": 80}], "scale": 15}, "outside 0 to 15"),
    ],
)
def test_a_bad_class_is_explained_and_the_next_is_marked(batch, bad, cause):
    (refused, marked), error = batch(bad, CLASS | {"scripts": [{"id": "s", "text": CASE["reference"]}]})
    assert cause in refused["error"]
    assert all(script["mark"] is None for script in refused["scripts"])
    assert marked["scripts"][0]["mark"] == 100
    assert error


def test_a_script_that_is_too_long_or_breaks_the_scorer_is_a_failure_and_not_a_zero(batch, monkeypatch):
    analyse = Analyser.analyse
    monkeypatch.setattr(
        Analyser, "analyse", lambda self, passage, texts: 1 / 0 if "poison" in texts else analyse(self, passage, texts)
    )
    texts = ["word " * 20_000, "poison", None, CASE["reference"]]
    (result,), error = batch(CLASS | {"scripts": [{"id": index, "text": text} for index, text in enumerate(texts)]})
    assert [script["mark"] for script in result["scripts"]] == [None, None, None, 100]
    assert all(script["error"] for script in result["scripts"][:3])
    assert error == "Not marked: 3."
