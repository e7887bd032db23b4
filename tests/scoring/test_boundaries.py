"""A script is marked in the same units however it is punctuated."""

import random

import pytest
import regex

from tests.scoring.cases import CASES, mark_alone, passage, sentences_of

CASE = CASES["railway"]
SENTENCES = [sentence.strip() for sentence in sentences_of(CASE["good"])]


def links(analyser, text, **changes):
    (analysis,) = analyser.analyse(passage(CASE, **changes), [text])
    return [(link.segments, text[slice(*link.target)] if link.target else None) for link in analysis.links]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("references", [(CASE["reference"],), ()], ids=["reference", "none"])
def test_sentences_are_found_without_their_full_stops(analyser, seed, references):
    rng = random.Random(seed)
    typed = [sentence.rstrip(".") if rng.random() < 0.6 else sentence for sentence in SENTENCES]
    text = "".join(sentence + rng.choice([" ", "  ", "\u00a0"]) for sentence in typed)
    assert links(analyser, text, references=references) == [((place,), each) for place, each in enumerate(typed)]


def test_missing_full_stops_cost_a_little(analyser):
    whole, bare = (mark_alone(analyser, CASE, text) for text in (CASE["good"], CASE["good"].replace(". ", " ")))
    assert whole.mark - 8 < bare.mark <= whole.mark


def test_sentences_joined_on_purpose_stay_together(analyser):
    first, second, *rest = SENTENCES
    joined = f"{first.rstrip('.')}, and {second[0].lower()}{second[1:]}"
    assert links(analyser, " ".join([joined, *rest]))[0] == ((0, 1), joined)


@pytest.mark.parametrize("skipped", range(len(SENTENCES)))
def test_no_rendering_is_cut_up_to_hide_an_omission(analyser, skipped):
    kept = [None if place == skipped else sentence for place, sentence in enumerate(SENTENCES)]
    assert [text for _, text in links(analyser, " ".join(filter(None, kept)))] == kept


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_headline_that_the_first_sentence_repeats_is_linked(analyser, gap):
    headline = "New railway opens"
    changes = {
        "source": f"新铁路开通\n{CASE['source']}",
        "references": (f"A new railway line opens\n{CASE['reference']}",),
    }
    assert links(analyser, headline + gap + CASE["good"], **changes)[:2] == [((0,), headline), ((1,), SENTENCES[0])]


@pytest.mark.parametrize("seed", range(8))
def test_every_word_of_a_jumbled_script_is_in_exactly_one_link(analyser, seed):
    rng = random.Random(seed)
    parts = [rng.choice(SENTENCES)[: rng.choice([-1, -1, 40, 999])] for _ in range(rng.randint(3, 7))]
    text = " ".join(parts) + "."
    found = " ".join(target for _, target in links(analyser, text) if target)
    assert sorted(regex.findall(r"\w+", found)) == sorted(regex.findall(r"\w+", text))
