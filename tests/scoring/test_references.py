"""References and glossaries."""

import pytest

from scoring.messages import MESSAGES, render
from scoring.records import Term
from tests.scoring.cases import CASES, mark_alone, passage, sentences_of, touching

CASE = CASES["railway"]


def test_a_second_reference_vouches_for_its_own_wording(analyser):
    assert (
        mark_alone(analyser, CASE, CASE["paraphrase"], references=(CASE["reference"], CASE["paraphrase"])).mark == 100
    )


def test_a_reference_may_cover_one_sentence_only(analyser):
    accepted = sentences_of(CASE["paraphrase"])[3].strip()
    (analysis,) = analyser.analyse(passage(CASE, references=(CASE["reference"], accepted)), [CASE["paraphrase"]])
    assert [link.references[1] for link in analysis.links] == ["", "", "", accepted, ""]
    assert [link.route for link in analysis.links] == ["reference"] * 3 + [None, "reference"]


def test_a_reference_that_joins_sentences_is_compared_like_with_like(analyser):
    joined = CASE["reference"].replace("half.\nSome villagers, however,", "half, but some villagers").replace("\n", " ")
    (analysis,) = analyser.analyse(passage(CASE, references=(joined,)), [CASE["good"]])
    assert [link.segments for link in analysis.links] == [(0,), (1,), (2, 3), (4,)]


def test_the_teachers_own_split_is_kept(analyser):
    middle = CASE["source"].index("工程师")
    segments = ((0, middle), (middle, len(CASE["source"])))
    (analysis,) = analyser.analyse(passage(CASE, segments=segments), [CASE["good"]])
    assert [link.segments for link in analysis.links] == [(0,), (1,)]


@pytest.mark.parametrize(
    ("term", "codes"),
    [
        (Term(source="票价", accepted=("Ticket price",)), []),
        (Term(source="票价", accepted=("fare",)), ["glossary_missing"]),
        (Term(source="票价", accepted=("fare",), wrong=("ticket price",)), ["glossary_wrong"]),
        (Term(source="票价", accepted=("ticket prices",), wrong=("prices",)), []),
        (Term(source="票价", wrong=("ticket price",), weight=0), []),
        (Term(source="机场", wrong=("ticket price",)), []),
        (Term(source="铁路", wrong=("rail",)), []),
    ],
)
def test_the_glossary_is_checked(analyser, term, codes):
    mark = mark_alone(analyser, CASE, CASE["good"], glossary=(term,))
    assert [finding.code for finding in mark.findings if finding.category == "terminology"] == codes
    assert (mark.mark < mark_alone(analyser, CASE, CASE["good"]).mark - 1) == bool(codes)


def test_a_terms_weight_scales_its_cost(analyser):
    marks = [
        mark_alone(analyser, CASE, CASE["good"], glossary=(Term(source="票价", accepted=("fare",), weight=w),)).mark
        for w in (0, 1, 3)
    ]
    assert marks[0] - marks[2] == pytest.approx(3 * (marks[0] - marks[1]), abs=0.3)


def test_an_accepted_spelling_of_a_name_is_no_error(analyser):
    text = CASE["good"].replace("Zhang Wei", "Chong Wai")
    mark = mark_alone(analyser, CASE, text, glossary=(Term(source="张伟", accepted=("Chong Wai",)),))
    assert not touching(mark, text, "Chong Wai")


def test_no_message_quotes_the_reference_or_an_accepted_rendering(analyser):
    mark = mark_alone(analyser, CASE, CASE["weak"], glossary=(Term(source="票价", accepted=("fares",)),))
    said = " ".join(render(finding, language) for finding in mark.findings for language in ("en", "zh"))
    assert len(mark.findings) > 4
    assert not any(word in said for word in ("fares", "officially", "linking", "journey", "1.8"))


def test_both_languages_of_a_message_use_the_same_details():
    for english, chinese in MESSAGES.values():
        assert all(
            ("{" + name + "}" in english) == ("{" + name + "}" in chinese) for name in ("text", "source", "better")
        )
