import pytest

from translator import evaluation


@pytest.mark.parametrize(
    ("text", "lang"), [("The library opens at eight today.", "en"), ("图书馆今天八点开门。", "zh")]
)
def test_a_perfect_translation_scores_perfectly_and_an_empty_one_nothing(text, lang):
    perfect = {"BLEU": 100, "chrF": 100, "TER": 0, "METEOR": 100, "RIBES": 100, "word F": 100}
    assert evaluation.score([text], [text], lang) == pytest.approx(perfect, abs=0.5)
    assert evaluation.score([""], [text], lang) == {name: 100 - value for name, value in perfect.items()}


def test_known_values():
    found = evaluation.score(["the cats sat on mat"], ["the cat sat on the mat"], "en")
    assert found["word F"] == pytest.approx(100 * 2 * 4 / 11)
    assert found["TER"] == pytest.approx(100 * 2 / 6)
    assert found["METEOR"] > evaluation.score(["the dog sat on mat"], ["the cat sat on the mat"], "en")["METEOR"]


def test_the_report_groups_sentences_by_the_length_of_their_reference():
    references = [" ".join(f"w{n}" for n in range(length)) for length in (10, 11, 20, 41)]
    found = evaluation.report([references[0], "", "", references[3]], references, "en", ["chrF"])
    assert {band: row["sentences"] for band, row in found.items()} == {"all": 4, "1-10": 1, "11-20": 2, "41+": 1}
    assert [found[band]["chrF"] for band in ("1-10", "11-20")] == [100, 0]
