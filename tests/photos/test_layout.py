"""From boxes of text to paragraphs."""

import cmath

import pytest

from grading.files.photos.paragraphs import transcript
from grading.files.photos.records import Line, Page, Word


def line(text, column, row, angle=0.0):
    """In a font whose characters are 10 wide and 20 high, on lines 30 apart. A word with "?" in it is doubtful."""
    words = tuple(Word(" " * bool(i) + word, 1, "?" in word) for i, word in enumerate(text.split()))
    left, right, top = 10 * column, 10 * (column + len(text)), 30 * row
    corners = [complex(*each) for each in ((left, top), (right, top), (right, top + 20), (left, top + 20))]
    return Line(words, tuple((each.real, each.imag) for each in (z * cmath.exp(1j * angle) for z in corners)))


def paragraphs(*places, angle=0.0):
    return transcript([Page(tuple(line(*place, angle) for place in reversed(places)))]).text.split("\n")


@pytest.mark.parametrize("angle", [0, 0.3, -0.3])
def test_a_full_line_runs_on_and_a_short_one_ends_its_paragraph(angle):
    lines = [
        ("The library opens at eight.", 0, 0),
        ("Come early.", 0, 1),
        ("Bring your card to the", 0, 2),
        ("Desk.", 0, 3),
    ]
    assert paragraphs(*lines, angle=angle) == [
        "The library opens at eight. Come early.",
        "Bring your card to the Desk.",
    ]


def test_an_indent_starts_a_paragraph():
    assert len(paragraphs(("The library opens at eight.", 0, 0), ("Bring your own card too.", 3, 1))) == 2


def test_numbers_in_the_margin_are_no_column():
    lines = [("1.", 0, 0), ("The library opens at eight.", 5, 0), ("2.", 0, 1), ("Bring your card, please.", 5, 1)]
    assert paragraphs(*lines) == ["1. The library opens at eight.", "2. Bring your card, please."]


def test_a_caption_does_not_break_into_the_column_beside_it():
    column = [(f"line {n} of the long text", 30, n) for n in range(8)]
    found = paragraphs(*column, ("A caption that is", 0, 5), ("set in two lines.", 0, 6))
    assert " ".join(found) == " ".join(text for text, *_place in column) + " A caption that is set in two lines."


@pytest.mark.parametrize(
    ("head", "tail", "joined"),
    [
        ("trans-", "lation", "translation"),
        ("trans-", "laton", "translaton"),
        ("well-", "known", "well-known"),
        ("Anglo-", "Saxon", "Anglo-Saxon"),
    ],
)
def test_a_word_broken_at_the_lines_end_is_joined_and_doubtful(head, tail, joined):
    found = transcript([Page((line(f"It is a {head}", 0, 0), line(f"{tail} text.", 0, 1)))])
    assert found.text == f"It is a {joined} text."
    assert [found.text[start:end] for start, end in found.doubts] == [joined]


def test_doubts_keep_their_places_across_paragraphs_and_typed_pages():
    found = transcript(
        [Page((line("One tw? three.", 0, 0),)), Page(typed="Typed.\nMore."), Page((line("F?ur", 0, 0),))]
    )
    assert found.text == "One tw? three.\nTyped.\nMore.\nF?ur"
    assert [found.text[start:end] for start, end in found.doubts] == ["tw?", "F?ur"]


def test_columns_are_found_though_the_gutter_leans():
    left, right = (
        [(f"{side} line {n} of the page", at + 0.3 * n, n) for n in range(20)] for side, at in (("a", 0), ("b", 25))
    )
    assert " ".join(paragraphs(*left, *right)) == " ".join(text for text, *_place in left + right)


def test_a_word_that_is_not_english_is_doubtful_but_left_as_it_is():
    found = transcript([Page((line("The tny colour of Xochimilco isn't gray.", 0, 0),))])
    assert [found.text[start:end] for start, end in found.doubts] == ["tny"]
