"""The phrase-based baseline: a table of phrase pairs, a trigram model, and NLTK's stack decoder."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import regex
from nltk.translate import PhraseTable, StackDecoder

from language import words
from translator import slots
from translator.drafting import Draft
from translator.passages import UNSPACED_LANGUAGES, PiecewiseEngine
from translator.phrases import Phrase

STACK, DISTORTION = 3, 0.5
LANGUAGE_WEIGHT, WORD_BONUS = 0.3, 1.5
SMOOTHING = 1.0
"""Added to a source phrase's count, so that one seen once is not certain."""

NO_CONTEXT = ("ʔ", "ʔ")
"""Words that no language model knows."""

Probabilities = Callable[[Sequence[str]], Sequence[float]]
"""Of each of a sentence's words given the two before it."""


class LanguageModel:
    """In the form that the decoder asks for."""

    def __init__(self, probabilities: Probabilities, table: PhraseTable) -> None:
        self.probabilities, self.table = lru_cache(maxsize=100_000)(probabilities), table

    def probability(self, source_phrase: tuple[str, ...]) -> float:
        """What its translation is expected to add. Without this, the search would do all the easy words first."""
        phrase = self.table.translations_for(source_phrase)[0].trg_phrase
        return self._score(NO_CONTEXT, phrase) + WORD_BONUS * len(phrase)

    def probability_change(self, hypothesis: Any, phrase: tuple[str, ...]) -> float:
        context = (*(hypothesis.previous.trg_phrase if hypothesis.previous else ()), *hypothesis.trg_phrase)[-2:]
        return self._score(context, phrase)

    def _score(self, context: tuple[str, ...], phrase: tuple[str, ...]) -> float:
        found = self.probabilities(context + phrase)[len(context) : len(context) + len(phrase)]
        return LANGUAGE_WEIGHT * sum(map(math.log, found))


class PhraseEngine(PiecewiseEngine):
    def __init__(self, table: Iterable[Phrase], probabilities: Probabilities, langs: tuple[str, str]) -> None:
        super().__init__(*langs)
        self.table = PhraseTable()
        for source, target, probability, times in table:
            smoothed = times / (times / probability + SMOOTHING)
            self.table.add(_split(source.casefold(), langs[0]), _split(target, langs[1]), math.log(smoothed))
        self.language_model = LanguageModel(probabilities, self.table)

    def translate(self, texts: Sequence[str], glossary: Mapping[str, str]) -> list[Draft]:
        return [self._translate(text, glossary) for text in texts]

    def _translate(self, text: str, glossary: Mapping[str, str]) -> Draft:
        """A glossary term goes in already translated, and like any word that the table lacks it is copied."""
        for term in reversed(slots.find(text, self.target_lang, glossary, carries=False)):
            text = f"{text[: term.start]} {term.rendering} {text[term.end :]}"
        source = _split(text, self.source_lang)
        for word in source:
            if (word.casefold(),) not in self.table:
                self.table.add((word.casefold(),), (word,), math.log(0.1))
        decoder = StackDecoder(self.table, self.language_model)
        decoder.stack_size, decoder.distortion_factor, decoder.word_penalty = STACK, DISTORTION, -WORD_BONUS
        written = decoder.translate([word.casefold() for word in source])
        joined = ("" if self.target_lang in UNSPACED_LANGUAGES else " ").join(written)
        return Draft(regex.sub(r" (?=[.,;:!?।)])|(?<=\() ", "", joined[:1].upper() + joined[1:]), 0.0)


def _split(text: str, lang: str) -> tuple[str, ...]:
    return tuple(token.text for token in words.tokens(text, lang))
