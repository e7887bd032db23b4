import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import numbers


def agree(chinese, english):
    ours, theirs = numbers.read(chinese, "zh")[0], numbers.read(english, "en")[0]
    return ours.equals(theirs) or ours.converts_to(theirs)


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("三十座", "thirty"), ("两万", "20,000"), ("2万", "twenty thousand"), ("一万五", "15000"),
        ("3.5亿元", "350 million yuan"), ("1.2万亿", "1.2 trillion"), ("一亿两千万", "120m"), ("百分之四十", "40%"),
        ("四成", "forty per cent"), ("三分之一", "a third"), ("三分之二", "two-thirds"), ("四分之一", "25 percent"),
        ("晚上九点", "9 p.m."), ("晚上九点", "21:00"), ("五月", "May 3"), ("星期三", "Wednesday"), ("八折", "20% off"),
        ("一万零五", "10,005"), ("400，000，000年", "400 million years"), ("120，150和180", "120"),
        ("头三周年轻人都在", "21 days"),
        ("二〇二〇年", "2020"), ("八十年代", "the 1980s"), ("三十年", "three decades"), ("五十万", "half a million"),
        ("8公里", "five miles"), ("两周", "14 days"), ("二百零五", "two hundred and five"), ("十二", "a dozen"),
    ],
)  # fmt: skip
def test_one_number_in_two_spellings(chinese, english):
    assert agree(chinese, english)


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("三十", "thirteen"),
        ("两万", "200,000"),
        ("十八亿", "18 billion"),
        ("四分之一", "a third"),
        ("五年", "Friday"),
        ("五月", "June"),
    ],
)
def test_different_numbers_differ(chinese, english):
    assert not agree(chinese, english)


@pytest.mark.parametrize(
    ("text", "lang"),
    [("千方百计", "zh"), ("四川十分好", "zh"), ("十几个", "zh"), ("one of us", "en"), ("COVID-19", "en")],
)
def test_words_that_only_look_like_numbers_need_no_translation(text, lang):
    assert not any(quantity.firm for quantity in numbers.read(text, lang))


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [*"一二两三十百千万亿零点分之半月成折几 ,.:/%$-0159", "one", "hundred", "point", "a", "third", "p.m."]
        )
    ),
    st.sampled_from(["en", "zh", "ru"]),
)
def test_any_jumble_of_numerals_is_read_within_its_text(parts, lang):
    text = "".join(parts)
    assert all(0 <= found.start < found.end <= len(text) and found.values for found in numbers.read(text, lang))
