"""The class pass, and what must hold of any script's analysis."""

import random

import numpy as np
import pytest

from grading import analysing
from scoring import classmates, marking, network, retraining
from scoring.messages import render
from scoring.records import MAX_TEXT_CHARACTERS, Analysis, FrozenClass
from tests.scoring.cases import CASES, passage, sentences_of

CASE = CASES["hospital"]
VERSIONS = [sentences_of(CASE[name].replace("\n", " ")) for name in ("good", "reference", "weak")]


def script(seed):
    rng = random.Random(seed)
    return "".join(rng.choice(versions) for versions in zip(*VERSIONS, strict=True))


@pytest.fixture(scope="module")
def analyses(analyser):
    texts = list(dict.fromkeys(map(script, range(30))))[:24]
    return {f"s{index}": analysis for index, analysis in enumerate(analyser.analyse(passage(CASE), texts))}


def test_a_script_is_analysed_the_same_alone_and_in_a_class(analyses):
    (alone,) = analysing.load().analyse(passage(CASE), [script(0)])
    assert marking.mark_class(analyses | {"s0": alone}, {}, 100) == marking.mark_class(analyses, {}, 100)


def test_a_class_gets_the_same_marks_in_any_order_and_after_storage(analyses):
    stored = {id_: Analysis.model_validate_json(analyses[id_].model_dump_json()) for id_ in reversed(analyses)}
    manual = {"s1": 70, "s2": 55, "s3": 81}
    assert (
        marking.mark_class(stored, dict(reversed(manual.items())), 100).marks
        == marking.mark_class(analyses, manual, 100).marks
    )


def test_a_group_that_copies_cannot_lift_itself(analyser, analyses):
    copies = analyser.analyse(passage(CASE), [CASE["weak"].replace(",", "", count) for count in range(12)])
    one = marking.mark_class(analyses | {"c0": copies[0]}, {}, 100).marks["c0"].mark
    with_copies = analyses | {f"c{index}": copy for index, copy in enumerate(copies)}
    assert marking.mark_class(with_copies, {}, 100).marks["c0"].mark == pytest.approx(one, abs=0.5)
    assert any({f"c{index}" for index in range(12)} <= set(group) for group in marking.near_identical(with_copies))


def test_original_work_stays_well_above_weak_work_in_a_class_that_thinks_alike(analyser, analyses):
    original, weak = analyser.analyse(passage(CASE), [CASE["paraphrase"], CASE["weak"]])
    marks = marking.mark_class(analyses | {"original": original, "weak": weak}, {}, 100).marks
    assert marks["original"].mark > max(75, marks["weak"].mark + 25)


def test_the_teachers_marks_set_the_scale_but_lift_no_empty_or_copied_script(analyser, analyses):
    plain = marking.mark_class(analyses, {}, 100)
    teacher = {id_: 6 + 0.08 * mark.mark for id_, mark in plain.marks.items()}
    empty, copied = analyser.analyse(passage(CASE), ["", CASE["source"]])
    manual = {id_: teacher[id_] for id_ in plain.suggested}
    marked = marking.mark_class(analyses | {"empty": empty, "copied": copied}, manual, 15)
    assert np.mean([abs(marked.marks[id_].mark - teacher[id_]) for id_ in analyses]) < 0.2
    assert (marked.marks["empty"].mark, marked.marks["copied"].mark, marked.suggested) == (0, 0, ())
    assert marked.least_certain and manual.keys().isdisjoint(marked.least_certain)


def test_a_script_with_the_words_of_a_marked_one_gets_its_mark(analyses):
    marks = marking.mark_class(analyses | {"twin": analyses["s0"]}, {"s0": 41, "s1": 90, "s2": 88}, 100).marks
    assert marks["twin"].mark == 41


def test_a_late_script_is_marked_as_it_would_have_been_on_time(analyses):
    others = {id_: analysis for id_, analysis in analyses.items() if id_ != "s5"}
    frozen = FrozenClass.model_validate_json(marking.mark_class(others, {}, 100).frozen.model_dump_json())
    on_time = marking.mark_class(analyses, {}, 100).marks["s5"].mark
    assert marking.mark_late(analyses["s5"], frozen, 100).mark == pytest.approx(on_time, abs=1)


def test_retraining_moves_the_network_towards_the_schools_marks(analyses, tmp_path):
    plain = marking.mark_class(analyses, {}, 100)
    strict = {id_: 100 - 1.3 * (100 - mark.mark) for id_, mark in plain.marks.items()}
    retraining.retrain([(analyses, strict, 100)] * 3, tmp_path / "network")
    retrained = marking.mark_class(analyses, {}, 100, tmp_path / "network")
    before, after = (
        np.mean([abs(each.marks[id_].mark - strict[id_]) for id_ in strict]) for each in (plain, retrained)
    )
    assert after < before / 2
    assert retrained.signature != plain.signature
    assert set(network.from_bytes((tmp_path / "network").read_bytes())) == {"reference", "source"}
    with pytest.raises(ValueError, match="At least"):
        retraining.retrain([(analyses, {"s1": 50}, 100)], tmp_path / "other")


@pytest.mark.parametrize("seed", range(25))
def test_any_script_is_marked_and_its_findings_lie_on_their_words(analyser, seed):
    rng = random.Random(seed)
    noise = [
        "\r\n",
        "  ",
        "\u200b",
        "😀",
        "ﬁ",
        "３",
        "e\u0301",
        "\x00",
        "[SEP]",
        "</s>",
        "{text}",
        "暴雨",
        "1. ",
        "…",
        "\t",
        "“",
    ]
    parts = script(seed).split(" ")
    for _ in range(rng.randint(1, 8)):
        parts.insert(rng.randrange(len(parts)), rng.choice(noise))
    text = " ".join(parts[: rng.choice([1, 5, 30, 200])])
    (analysis,) = analyser.analyse(passage(CASE), [text])
    mark = marking.mark_class({"script": analysis}, {}, 100).marks["script"]
    assert 0 <= mark.mark <= 100
    for finding in mark.findings:
        shown = (text if finding.side == "target" else CASE["source"])[finding.start : finding.end]
        letters = [
            [c for c in each if c.isascii() and c.isalpha() and c not in "efi"]
            for each in (shown, finding.details["text"])
        ]
        assert shown.strip() and letters[0] == letters[1]
        assert render(finding, "en") != render(finding, "zh")


def test_a_script_past_the_limit_is_refused(analyser):
    with pytest.raises(ValueError, match="50,000"):
        analyser.analyse(passage(CASE), ["a" * (MAX_TEXT_CHARACTERS + 1)])


def test_agreement_counts_for_nothing_without_classmates(analyses):
    script = classmates.renderings(analyses["s0"])
    agreement = classmates.Agreement(classmates.profile({"s0": script}))
    assert set(agreement.features(script[0], 1).values()) == {0}
