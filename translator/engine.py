"""Drafts from a model trained here."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import regex
import torch

from language.linear import DEVICE
from translator import precision, slots
from translator.batches import Sources
from translator.drafting import Draft, Link
from translator.model import Model
from translator.passages import PiecewiseEngine
from translator.search import Hypothesis, search
from translator.vocabulary import FIRST_SLOT, SLOT_MARKS, SPACE, Span

BATCH = 96
SENTENCES_AT_ONCE = 4096
# The model chose its article without seeing what the slot holds. After "u", "eu" and "one" only the sound would tell.
ARTICLE = regex.compile(r"(?<=(?:^|[\s\"(]))([Aa])n? $")


class TrainedEngine(PiecewiseEngine):
    def __init__(self, model: Model, beam: int | None = None) -> None:
        super().__init__(model.card.source_lang, model.card.target_lang)
        precision.keep_freed_memory()
        self.model = model.to(DEVICE, precision.reduced(DEVICE) or torch.float32).eval()
        self.beam = beam or model.card.architecture.beam

    def translate(self, texts: Sequence[str], glossary: Mapping[str, str]) -> list[Draft]:
        starts = range(0, len(texts), SENTENCES_AT_ONCE)
        return [draft for at in starts for draft in self._translate(texts[at : at + SENTENCES_AT_ONCE], glossary)]

    def _translate(self, texts: Sequence[str], glossary: Mapping[str, str]) -> list[Draft]:
        found = (slots.find(text, self.target_lang, glossary, self.model.card.carries) for text in texts)
        carried = [dict(zip(range(len(SLOT_MARKS)), own, strict=False)) for own in found]
        sources = Sources(self.model, texts, carried)
        drafts = {}
        for rows in np.array_split(np.argsort(sources.lengths, kind="stable"), math.ceil(len(texts) / BATCH)):
            for row, beam in zip(rows, search(self.model, sources.batch(rows).to(DEVICE), self.beam), strict=True):
                drafts[row] = self._draft(texts[row], sources.spans[row].tolist(), carried[row], beam)
        return [drafts[row] for row in range(len(texts))]

    def _draft(
        self, source: str, spans: Sequence[Span], carried: Mapping[int, slots.Slot], beam: Sequence[Hypothesis]
    ) -> Draft:
        if not beam:
            return Draft("", 0.0)
        (text, links), *others = (self._spell(hypothesis, spans, carried) for hypothesis in beam)
        alternatives = [other for other in dict.fromkeys(other for other, _ in others) if other != text]
        attends = self.model.card.architecture.attention != "none"
        return Draft(text, math.exp(beam[0].score), alternatives, self.by_word(source, text, links) if attends else [])

    def _spell(
        self, hypothesis: Hypothesis, spans: Sequence[Span], carried: Mapping[int, slots.Slot]
    ) -> tuple[str, list[Link]]:
        """A hypothesis as text, and where each unit came from."""
        text, links, after_slot = "", [], False
        for unit, attended in zip(hypothesis.units, hypothesis.attended, strict=True):
            slot = carried.get(unit - FIRST_SLOT)
            piece = slot.rendering if slot else self.model.target.pieces[unit].replace(SPACE, " ")
            if not text or text[-1] == " ":
                piece = piece.lstrip()
            if slot and self.target_lang == "en":
                text, piece = _fit_english(text, piece)
            if (slot or (after_slot and piece != "s")) and slots.JOINED.match(text + piece, len(text)):
                text += " "
            after_slot = slot is not None
            if origin := (slot.start, slot.end) if slot else spans[attended] if attended < len(spans) else None:
                links.append((*origin, len(text) + len(piece) - len(piece.lstrip()), len(text) + len(piece)))
            text += piece
        return text.rstrip(), links


def _fit_english(before: str, rendering: str) -> tuple[str, str]:
    """Mend the article before a slot's rendering, and give the rendering a capital if it opens the sentence."""
    if regex.match(r"(?!eu|one\b|once)[aeio]", rendering):
        before = ARTICLE.sub(r"\1n ", before)
    elif regex.match(r"[b-df-gj-np-tv-z]", rendering):
        before = ARTICLE.sub(r"\1 ", before)
    if not before.strip('"') and rendering.split()[0].islower():
        rendering = rendering[0].upper() + rendering[1:]
    return before, rendering
