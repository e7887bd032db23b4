"""Fair spellings of names."""

import pytest

from scoring import marking
from scoring.records import Passage, Term
from translator.names import fair_spellings

SOURCE = "经理凯瑟琳昨天在办公室会见了来自奥地利的客人。"
REFERENCE = "The manager, Catherine, met the guests from Austria in her office yesterday."


@pytest.fixture(scope="module")
def mark(analyser):
    def mark(text, source=SOURCE, references=(REFERENCE,), langs=("zh", "en"), glossary=()):
        passage = Passage(
            source_lang=langs[0], target_lang=langs[1], source=source, references=references, glossary=glossary
        )
        return marking.mark_class({"script": analyser.analyse(passage, [text])[0]}, {}, 100).marks["script"]

    return mark


def test_a_fair_spelling_costs_nothing(mark):
    assert mark(REFERENCE.replace("Catherine", "Katherine")).mark == 100
    free = "Yesterday {}, the manager, received the visitors from Austria at the office."
    assert mark(free.format("Katherine")).mark == pytest.approx(mark(free.format("Catherine")).mark, abs=2)


@pytest.mark.parametrize(("right", "wrong"), [("Catherine", "Margaret"), ("Austria", "Australia")])
def test_another_name_is_still_an_error(mark, right, wrong):
    text = REFERENCE.replace(right, wrong)
    assert any(text[finding.start : finding.end] == wrong for finding in mark(text).findings)


def test_the_glossary_has_the_last_word(mark):
    glossary = (Term(source="凯瑟琳", accepted=("Catherine",), wrong=("Katherine",)),)
    findings = mark(REFERENCE.replace("Catherine", "Katherine"), glossary=glossary).findings
    assert [finding.code for finding in findings] == ["glossary_wrong"]


def test_with_no_reference_a_fair_spelling_gets_no_finding(mark):
    text = REFERENCE.replace("Catherine", "Kathrin")
    assert not [f for f in mark(text, references=()).findings if "Kathrin" in text[f.start : f.end]]


def test_only_names_have_spellings():
    assert set(fair_spellings("Water is scarce in Germany, said Raman. The river is dry.", "en", "ml")) == {"Raman"}
    assert set(fair_spellings(SOURCE, "zh", "en")) == {"凯瑟琳"}
    assert not fair_spellings("Raman", "en", "ru")
