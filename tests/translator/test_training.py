from dataclasses import replace

import pytest
import torch

from tests.translator import toy
from translator import batches, drafting, loss, training
from translator.batches import Examples
from translator.config import PRESETS
from translator.errors import TranslatorError
from translator.model import Model


@pytest.mark.parametrize(
    "architecture",
    [
        {},
        {"attention": "additive", "units": "subwords"},
        {"attention": "hybrid"},
        {"hops": 3, "source_units": "characters"},
        {"attention": "none"},
        {"cell": "rnn", "attention": "none"},
        {"cell": "gru"},
        {"cell": "transformer"},
    ],
    ids=str,
)
def test_each_architecture_learns_to_reverse_sentences_that_it_has_not_seen(tmp_path, architecture):
    job = toy.job(tmp_path, regimen={"epochs": 25, "learning_rate": 0.01}, **architecture)
    training.train(job)
    seen = set(training.split(job)[0])
    unseen = [pair for pair in toy.pairs(200, seed=1) if pair not in seen]
    drafts = drafting.load("zh", "en", str(tmp_path)).draft([source for source, _ in unseen])
    assert sum(draft.text == target for draft, (_, target) in zip(drafts, unseen, strict=True)) > 0.75 * len(unseen)


def test_an_interrupted_run_resumes_to_the_very_same_weights(tmp_path):
    job = toy.job(tmp_path / "whole", regimen={"epochs": 3, "validations": 4, "precision": "auto"}, dropout=0.3)
    whole = training.train(job)

    def interrupt(status):
        if status.progress > 0.6:
            raise KeyboardInterrupt

    broken = replace(job, folder=tmp_path / "broken")
    with pytest.raises(KeyboardInterrupt):
        training.train(broken, interrupt)
    seen = []
    assert training.train(broken, lambda status: seen.append(status.progress)).curve == whole.curve
    assert min(filter(None, seen)) > 0.5
    assert (job.folder / "weights.safetensors").read_bytes() == (broken.folder / "weights.safetensors").read_bytes()


def test_a_run_stops_when_validation_stops_improving_and_keeps_its_best_model(tmp_path):
    contrary = [(source, "red red red red") for source, _ in toy.pairs(20)]
    job = replace(toy.job(tmp_path, regimen={"validations": 12, "patience": 2}), validation=contrary)
    status = training.train(job)
    losses = [point[2] for point in status.curve]
    assert status.progress < 1
    assert losses.index(min(losses)) == len(losses) - 3
    model = Model.load(tmp_path)
    examples = Examples(model, batches.mark(contrary, "zh", "en", 0))
    assert training.Trainer(model, examples, job.regimen).validate(examples) < min(losses) + 0.05


def test_a_time_limit_ends_a_run_with_a_model(tmp_path):
    status = training.train(toy.job(tmp_path, regimen={"epochs": 10**6, "minutes": 0.001}))
    assert status.progress == 1
    assert Model.load(tmp_path).card.target_lang == "en"


def test_a_folder_that_holds_another_model_is_not_overwritten(tmp_path):
    training.train(toy.job(tmp_path, regimen={"epochs": 0.2}))
    with pytest.raises(TranslatorError, match="other data"):
        training.train(toy.job(tmp_path, toy.pairs(seed=5), regimen={"epochs": 0.2}))
    (tmp_path / training.CHECKPOINT).unlink()
    with pytest.raises(TranslatorError, match="other data"):
        training.train(toy.job(tmp_path, regimen={"epochs": 0.2}))


def test_training_continues_from_a_saved_model(tmp_path):
    first = training.train(toy.job(tmp_path / "first", regimen={"epochs": 5}))
    job = replace(toy.job(tmp_path / "second", regimen={"epochs": 1, "learning_rate": 1e-4}), start=tmp_path / "first")
    assert training.train(job).curve[0][2] == pytest.approx(first.curve[-1][2], abs=0.1)
    with pytest.raises(TranslatorError, match="translates zh to en"):
        training.train(replace(job, target_lang="de", folder=tmp_path / "third"))


def started(job):
    model = training.Run(job, lambda status: None).model
    return lambda word: model.decoder.embedding.weight[model.target.pieces.index(f"▁{word}")].detach()


def test_embeddings_start_from_glove_vectors_of_any_width(tmp_path):
    path = tmp_path / "glove.txt"
    path.write_text("red 1 0 0\ngreen 1 0.01 0\nblue 0 0 1\n\nunused 9 9 9\n")
    vector = started(toy.job(tmp_path / "model", regimen={"vectors": str(path)}))
    assert vector("red") @ vector("green") > 0.99
    assert vector("red") @ vector("blue") < 0


@pytest.mark.parametrize(("text", "message"), [("red 1 2\nblue 1 2 3", "differ in length"), ("x 1 2", "no word")])
def test_an_unusable_file_of_vectors_is_refused(tmp_path, text, message):
    (tmp_path / "glove.txt").write_text(text)
    with pytest.raises(TranslatorError, match=message):
        started(toy.job(tmp_path / "model", regimen={"vectors": str(tmp_path / "glove.txt")}))


def test_cbow_vectors_start_words_of_like_contexts_together(tmp_path):
    corpus = [(f"甲 {n}", f"{'abcd'[n % 4]} {'wwxx'[n % 4]} {'yyzz'[n % 4]}") for n in range(8000)]
    vector = started(toy.job(tmp_path, corpus, regimen={"vectors": "cbow"}))
    assert vector("a") @ vector("b") > vector("a") @ vector("c") + 0.2


def test_the_loss_is_smoothed_cross_entropy_and_its_sample_estimates_it(tmp_path):
    from translator.decoders import Decoder

    torch.manual_seed(0)
    decoder = Decoder(toy.job(tmp_path).architecture, 5000)
    states, following = torch.randn(7, 32), torch.randint(5000, (7,))
    expected = torch.nn.functional.cross_entropy(
        decoder.logits(states), following, reduction="sum", label_smoothing=0.1
    )
    assert loss.cross_entropy(decoder, states, following, 0.1, 0)[0].item() == pytest.approx(expected.item(), rel=1e-5)
    sampled = loss.cross_entropy(decoder, states, following, 0.1, 512)[0].item()
    assert sampled != expected.item()
    assert sampled == pytest.approx(expected.item(), rel=0.01)


def test_the_classic_preset_trains_on_batches_of_128_sentences(tmp_path):
    architecture, regimen = PRESETS["classic"]
    run = training.Run(replace(toy.job(tmp_path), architecture=architecture, regimen=regimen), lambda status: None)
    assert sorted(map(len, run.trainer.plan))[1:] == [128] * (len(run.trainer.plan) - 1)
    assert [layer.mixer.network.hidden_size for layer in run.model.decoder.layers] == [512, 512]
