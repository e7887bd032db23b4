"""Marks that any teacher would agree on."""

import random

import pytest

from language.words import words
from tests.scoring.cases import CASES, mark_alone, sentences_of, touching

every_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)
both_ways = pytest.mark.parametrize("case", [CASES["railway"], CASES["museum"]], ids=["zh-en", "en-zh"])


def edits(kind):
    found = [(case, *edit) for case in CASES.values() for edit in case[kind]]
    return [pytest.param(*edit, id=f"{edit[0]['id']}-{index}") for index, edit in enumerate(found)]


@every_case
def test_correct_work_gets_high_marks_however_it_is_worded(analyser, case):
    for text, least in (case["reference"], 100), (case["good"], 88), (case["paraphrase"], 75):
        mark = mark_alone(analyser, case, text)
        assert mark.mark >= least
        assert len(mark.findings) <= 3
        assert all(finding.severity == "minor" for finding in mark.findings)


@every_case
@pytest.mark.parametrize("references", [{}, {"references": ()}], ids=["reference", "none"])
def test_word_by_word_work_is_marked_well_below_a_paraphrase(analyser, case, references):
    weak, paraphrase = (mark_alone(analyser, case, case[name], **references).mark for name in ("weak", "paraphrase"))
    assert 10 < weak < paraphrase - 12


@pytest.mark.parametrize(("case", "right", "wrong", "shown"), edits("major"))
def test_a_reversed_meaning_is_a_major_finding(analyser, case, right, wrong, shown):
    text = case["good"].replace(right, wrong, 1)
    mark = mark_alone(analyser, case, text)
    assert [finding.severity for finding in touching(mark, text, shown)][:1] == ["major"]
    assert mark.mark <= mark_alone(analyser, case, case["good"]).mark - 3


@pytest.mark.parametrize(("case", "right", "wrong", "shown"), edits("wrong") + edits("slips"))
def test_an_error_is_shown_and_costs_marks(analyser, case, right, wrong, shown):
    text = case["good"].replace(right, wrong, 1)
    mark = mark_alone(analyser, case, text)
    assert touching(mark, text, shown)
    assert mark.mark <= mark_alone(analyser, case, case["good"]).mark - 0.5


@pytest.mark.parametrize(("case", "one", "other"), edits("variants"))
def test_another_right_form_gets_the_same_mark(analyser, case, one, other):
    mark = mark_alone(analyser, case, case["good"].replace(one, other, 1))
    assert mark.mark == pytest.approx(mark_alone(analyser, case, case["good"]).mark, abs=2.5)
    assert all(finding.severity == "minor" for finding in mark.findings)


@every_case
def test_each_sentence_left_out_is_an_omission(analyser, case):
    written, good = sentences_of(case["good"]), mark_alone(analyser, case, case["good"])
    for place, source in enumerate(case["source"].splitlines()):
        mark = mark_alone(analyser, case, "".join(written[:place] + written[place + 1 :]))
        assert [finding.code for finding in touching(mark, case["source"], source, "source")] == ["omitted_sentence"]
        assert mark.mark < good.mark - 8
        assert mark.parts.completeness < 90


@every_case
def test_the_references_words_in_any_order_earn_little(analyser, case):
    jumbled = [word.text for word in words(case["reference"], case["to"])]
    random.Random(0).shuffle(jumbled)
    assert mark_alone(analyser, case, (" " if case["to"] == "en" else "").join(jumbled)).mark <= 30


@both_ways
def test_what_is_no_translation_gets_nothing_and_a_flag(analyser, case):
    french = "Au mois de mars, une nouvelle ligne de chemin de fer a été ouverte entre les deux villes de la région."
    other = CASES["tea" if case["to"] == "en" else "sleep"]["good"]
    for text, flag in (
        (" \n", "empty"),
        (case["source"], "source_copied"),
        (french, "wrong_language"),
        (other, "off_topic"),
    ):
        mark = mark_alone(analyser, case, text)
        assert (mark.mark, mark.flags) == (0, (flag,))


@both_ways
def test_unfinished_and_repeated_work_is_flagged(analyser, case):
    unfinished = mark_alone(analyser, case, "".join(sentences_of(case["good"])[:2]))
    repeated = mark_alone(analyser, case, f"{case['good']} " * 3)
    assert (unfinished.flags, repeated.flags) == (("incomplete",), ("repeated",))
    assert 25 < unfinished.mark < 50
    assert repeated.mark < mark_alone(analyser, case, case["good"]).mark


@both_ways
def test_a_name_a_title_numbers_and_the_pasted_source_cost_nothing(analyser, case):
    written, sources = sentences_of(case["good"]), case["source"].splitlines()
    dressed = [
        f"Translation Exercise 3\nName: Demo Student  20230114\n\n{case['good']}\n\nDemo Student",
        f"翻译练习\n姓名：示例学生\n译文：{case['good']}",
        "\n".join(f"{number}. {sentence}" for number, sentence in enumerate(written, 1)),
        " ".join(f"({number}) {sentence}" for number, sentence in enumerate(written, 1)),
        f"{case['source']}\n\n{case['good']}",
        "\n".join(f"{source}\t{sentence}" for source, sentence in zip(sources, written, strict=True)),
    ]
    plain = mark_alone(analyser, case, case["good"]).mark
    assert [mark_alone(analyser, case, text).mark for text in dressed] == [plain] * len(dressed)


def test_one_sentence_in_another_language_loses_its_whole_worth(analyser):
    case = CASES["railway"]
    foreign = "Cependant, certains villageois craignent que le bruit ne perturbe leur vie de tous les jours."
    text = case["good"].replace(sentences_of(case["good"])[3], foreign + " ")
    mark = mark_alone(analyser, case, text)
    assert [finding.code for finding in touching(mark, text, foreign)] == ["wrong_language"]
    assert 65 < mark.mark < 82


def test_an_error_in_the_last_sentence_of_a_long_script_moves_the_mark(analyser):
    cases = [CASES[name] for name in ("tea", "hospital", "railway")]
    long = {key: "\n".join(case[key] for case in cases) for key in ("source", "reference", "good")} | {
        "from": "zh",
        "to": "en",
    }
    wrong = long["good"].replace("will not increase", "will increase")
    assert mark_alone(analyser, long, wrong).mark < mark_alone(analyser, long, long["good"]).mark - 1


def test_the_lost_points_add_up(analyser):
    mark = mark_alone(analyser, CASES["tea"], CASES["tea"]["weak"])
    assert sum(mark.lost.values()) == pytest.approx(100 - mark.mark, abs=0.2)
    assert 0 < sum(finding.points for finding in mark.findings) <= 100 - mark.mark + 0.5
    assert mark.interval[0] < mark.mark < mark.interval[1]


def test_a_free_rendering_of_one_short_sentence_is_not_off_topic(analyser):
    case = {"from": "en", "to": "zh", "source": "It's a piece of cake.", "reference": ""}
    mark = mark_alone(analyser, case, "这易如反掌。", references=())
    assert not mark.flags
    assert mark.mark > 0


def test_the_numbers_of_a_clause_left_out_are_all_shown_and_charged_once(analyser):
    case = CASES["railway"]
    text = case["good"].replace("is 240 kilometers long and cost a total of 1.8 billion yuan", "is long and cost a lot")
    missing = [finding for finding in mark_alone(analyser, case, text).findings if finding.code == "number_missing"]
    assert [finding.exact for finding in missing] == [True, False]
