import random

import pytest

from translator import slots, vocabulary
from translator.vocabulary import SLOT_MARKS, SPACE


@pytest.mark.parametrize(
    ("source", "renderings"),
    [
        ("他在2019年加入了NASA。", ["2019", "NASA"]),
        ("New York Times说COVID-19增长了3.5％。", ["New York Times", "COVID-19", "3.5%"]),
        ("花了280亿美元，有3万人和1.5万亿元。", ["28 billion", "30,000", "1.5 trillion"]),
        ("１２０家", ["120"]),
        ("20世纪80年代的12月，第15次，有3个。", []),
        ("10月15日", ["15"]),
        ("All 25 words are Latin.", ["25"]),
    ],
)
def test_what_is_carried_over(source, renderings):
    assert [slot.rendering for slot in slots.find(source, "en", {})] == renderings


def test_the_longer_term_wins_and_a_term_wins_over_a_name():
    glossary = {"图书": "book", "图书馆": "library", "who": "World Health Organization", "": "x", "的": " "}
    found = slots.find("WHO的图书馆有图书", "en", glossary)
    assert found == [(0, 3, "World Health Organization"), (4, 7, "library"), (8, 10, "book")]


def test_a_term_is_not_found_inside_a_word():
    assert slots.occurrences("art", "Art starts with art.") == [(0, 3), (16, 19)]


def test_a_training_pair_teaches_only_what_its_target_carries():
    carried, target = slots.teach(
        "NASA有25个人和30只狗", "NASA has 25 people and thirty dogs", "en", {}, random.Random(0)
    )
    marks = {slot.rendering: SLOT_MARKS[number] for number, slot in carried.items()}
    assert target == f"{marks['NASA']} has {marks['25']} people and thirty dogs"


@pytest.mark.parametrize("units", ["subwords", "words", "characters"])
def test_units_spell_their_text_again_and_know_their_places(tmp_path, units):
    texts = [f'She said, "It\'s {SLOT_MARKS[3]}!"', "图书馆，八点开门。", "ആ പുസ്തകം (3.5%)"]
    vocabulary.learn(texts, 200, units, "zh").save(tmp_path / "units")
    loaded = vocabulary.load(tmp_path / "units", units, "zh")
    for text, (ids, spans) in zip(texts, loaded.tokenise(texts), strict=True):
        assert "".join(loaded.pieces[unit] for unit in ids).replace(SPACE, " ").strip() == text
        assert [text[start:end].strip() for start, end in spans] == [loaded.pieces[unit].strip(SPACE) for unit in ids]
    assert vocabulary.FIRST_SLOT + 3 in loaded.encode(texts)[0]
