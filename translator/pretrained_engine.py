"""Drafts from a pretrained sequence-to-sequence model in the Hugging Face format."""

import math
import os
from collections.abc import Mapping, Sequence

import torch

from language.languages import NAMES
from language.linear import DEVICE
from translator import slots
from translator.drafting import Draft
from translator.errors import TranslatorError
from translator.passages import PiecewiseEngine
from translator.search import REPEAT

BATCH = 16
BEAM = 4


class PretrainedEngine(PiecewiseEngine):
    """For models of one pair, such as OPUS-MT, and those like T5 whose configuration gives a prompt for each pair."""

    def __init__(self, name: str, source_lang: str, target_lang: str, beam: int | None = None) -> None:
        """`name` is a folder, or a name on the hub with an optional @revision."""
        super().__init__(source_lang, target_lang)
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        place, _, revision = (name, "", "") if os.path.isdir(name) else name.partition("@")  # noqa: PTH112
        options = {"revision": revision or None, "trust_remote_code": False}
        try:
            self.model = AutoModelForSeq2SeqLM.from_pretrained(place, **options).to(DEVICE).eval()
            self.tokenizer = AutoTokenizer.from_pretrained(place, **options)
        except (OSError, ValueError) as error:
            reason = str(error).splitlines()[0]
            raise TranslatorError(f"{name} could not be loaded as a translation model: {reason}") from error
        self.beam = beam or BEAM
        self.prompt = self._prompt(name)

    @torch.inference_mode()
    def translate(self, texts: Sequence[str], glossary: Mapping[str, str]) -> list[Draft]:
        terms = [slots.find(text, self.target_lang, glossary, carries=False) for text in texts]
        prompts = [self.prompt + _with_renderings(text, own) for text, own in zip(texts, terms, strict=True)]
        beams = [beam for at in range(0, len(texts), BATCH) for beam in self._generate(prompts[at : at + BATCH])]
        return [_choose(beam, own) for beam, own in zip(beams, terms, strict=True)]

    def _generate(self, prompts: list[str]) -> list[list[tuple[str, float]]]:
        inputs = self.tokenizer(prompts, return_tensors="pt", padding=True).to(DEVICE)
        width = max(self.beam, 2)  # Only beam search reports scores.
        output = self.model.generate(
            **inputs, num_beams=width, num_return_sequences=width, do_sample=False, length_penalty=1.0,
            no_repeat_ngram_size=REPEAT, max_length=3 * inputs["input_ids"].shape[1] + 8,
            return_dict_in_generate=True, output_scores=True,
        )  # fmt: skip
        texts = self.tokenizer.batch_decode(output.sequences, skip_special_tokens=True)
        scored = list(zip(texts, output.sequences_scores.tolist(), strict=True))
        return [scored[at : at + width] for at in range(0, len(scored), width)]

    def _prompt(self, name: str) -> str:
        tasks = getattr(self.model.config, "task_specific_params", None) or {}
        pair = "{} to {}".format(*(NAMES.get(lang, lang) for lang in (self.source_lang, self.target_lang)))
        if task := tasks.get(f"translation_{self.source_lang}_to_{self.target_lang}"):
            return task.get("prefix", "")
        if any(task.startswith("translation_") for task in tasks):
            raise TranslatorError(f"{name} does not translate {pair}.")
        if hasattr(self.tokenizer, "src_lang"):
            raise TranslatorError(f"{name} needs language codes of its own. Choose a model made for {pair}.")
        return ""


def _with_renderings(text: str, terms: Sequence[slots.Slot]) -> str:
    """Models mostly copy a word that is already in the target language."""
    for term in reversed(terms):
        text = text[: term.start] + term.rendering + text[term.end :]
    return text


def _choose(beam: list[tuple[str, float]], terms: Sequence[slots.Slot]) -> Draft:
    """The likeliest of the hypotheses that keep most of the glossary's renderings."""
    ranked = sorted(beam, key=lambda found: sum(not slots.occurrences(term.rendering, found[0]) for term in terms))
    text, *alternatives = dict.fromkeys(text for text, _ in ranked)
    return Draft(text, math.exp(ranked[0][1]), alternatives)
