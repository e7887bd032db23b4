import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.translator import toy

PAIR = ("--from", "zh-CN", "--to", "English")
SMALL = "--size 32 --heads 2 --decoder-layers 1 --dropout 0 --units words --batch-size 160 --learning-rate 0.02"


def run(name, *arguments):
    output = io.StringIO()
    call_command(name, *PAIR, *map(str, arguments), stdout=output)
    return output.getvalue()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds a corpus in two files, and the model that the command trained on it."""
    folder = tmp_path_factory.mktemp("commands")
    for name, lines in zip(("zh", "en"), zip(*toy.pairs(), strict=True), strict=True):
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    said = run("train_translator", folder / "zh", folder / "en", "--output", folder / "model", *SMALL.split())
    assert said.startswith(f"Saved {folder / 'model'}")
    return folder


@pytest.fixture
def translate(folder, monkeypatch):
    def translate(data, *options):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        return run("translate", "--model", folder / "model", *options)

    return translate


def test_training_takes_target_text_to_start_on_to_translate_back_and_to_list(folder, tmp_path):
    corpus, options = (folder / "en", folder / "zh"), [*SMALL.split(), "--tokens", "500"]
    call_command("train_translator", "--from", "en", "--to", "zh", *corpus, "--output", tmp_path / "back", *options)
    text = ("--back-translate", folder / "en", "--language-model", folder / "en", "--lexicon", folder / "en")
    with pytest.raises(CommandError, match="go together"):
        run("train_translator", *corpus[::-1], "--output", tmp_path / "model", *text)
    with pytest.raises(CommandError, match="translates zh to en"):
        run("train_translator", *corpus[::-1], "--output", tmp_path / "model", *text, "--reverse", folder / "model")
    options += ["--reverse", tmp_path / "back", "--phrases", "--guide", "reverse"]
    run("train_translator", *corpus[::-1], "--output", tmp_path / "model", *text, *options)
    assert {"lexicon.npz", "phrases.json"} < {path.name for path in (tmp_path / "model").iterdir()}
    scores = run("evaluate_translator", *corpus[::-1], "--model", tmp_path / "model", "--phrase-based", "--json")
    assert json.loads(scores)["all"]["word F"] > 30


def test_phrase_based_translation_says_how_to_get_phrases(translate):
    with pytest.raises(CommandError, match="--phrases"):
        translate(b"", "--phrase-based")


def test_translate_writes_a_line_for_each_line(translate):
    assert translate("一 二\r\n\r\n二 一".encode("utf-8-sig")) == "green red\n\nred green\n"
    assert translate(b"") == ""


def test_translate_obeys_a_glossary_and_can_give_the_details(translate, tmp_path):
    (tmp_path / "terms.csv").write_text("source,accepted\n二,emerald\n", encoding="utf-8")
    draft = json.loads(translate("一 二".encode(), "--glossary", tmp_path / "terms.csv", "--json"))
    assert "emerald" in draft["text"].lower()
    assert set(draft) == {"text", "confidence", "alternatives", "alignment"}


def test_evaluation_runs_a_model_or_scores_given_lines(folder):
    corpus = folder / "zh", folder / "en"
    assert json.loads(run("evaluate_translator", *corpus, "--model", folder / "model", "--json"))["all"]["BLEU"] > 60
    heading, overall, _short = run("evaluate_translator", *corpus, "--translations", folder / "en").splitlines()
    assert heading.split()[2:5] == ["BLEU", "chrF", "TER"]
    assert overall.split()[:5] == ["all", "400", "100.0", "100.0", "0.0"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--dropout", "2"], "--dropout: "),
        (["--size", "30"], "multiple of twice"),
        (["--start", "shipped", "--size", "64"], "keeps that model's architecture"),
        (["--valid", "absent.tsv"], "absent.tsv"),
        (["--to", "klingon"], "klingon"),
    ],
)
def test_bad_options_are_named(folder, tmp_path, options, message):
    with pytest.raises(CommandError, match=message):
        run("train_translator", folder / "zh", folder / "en", "--output", tmp_path, *options)


def test_a_pair_without_a_model_is_refused():
    with pytest.raises(CommandError, match="No translator ships for zh to de"):
        run("translate", "--to", "de")
