import pytest

from grading.notes import Feedback, Note
from grading.rubrics import Part, Rubric, preset

TEXT = "teh cat and teh dog"


def feedback(*notes):
    return Feedback("一二三四五" * 10, [], list(notes), {}, [], "")


def note(start, category="spelling", severity="minor", **more):
    return Note(f"{start}", "target", start, start + 3, category, severity, **more)


@pytest.mark.parametrize(
    ("rules", "mark"),
    [
        ({}, 93),
        ({"repeats_count": False}, 94),
        ({"caps": {"spelling": 0.5}}, 94.5),
        ({"bonus": 2}, 95),
        ({"bonus": 20}, 100),
        ({"unit": "words"}, 72),
        ({"unit": "characters"}, 86),
        ({"costs": {"minor": 90, "major": 90}}, 0),
    ],
)
def test_deductions(rules, mark):
    found = feedback(
        note(0),
        note(12),
        note(4, "mistranslation", "major"),
        note(8, severity="praise"),
        note(16, state="dismissed"),
        note(16, state="offered"),
    )
    assert Rubric(shape="deductions", **rules).tally(found, TEXT, source_words=25, scale=100) == mark


def test_parts_are_weighted():
    rubric = Rubric(parts=[Part(name="Faithful", weight=60, out_of=10), Part(name="Fluent", weight=40, out_of=5)])
    assert rubric.weigh([5, 5], scale=15) == 10.5


@pytest.mark.parametrize(("mark", "lowest"), [(15, 13), (13, 13), (12.9, 10), (0.5, 0)])
def test_a_mark_falls_in_the_highest_band_that_it_reaches(mark, lowest):
    assert preset("cet")[0].band(mark).lowest == lowest


@pytest.mark.parametrize(("step", "mark", "rounded"), [(1, 10.5, 11), (1, 11.5, 12), (0.5, 71.2, 71), (0.1, 3.26, 3.3)])
def test_halves_round_up(step, mark, rounded):
    assert Rubric(step=step).round(mark) == rounded
