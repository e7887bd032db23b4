import random

import numpy as np
import pytest
from nltk.lm import MLE
from nltk.util import everygrams

from scoring import classic, keywords
from scoring.cbow import WordVectors
from scoring.training import language_models
from scoring.trigram import END, START, TrigramModel


def corpus(count, seed):
    rng = random.Random(seed)
    subjects, verbs = ["cats", "dogs", "birds"], ["eat", "chase", "see", "hear"]
    return [
        ["the", rng.choice(subjects), rng.choice(verbs), *rng.sample(subjects, rng.randint(0, 2))] for _ in range(count)
    ]


@pytest.fixture(scope="module")
def model():
    return TrigramModel.train(corpus(300, 0), corpus(40, 1), size=50)


def test_each_order_gives_nltks_maximum_likelihood_estimate(model):
    padded = [[START, START, *sentence, END] for sentence in corpus(300, 0)]
    theirs = MLE(3)
    theirs.fit([everygrams(sentence, max_len=3) for sentence in padded], [word for s in padded for word in s])
    for sentence in padded[:20]:
        trigram, bigram, _ = model.estimates([sentence[2:-1]])
        places = range(2, len(sentence))
        assert trigram == pytest.approx([theirs.score(sentence[i], sentence[i - 2 : i]) for i in places])
        assert bigram[1:] == pytest.approx([theirs.score(sentence[i], [sentence[i - 1]]) for i in places[1:]])


@pytest.mark.parametrize("context", [[], ["the"], ["the", "cats"], ["eat", "eat"], ["never", "seen"]])
def test_the_next_word_sums_to_one(model, context):
    words = [word for word in model.vocabulary if word not in (START, END)]
    total = sum(model.probabilities([*context, word])[len(context)] for word in words)
    assert total + model.probabilities(context)[-1] == pytest.approx(1)


def test_the_lambdas_favour_the_order_that_predicts(model):
    assert model.lambdas.sum() == pytest.approx(1)
    assert model.lambdas[0] > model.lambdas[2]


def test_models_built_from_a_text_are_saved_whole(tmp_path):
    lines = [" ".join([*sentence, f"w{index}"]) for index, sentence in enumerate(corpus(400, 2))]
    assert 1 < language_models.train(lines, "en", tmp_path) < 1000
    trigram, vectors = TrigramModel.load(tmp_path / "trigram.en.npz"), WordVectors.load(tmp_path / "cbow.en.npz")
    in_order, reversed_ = (
        np.log(trigram.probabilities(words)).sum() for words in (["the", "cats", "eat"], ["eat", "cats", "the"])
    )
    assert in_order > reversed_
    assert vectors.similarity(["cats"], ["cats"]) == pytest.approx(1)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("the red libraries", "a red library", 1), ("red cars stop", "red bus", 0.4), ("cats", "dogs", 0), ("the", "", 0)],
)
def test_keyword_similarity(first, second, expected):
    assert keywords.similarity(first, second, "en") == pytest.approx(expected)


def test_the_shipped_models_prefer_fluent_and_related_text():
    reference = "Many children go to school by bus."
    fluent, jumbled, other = (
        classic.features(text, reference, "en")
        for text in ("A lot of kids take the bus to class.", "Class to bus the take kids of lot a.", "Oil prices fell.")
    )
    assert fluent["trigram"] > jumbled["trigram"] + 1
    assert fluent["cbow"] > other["cbow"] + 0.2
