"""Drafts from a model trained here."""

import math
from collections.abc import Iterator, Mapping, Sequence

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
from translator.vocabulary import FIRST_SLOT, SLOT_MARKS, SPACE, UNKNOWN, UNKNOWN_MARK, Span

BATCH = 96
SENTENCES_AT_ONCE = 4096
# The model chose its article without seeing what the slot holds. After "u", "eu" and "one" only the sound would tell.
ARTICLE = regex.compile(r"(?<=(?:^|[\s\"(]))([Aa])n? $")


def beams(
    model: Model, texts: Sequence[str], carried: Sequence[Mapping[int, slots.Slot]], width: int, unknowns: bool = False
) -> Iterator[tuple[list[Span], list[Hypothesis]]]:
    """For each text in order, its tokens' spans and its hypotheses."""
    for at in range(0, len(texts), SENTENCES_AT_ONCE):
        sources = Sources(model, texts[at : at + SENTENCES_AT_ONCE], carried[at : at + SENTENCES_AT_ONCE])
        order, found = np.argsort(sources.lengths, kind="stable"), dict[int, list[Hypothesis]]()
        for rows in np.array_split(order, math.ceil(len(order) / BATCH)):
            found.update(zip(rows, search(model, sources.batch(rows).to(model.device), width, unknowns), strict=True))
        yield from ((spans.tolist(), found[row]) for row, spans in enumerate(sources.spans))


class TrainedEngine(PiecewiseEngine):
    def __init__(self, model: Model, beam: int | None = None, unknowns: bool = False) -> None:
        """With `unknowns`, a draft may hold UNKNOWN_MARK."""
        super().__init__(model.card.source_lang, model.card.target_lang)
        precision.keep_freed_memory()
        self.model = model.to(DEVICE, precision.reduced(DEVICE) or torch.float32).eval()
        self.beam, self.unknowns = beam or model.card.architecture.beam, unknowns

    def translate(self, texts: Sequence[str], glossary: Mapping[str, str]) -> list[Draft]:
        found = (slots.find(text, self.target_lang, glossary, self.model.card.carries) for text in texts)
        carried = [dict(zip(range(len(SLOT_MARKS)), own, strict=False)) for own in found]
        searched = beams(self.model, texts, carried, self.beam, self.unknowns)
        return [
            self._draft(text, spans, own, beam)
            for text, own, (spans, beam) in zip(texts, carried, searched, strict=True)
        ]

    def _draft(
        self, source: str, spans: Sequence[Span], carried: Mapping[int, slots.Slot], beam: Sequence[Hypothesis]
    ) -> Draft:
        if not beam:
            return Draft("", 0.0)
        (text, links), *others = (self._spell(hypothesis, spans, carried) for hypothesis in beam)
        alternatives = [other for other in dict.fromkeys(other for other, _ in others) if other != text]
        alternatives = [other for other in alternatives if UNKNOWN_MARK not in other]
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
            if unit == UNKNOWN:
                piece = " " + UNKNOWN_MARK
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


def back_translated(lines: Sequence[str], reverse: Model) -> list[tuple[str, str]]:
    """Synthetic pairs with real targets (Sennrich et al. 2016). The search is greedy, for speed."""
    drafts = TrainedEngine(reverse, beam=1).draft(lines)
    return [(draft.text, line) for draft, line in zip(drafts, lines, strict=True) if draft.text]


def _fit_english(before: str, rendering: str) -> tuple[str, str]:
    """Mend the article before a slot's rendering, and give the rendering a capital if it opens the sentence."""
    if regex.match(r"(?!eu|one\b|once)[aeio]", rendering):
        before = ARTICLE.sub(r"\1n ", before)
    elif regex.match(r"[b-df-gj-np-tv-z]", rendering):
        before = ARTICLE.sub(r"\1 ", before)
    if not before.strip('"') and rendering.split()[0].islower():
        rendering = rendering[0].upper() + rendering[1:]
    return before, rendering
