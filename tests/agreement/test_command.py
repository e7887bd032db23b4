import json

import pytest
from django.core.management import CommandError, call_command


@pytest.fixture
def agreement(tmp_path, capsys):
    def run(content, *options):
        (tmp_path / "marks.csv").write_text(content)
        call_command("agreement", tmp_path / "marks.csv", *options)
        return capsys.readouterr()

    return run


def test_json_gives_the_figures_and_counts_the_rows_left_out(agreement):
    output = agreement("id,Machine,Human,Human 2\na,1,0,1\nb,3,4,\nc,5,5,\nd,2,,\n", "--json")
    figures = json.loads(output.out)
    assert (figures["n"], figures["n_double"], figures["left_out"], figures["verdict"]) == (3, 1, 1, "insufficient")
    assert [figures[name] for name in ("qwk", "mae", "smd")] == pytest.approx([10 / 11, 2 / 3, 0])
    assert "left out" in output.err


def test_other_headings_can_be_named(agreement):
    output = agreement("auto;Wang\n1,5;1,5\n3;3\n", "--machine", "auto", "--human", "Wang").out
    assert "(QWK)           1.00" in output
    assert "Not enough evidence yet" in output


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("machine,human\n1,2\n3,x\n", [], "Row 3: “x” is not a number"),
        ("machine,teacher\n1,2\n", [], "No column is headed “human”"),
        ("machine,human\n1,2\n", ["--human2", "Li"], "No column is headed “Li”"),
        ("machine,human\n1,\n", [], "No row has both"),
        ("machine,human\n1,16\n", ["--scale", "15"], "not between 0 and 15"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(agreement, content, options, cause):
    with pytest.raises(CommandError, match=cause):
        agreement(content, *options)
