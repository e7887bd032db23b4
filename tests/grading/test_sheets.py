from hypothesis import given, settings
from hypothesis import strategies as st

from grading.notes import Feedback, Note
from grading.sheets import rows_of

SOURCE = "一。二。三。"


@st.composite
def marked_scripts(draw):
    text = draw(st.text("ab 1.𝒶字\n", min_size=1, max_size=30))
    offsets = st.integers(0, len(text))
    cuts = sorted(draw(st.sets(offsets, max_size=6)))
    targets = draw(st.permutations([*zip(cuts[::2], cuts[1::2], strict=False), None, None, None][:3]))
    links = [
        {"segments": [i], "source": (2 * i, 2 * i + 2), "target": target, "references": []}
        for i, target in enumerate(targets)
    ]
    spans = draw(st.lists(st.lists(offsets, min_size=2, max_size=2).map(sorted), max_size=5))
    notes = [Note(str(i), "target", *span, "grammar", "minor") for i, span in enumerate(spans)]
    return text, Feedback(SOURCE, links, notes, {}, [], "")


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(marked_scripts())
def test_every_character_and_finding_is_shown_once_in_its_place(case):
    text, feedback = case
    rows = rows_of(text, feedback)
    shown = [
        (at, character, {note.key for note in piece.notes})
        for piece in sorted((piece for row in rows for piece in row.target), key=lambda piece: piece.start)
        for at, character in enumerate(piece.text, piece.start)
        if not character.isspace()
    ]
    assert shown == [
        (at, character, {note.key for note in feedback.notes if note.start <= at < note.end})
        for at, character in enumerate(text)
        if not character.isspace()
    ]
    assert [number for row in rows for number, _note in row.notes] == list(range(1, len(feedback.notes) + 1))
    assert "".join(piece.text for row in rows for piece in row.source) == SOURCE


def test_the_points_that_no_finding_carries_are_shown_too():
    notes = [Note("a", "target", 0, 1, "grammar", "minor", points=4)]
    assert Feedback(SOURCE, [], notes, {}, [], "", {"meaning": 7, "fluency": 2.5}).unplaced == 5.5
    assert Feedback(SOURCE, [], notes, {}, [], "", {}).unplaced == 0


def test_a_script_that_has_not_been_read_is_shown_whole():
    (row,) = rows_of("One. Two.", Feedback(SOURCE, [], [], {}, [], ""))
    assert (row.source[0].text, row.target[0].text) == (SOURCE, "One. Two.")


def test_a_name_gets_a_row_of_its_own_and_a_sentences_number_stays_with_it():
    text = "Li Lei\nOne.\n2. Two."
    links = [
        {"segments": [i], "source": (2 * i, 2 * i + 2), "target": target, "references": []}
        for i, target in enumerate([(7, 11), (15, 19)])
    ]
    rows = rows_of(text, Feedback(SOURCE, links, [], {}, [], ""))
    assert [(row.target[0].text, row.set_aside) for row in rows] == [
        ("Li Lei", True),
        ("One.", False),
        ("2. Two.", False),
    ]
