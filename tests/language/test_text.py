import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from language import languages, sentences, traditional
from language.cleaning import clean
from language.words import tokens

PARTS = [
    "The cat",
    " sat",
    ". ",
    "。",
    "图书馆",
    "开放了",
    "\n",
    "\r\n",
    " ",
    "\u00a0",
    "’",
    "３０",
    "e\u0301",
    "\u200b",
    "😀",
    "?",
    '"',
    "1.",
]
texts = st.one_of(st.lists(st.sampled_from(PARTS), max_size=25).map("".join), st.text(max_size=60))
seeded = settings(max_examples=150, derandomize=True, deadline=None)


@seeded
@given(texts, st.sampled_from(["en", "zh", "ml"]))
def test_sentences_are_in_order_and_hold_every_character(text, lang):
    spans = sentences.split(text, lang)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert "".join("".join(text[start:end].split()) for start, end in spans) == "".join(text.split())


@seeded
@given(texts)
def test_each_cleaned_character_points_at_what_it_came_from(text):
    cleaned = clean(text)
    assert len(cleaned.origins) == len(cleaned.text)
    assert cleaned.origins == sorted(cleaned.origins)
    for character, (start, end) in zip(cleaned.text, cleaned.origins, strict=True):
        assert character == " " or character in clean(text[start:end]).text


@seeded
@given(texts, st.sampled_from(["en", "zh", "ja"]))
def test_tokens_have_their_own_offsets(text, lang):
    text = clean(text).text
    found = tokens(text, lang)
    assert [text[token.start : token.end] for token in found] == [token.text for token in found]
    assert "".join(token.text for token in found) == text.replace(" ", "")


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("Dr. Li came at 9 p.m. on Monday. He left.", "en", ["Dr. Li came at 9 p.m. on Monday.", "He left."]),
        ("They left.We stayed.", "en", ["They left.", "We stayed."]),
        ("他说：“走吧。”我们就走了。", "zh", ["他说：“走吧。”", "我们就走了。"]),
        ('He said, " Go. " Then we left.', "en", ['He said, " Go. "', "Then we left."]),
        (
            "你好\n请问有什么事\n我的包裹还没到\n好的。\n请稍等。",
            "zh",
            ["你好", "请问有什么事", "我的包裹还没到", "好的。", "请稍等。"],
        ),
        ("A Title\nThe text begins here.", "en", ["A Title", "The text begins here."]),
        (
            "The line was wrapped in the\nmiddle of a sentence.",
            "en",
            ["The line was wrapped in the\nmiddle of a sentence."],
        ),
    ],
)
def test_sentences_as_people_type_them(text, lang, expected):
    assert [text[start:end] for start, end in sentences.split(text, lang)] == expected


def test_an_endless_sentence_is_divided():
    text = "and so it went on, " * 300
    assert max(end - start for start, end in sentences.split(text, "en")) <= sentences.LONGEST_CHARACTERS


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("child’s", "child's"),
        ("３０％", "30%"),
        ("cafe\u0301", "café"),
        ("അവന\u0d4d\u200d", "അവൻ"),
        ("എൻ\u0d4dറെ എൻറെ എന\u0d4d\u200dറെ", "എന്റെ എന്റെ എന്റെ"),
        ("പ\u0d4cരൻ", "പ\u0d57രൻ"),
        ("প্রথম উত\u09cd\u200dসৱ৷", "প্ৰথম উৎসৱ।"),
        ("২০", "20"),
        ("图 书\n馆", "图书馆"),
    ],
)
def test_forms_that_look_alike_are_equal(typed, plain):
    assert clean(typed).text == plain


def test_traditional_characters_are_folded_in_place():
    assert traditional.unified("圖書館 opens 於九點", "zh") == "图书馆 opens 于九点"


def test_languages_are_known_by_code_locale_or_name():
    assert [languages.code(typed) for typed in ("ZH", "zh_CN", "English")] == ["zh", "zh", "en"]
    with pytest.raises(ValueError, match="Choose from"):
        languages.code("elvish")


def test_only_plainly_foreign_text_is_foreign():
    assert languages.is_foreign("Les bibliothèques seront gratuites pour tous les habitants de la ville.", "en")
    assert not languages.is_foreign("This library will free open for all people, everyday open to night nine.", "en")
