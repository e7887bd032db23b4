"""Untrained networks, whose wild preferences put every constraint to work."""

import itertools
import random

import numpy as np
import pytest
import torch

from tests.translator import toy
from translator import search, vocabulary
from translator.batches import Sources
from translator.config import Card
from translator.engine import TrainedEngine
from translator.model import Model
from translator.vocabulary import END, RESERVED, START

SOURCES = ["一 二 三 四 五 一 二", "三 一 二", "五 五 四 一 三"]
ARCHITECTURES = [
    {},
    {"cell": "gru", "attention": "additive"},
    {"cell": "rnn", "attention": "none"},
    {"cell": "transformer"},
]


def untrained(**architecture):
    torch.manual_seed(0)
    design = toy.job(None, decoder_layers=2, **architecture).architecture
    source, target = (vocabulary.learn(side, 64, "words", "en") for side in zip(*toy.pairs(50), strict=True))
    return Model(Card(source_lang="zh", target_lang="en", architecture=design, carries=True), source, target).eval()


def batch(model, texts):
    return Sources(model, texts, [{}] * len(texts)).batch(np.arange(len(texts)))


def log_probability(model, text, units):
    scores = model.decoder.logits(model(batch(model, [text]), torch.tensor([[START, *units]])).states)[0].log_softmax(
        -1
    )
    return scores[range(len(units) + 1), [*units, END]].sum().item()


@pytest.mark.parametrize("architecture", ARCHITECTURES, ids=str)
def test_a_padded_batch_searched_step_by_step_scores_as_each_sentence_does_alone_and_whole(architecture):
    model = untrained(**architecture)
    for text, beam in zip(SOURCES, search.search(model, batch(model, SOURCES), 3), strict=True):
        assert [found.units for found in beam] == [
            found.units for found in search.search(model, batch(model, [text]), 3)[0]
        ]
        for found in beam:
            expected = log_probability(model, text, found.units) / (len(found.units) + 1) ** search.LENGTH_POWER
            assert found.score == pytest.approx(expected, abs=1e-4)


def test_a_beam_wide_enough_finds_the_best_translation(monkeypatch):
    monkeypatch.setattr(search, "LENGTH_RATIO", 0)
    monkeypatch.setattr(search, "LENGTH_MARGIN", 2)
    model = untrained()
    units = range(len(RESERVED), len(model.target))
    everything = [list(each) for length in (1, 2) for each in itertools.product(units, repeat=length)]
    best = max(
        everything, key=lambda each: log_probability(model, SOURCES[0], each) / (len(each) + 1) ** search.LENGTH_POWER
    )
    assert search.search(model, batch(model, SOURCES[:1]), 32)[0][0].units == best


def test_a_model_that_loves_one_word_cannot_run_away_with_it():
    model = untrained()
    model.decoder.bias.data[len(RESERVED)] = 50
    for beam in search.search(model, batch(model, SOURCES), 3):
        runs = list(zip(*(beam[0].units[offset:] for offset in range(search.REPEAT)), strict=False))
        assert runs
        assert len(runs) == len(set(runs))


@pytest.mark.parametrize("end_bias", [-30, 0, 30])
def test_terms_names_and_numbers_always_reach_the_draft_and_links_stay_inside_both_texts(end_bias):
    model = untrained()
    model.decoder.bias.data[END] = end_bias
    chance = random.Random(end_bias)
    parts = ["一", "二", "，", "。", " ", "😀", "图书馆", "（NASA）", "（2019）", "\ue000"]
    sentences = ["".join(chance.choices(parts, k=chance.randint(1, 12))) for _ in range(25)] + ["图书馆（2019）" * 30]
    drafts = TrainedEngine(model).draft(sentences, {"图书馆": "Reading Room"})
    for sentence, draft in zip(sentences, drafts, strict=True):
        for term, rendering in ("图书馆", "Reading Room"), ("NASA", "NASA"), ("2019", "2019"):
            assert [text.count(rendering) for text in (draft.text, *draft.alternatives)] == [sentence.count(term)] * (
                1 + len(draft.alternatives)
            )
        assert 0 <= draft.confidence <= 1
        assert draft.text == draft.text.strip()
        for start, end, first, last in draft.alignment:
            assert 0 <= start < end <= len(sentence)
            assert 0 <= first < last <= len(draft.text)
            if draft.text[first:last] == "Room":
                assert "图书馆" in sentence[start:end]


def test_lines_without_words_come_back_as_they_were():
    assert [draft.text for draft in TrainedEngine(untrained()).draft(["", "  ", "1.", "***"])] == ["", "", "1.", "***"]


def test_traditional_characters_are_drafted_as_simplified_ones_and_meet_the_same_glossary():
    engine = TrainedEngine(untrained())
    simplified, traditional = engine.draft(["一图书馆二", "一圖書館二"], {"圖書館": "Reading Room"})
    assert simplified == traditional
    assert "Reading Room" in simplified.text
