import random
from dataclasses import replace

import numpy as np
import pytest
import torch

from language import words
from tests.translator import toy
from translator import alignment, phrases, training
from translator.alignment import Aligned
from translator.attention import Hybrid
from translator.encoders import Hops
from translator.engine import back_translated
from translator.model import Model
from translator.phrase_engine import PhraseEngine
from translator.phrases import Phrase


@pytest.fixture
def mirrored(monkeypatch):
    """The toy pair's true alignments, in the encoder's place."""

    def align(pairs, langs, cache, advance):
        for source, _ in pairs:
            links = list(enumerate(reversed(range(len(source.split())))))
            yield Aligned(links, links)

    monkeypatch.setattr(alignment, "align", align)


def started(job):
    return training.Run(job, lambda status: None)


def test_matching_gives_each_word_one_partner_in_its_direction_and_symmetrising_keeps_what_both_find():
    for seed in range(50):
        chance = np.random.default_rng(seed)
        similarity = chance.uniform(-0.2, 0.9, chance.integers(0, 7, 2)).astype(np.float32)
        found = alignment.match(similarity)
        assert len({j for _, j in found.forward}) == len(found.forward)
        assert len({i for i, _ in found.reverse}) == len(found.reverse)
        assert all(similarity[link] > alignment.RELATED for link in found.forward + found.reverse)
        both = set(found.links("symmetrised"))
        assert set(found.forward) & set(found.reverse) <= both <= set(found.forward) | set(found.reverse)


def test_matching_weighs_the_whole_sentence_where_each_word_alone_would_choose_the_same_partner():
    assert alignment.match(np.array([[0.9, 0.8], [0.1, 0.78]], np.float32)).forward == [(0, 0), (1, 1)]


def test_the_encoder_aligns_words_and_a_second_run_reads_them_from_the_cache(tmp_path, monkeypatch):
    pairs = [("我 昨天 买了 书", "I bought books yesterday")]
    (found,) = alignment.align(pairs, ("zh", "en"), tmp_path, lambda count: None)
    source, target = (words.tokens(text, lang) for text, lang in zip(pairs[0], ("zh", "en"), strict=True))
    linked = {(source[i].text, target[j].text) for i, j in found.links("symmetrised")}
    assert linked >= {("昨天", "yesterday"), ("书", "books")}
    monkeypatch.setattr(alignment, "encoder", None)
    assert list(alignment.align(pairs, ("zh", "en"), tmp_path, lambda count: None)) == [found]


def test_phrase_pairs_hold_together_and_are_kept_if_at_least_half_likely():
    def pair(source, target, *links):
        return (source, target), Aligned(list(links), list(links))

    corpus = [pair("a b c", "x z y", (0, 0), (1, 2), (2, 1)), pair("a", "x", (0, 0)), pair("a", "w", (0, 0))]
    table = phrases.extract(corpus, ("de", "en"))
    assert {phrase[:2] for phrase in table} == {("a", "x"), ("b", "y"), ("c", "z"), ("b c", "z y"), ("a b c", "x z y")}
    assert table[0] == Phrase("a", "x", 2 / 3, 2)
    assert phrases.dictionary(table, "de") == {"a": "x", "b": "y", "c": "z"}


def test_phrase_pairs_are_trained_on_and_saved(tmp_path, mirrored):
    job = toy.job(tmp_path, regimen={"phrases": True, "epochs": 0.5})
    assert len(started(job).trainer.examples.lengths) > len(job.pairs)
    training.train(job)
    assert phrases.dictionary(Model.load(tmp_path).phrases, "zh") == toy.WORDS


def test_the_stack_decoder_orders_phrases_by_the_language_model_and_copies_what_it_lacks():
    table = [Phrase("maison", "house", 1, 9), Phrase("bleue", "blue", 1, 9)]

    def probabilities(written):
        return [1e-9 if pair == ("house", "blue") else 0.5 for pair in zip(("", *written), written, strict=False)]

    engine = PhraseEngine(table, probabilities, ("fr", "en"))
    assert engine.draft(["Maison bleue"])[0].text == "Blue house"
    assert engine.draft(["maison Zorg chat"], {"chat": "cat"})[0].text == "House Zorg cat"


@pytest.mark.parametrize("direction", ["symmetrised", "reverse"])
def test_guidance_draws_one_head_to_the_prior_alignment(tmp_path, mirrored, direction):
    def attention_on_prior(name, guide):
        run = started(toy.job(tmp_path / name, regimen={"guide": direction, "epochs": 4}))
        examples = run.trainer.examples
        batch = examples.batch(np.arange(50), torch.device("cpu"))
        examples.links = examples.links if guide else {}
        while not run.finished():
            run.advance()
        return float((run.model(batch.source, batch.previous).attention[:, 0].detach() * batch.prior).sum())

    assert attention_on_prior("guided", True) > 1.05 * attention_on_prior("free", False)


def test_the_prior_follows_a_word_past_a_slot(tmp_path, mirrored):
    corpus = [(f"一 {number}", f"{number} red") for number in range(1000, 1050)]
    trainer = started(toy.job(tmp_path, corpus, regimen={"guide": "reverse"})).trainer
    (units,), (prior,) = trainer.examples.batch(np.array([0]), torch.device("cpu"))[2:]
    assert trainer.model.target.pieces[units[2]] == "▁red"
    assert prior[1:].tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]


def test_hybrid_attention_learns_from_whichever_way_has_the_lower_loss(tmp_path):
    trainer = started(toy.job(tmp_path, attention="hybrid")).trainer
    (hybrid,) = (module for module in trainer.model.modules() if isinstance(module, Hybrid))
    real, before = trainer._loss, hybrid.energy.detach().clone()
    for better, changed in (0, False), (1, True):
        trainer._loss = lambda *given, better=better: [
            part + 1e6 * (hybrid.additive != better) for part in real(*given)
        ]
        trainer.step(0.1)
        assert bool((hybrid.energy != before).any()) == changed
        trainer.validate(trainer.examples)
        assert hybrid.additive == better


def test_hops_ignore_padding():
    torch.manual_seed(0)
    hops, states = Hops(6, 3), torch.randn(1, 7, 6)
    padded, alone = hops(states, torch.arange(7)[None] >= 5), hops(states[:, :5], torch.zeros(1, 5, dtype=torch.bool))
    assert torch.allclose(padded[0][:, :5], alone[0], atol=1e-6)
    assert torch.allclose(padded[1], alone[1])


def test_a_run_goes_from_monolingual_text_to_the_mixture_and_ends_on_real_pairs(tmp_path):
    job = replace(toy.job(tmp_path), synthetic=toy.pairs(100, seed=2), monolingual=["red green"] * 50)
    trainer, real = started(job).trainer, len(training.split(job)[0])

    def seen(progress):
        return {int(row) for _ in range(40) for row in trainer._next_rows(progress)}

    assert seen(0.1) == set(range(real + 100, real + 150))
    assert seen(0.5) == set(range(real + 100))
    assert seen(0.9) == set(range(real))


def test_back_translation_teaches_a_word_order_from_target_text(tmp_path):
    turned = [(target, source) for source, target in toy.pairs()]
    training.train(replace(toy.job(tmp_path, turned, {"epochs": 25}), source_lang="en", target_lang="zh"))
    wanted = random.Random(0).sample(toy.pairs(), 20)
    assert len(set(wanted) & set(back_translated([target for _, target in wanted], Model.load(tmp_path)))) > 14
