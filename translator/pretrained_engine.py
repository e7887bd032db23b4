"""Drafts from a pretrained sequence-to-sequence model in the Hugging Face format."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from language.languages import NAMES
from language.linear import DEVICE
from translator import slots
from translator.drafting import Draft, Link
from translator.errors import TranslatorError
from translator.passages import PiecewiseEngine
from translator.search import LENGTH_MARGIN, LENGTH_RATIO, REPEAT
from translator.vocabulary import SPACE, Span

BATCH = 16
BEAM = 4
WORD_STARTS = SPACE + "Ġ"
UNKNOWN_CHARACTERS = 12
"""How many characters in a row may have no unit."""


class PretrainedEngine(PiecewiseEngine):
    """For models of one pair, such as OPUS-MT, and those like T5 whose configuration gives a prompt for each pair."""

    def __init__(self, name: str, source_lang: str, target_lang: str, beam: int | None = None) -> None:
        """`name` is a folder, or a name on the hub with an optional @revision."""
        super().__init__(source_lang, target_lang)
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        place, _, revision = (name, "", "") if os.path.isdir(name) else name.partition("@")  # noqa: PTH112
        options: dict[str, Any] = {"revision": revision or None, "trust_remote_code": False}
        try:
            self.model = AutoModelForSeq2SeqLM.from_pretrained(place, attn_implementation="eager", **options)
            self.tokenizer = AutoTokenizer.from_pretrained(place, **options)
        except (OSError, ValueError) as error:
            reason = str(error).splitlines()[0]
            raise TranslatorError(f"{name} could not be loaded as a translation model: {reason}") from error
        self.model.to(DEVICE).eval()
        self.beam = beam or BEAM
        self.prompt = self._prompt(name)

    @torch.inference_mode()
    def translate(self, texts: Sequence[str], glossary: Mapping[str, str]) -> list[Draft]:
        order = sorted(texts, key=len)
        batches = (order[at : at + BATCH] for at in range(0, len(order), BATCH))
        drafts = dict(zip(order, (draft for batch in batches for draft in self._batch(batch, glossary)), strict=True))
        return [drafts[text] for text in texts]

    def _batch(self, texts: Sequence[str], glossary: Mapping[str, str]) -> Iterator[Draft]:
        terms = [slots.find(text, self.target_lang, glossary, carries=False) for text in texts]
        prompts = [_with_renderings(self.prompt, text, own) for text, own in zip(texts, terms, strict=True)]
        inputs = self.tokenizer([prompt for prompt, _ in prompts], return_tensors="pt", padding=True).to(DEVICE)
        width = max(self.beam, 2)  # Only beam search reports scores.
        output = self.model.generate(
            **inputs,
            num_beams=width,
            num_return_sequences=width,
            do_sample=False,
            length_penalty=1.0,
            no_repeat_ngram_size=2 * REPEAT,
            max_length=LENGTH_RATIO * inputs["input_ids"].shape[1] + LENGTH_MARGIN,
            return_dict_in_generate=True,
            output_scores=True,
        )
        found = self.tokenizer.batch_decode(output.sequences, skip_special_tokens=True)
        for row, (text, (prompt, origins), own) in enumerate(zip(texts, prompts, terms, strict=True)):
            ranked = sorted(range(row * width, (row + 1) * width), key=lambda at: _missing(own, found[at]))
            best, *alternatives = dict.fromkeys(found[at] for at in ranked)
            read = inputs["input_ids"][row][inputs["attention_mask"][row].bool()]
            sources = [origins[span[0]] if span else None for span in self._places(read, prompt)]
            links = self._links(read, sources, output.sequences[ranked[0]], best)
            confidence = math.exp(output.sequences_scores[ranked[0]])
            yield Draft(best, confidence, alternatives, self.by_word(text, best, links))

    def _links(self, read: Tensor, sources: list[Span | None], written: Tensor, text: str) -> list[Link]:
        """Each unit with the source unit that the upper half of the decoder attended to most as it wrote it."""
        output = self.model(input_ids=read[None], decoder_input_ids=written[None, :-1], output_attentions=True)
        layers = output.cross_attentions
        weights = torch.cat(layers[len(layers) // 2 :]).mean((0, 1)).cpu()
        attended = (weights * torch.tensor([source is not None for source in sources])).argmax(-1).tolist()
        pairs = zip((sources[at] for at in attended), self._places(written[1:], text), strict=True)
        return [source + place for source, place in pairs if source and place]

    def _places(self, units: Tensor, text: str) -> list[Span | None]:
        """Where each unit is spelt in `text`, if it is. OPUS-MT's tokenizer gives no offsets."""
        places: list[Span | None] = []
        at = 0
        for piece in self.tokenizer.convert_ids_to_tokens(units.tolist()):
            piece = piece.lstrip(WORD_STARTS)
            start = text.find(piece, at, at + len(piece) + UNKNOWN_CHARACTERS) if piece else -1
            places.append((start, at := start + len(piece)) if start >= 0 else None)
        return places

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


def _with_renderings(prefix: str, text: str, terms: Sequence[slots.Slot]) -> tuple[str, list[Span | None]]:
    """The model's input, and each character's place in `text`. Models mostly copy a word of the target language."""
    origins: list[Span | None] = [(at, at + 1) for at in range(len(text))]
    for start, end, rendering in reversed(terms):
        text = text[:start] + rendering + text[end:]
        origins[start:end] = [(start, end)] * len(rendering)
    return prefix + text, [*[None] * len(prefix), *origins]


def _missing(terms: Sequence[slots.Slot], text: str) -> int:
    return sum(not slots.occurrences(term.rendering, text) for term in terms)
