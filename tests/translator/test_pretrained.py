"""A pretrained model as the drafting engine. This downloads google-t5/t5-small once."""

import json

import pytest

from translator import drafting, vocabulary
from translator.errors import TranslatorError

T5 = "google-t5/t5-small"


@pytest.fixture(scope="module")
def engine():
    return drafting.load("en", "de", T5)


def test_t5_drafts_german_with_confidence_alternatives_and_alignment(engine):
    sentence = "The house is small. My dog drinks water."
    draft, empty, short = engine.draft([sentence, "", "Good morning."])
    assert draft.text.startswith("Das Haus ist klein. Mein Hund")
    assert (empty.text, short.text) == ("", "Guten Morgen.")
    assert 0.3 < draft.confidence < 1
    assert draft.alternatives
    assert draft.text not in draft.alternatives
    linked = {draft.text[c:d]: sentence[a:b] for a, b, c, d in draft.alignment}
    assert (linked["Haus"], linked["Hund"], linked["Wasser"]) == ("house", "dog", "water")


def test_a_glossary_term_reaches_the_draft_and_is_linked_to_its_source(engine):
    sentence = "The library is very big."
    (draft,) = engine.draft([sentence], {"library": "Bücherei"})
    assert ("library", "Bücherei") in [(sentence[a:b], draft.text[c:d]) for a, b, c, d in draft.alignment]


def test_a_model_for_another_pair_is_refused():
    with pytest.raises(TranslatorError, match="does not translate Chinese to English"):
        drafting.load("zh", "en", T5)


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(TranslatorError, match="could not be loaded"):
        drafting.load("en", "de", str(tmp_path))


def test_a_model_in_the_format_of_opus_mt_drafts_from_a_folder(tmp_path):
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    units = vocabulary.Subwords.learn(["图书馆开门", "The library opens"], 64)
    units.save(tmp_path / "units")
    (tmp_path / "vocab.json").write_text(json.dumps({piece: index for index, piece in enumerate(units.pieces)}))
    MarianTokenizer(*[str(tmp_path / name) for name in ("units.spm", "units.spm", "vocab.json")]).save_pretrained(
        tmp_path
    )
    sizes = {
        f"{side}_{name}": 2 for side in ("encoder", "decoder") for name in ("layers", "attention_heads", "ffn_dim")
    }
    marks = {"pad_token_id": 0, "decoder_start_token_id": 0, "eos_token_id": 3, "forced_eos_token_id": 3}
    model = MarianMTModel(MarianConfig(vocab_size=len(units), d_model=8, **sizes, **marks))
    model.final_logits_bias[0, units.pieces.index("▁library")] = 9
    model.save_pretrained(tmp_path)
    (draft,) = drafting.load("zh", "en", str(tmp_path)).draft(["图书馆开门"])
    assert draft.text.startswith("library")
    assert draft.alignment[0][2:] == (0, 7)
