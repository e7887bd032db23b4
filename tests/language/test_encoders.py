import random

import pytest
import torch
from transformers import AutoModel, AutoModelForSequenceClassification

from language import encoder, entailment
from language.pretrained import ENGLISH_NLI, MINILM, ModelUnavailableError

TEXTS = [
    "The council approved the plan.",
    "市政府批准了这项计划，每天开放到晚上九点。",
    "No.",
    "The council rejected the plan.",
]


def test_the_encoder_gives_the_states_that_transformers_gives():
    theirs = AutoModel.from_pretrained(MINILM.folder()).eval()
    exact, quick = encoder.Encoder(MINILM.folder(), int8=False), encoder.load()
    for text, precise, rounded in zip(TEXTS, exact.states(TEXTS, [9]), quick.states(TEXTS, [9]), strict=True):
        ids = torch.tensor([exact.tokenizer.encode(text).ids])
        with torch.no_grad():
            expected = theirs(ids, output_hidden_states=True).hidden_states[9][0, 1:-1]
        torch.testing.assert_close(precise.states[0], expected, atol=1e-3, rtol=1e-3)
        assert torch.cosine_similarity(rounded.states[0], expected).min() > 0.98


def test_the_cross_encoder_gives_the_verdict_that_transformers_gives():
    theirs = AutoModelForSequenceClassification.from_pretrained(ENGLISH_NLI.folder()).eval()
    ours = entailment.CrossEncoder(ENGLISH_NLI.folder(), int8=False)
    # Long enough for the logarithmic buckets of distance.
    ids = ours.tokenizer.encode("It rained all day, and we stayed in. " * 15 + TEXTS[0], TEXTS[3]).ids
    ((_, states),) = ours.run([ids], [ours.depth])
    with torch.no_grad():
        logits = theirs(torch.tensor([ids])).logits[0].log_softmax(-1)
    expected = logits[[theirs.config.label2id[name] for name in entailment.VERDICTS]]
    torch.testing.assert_close(ours.verdict(states[0, 0]), expected, atol=1e-2, rtol=1e-2)


def test_a_text_is_encoded_the_same_in_any_company():
    (alone,), together = encoder.load().states(TEXTS[:1], [12]), encoder.load().states(TEXTS[::-1], [12])
    torch.testing.assert_close(together[-1].states, alone.states, atol=1e-4, rtol=0)


def test_every_text_comes_back_once_however_many_batches_they_fill():
    chance = random.Random(0)
    for count in 0, 1, 3, 200:
        sequences = [[5] * chance.randint(1, 60) for _ in range(count)]
        found = [(index, states.shape[1]) for index, states in encoder.load().run(sequences, [1])]
        assert sorted(found) == list(enumerate(map(len, sequences)))


def test_no_part_of_a_long_text_is_left_out():
    (encoded,) = encoder.load().states(["word " * 700], [1])
    assert encoded.states.shape[1] == len(encoded.ids) >= 700


def test_a_folder_without_the_model_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("ZHUPI_MODELS", str(tmp_path))
    with pytest.raises(ModelUnavailableError, match="download_models"):
        MINILM.folder()
