"""Spelling words in another script, by a small attention-LSTM that reads and writes characters."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import regex

from translator import drafting
from translator.engine import beams
from translator.errors import TranslatorError
from translator.lexicon import Lexicon
from translator.model import Model
from translator.normalising import normalised
from translator.search import Hypothesis
from translator.vocabulary import SPACE

WEIGHTS = drafting.WEIGHTS / "transliteration"
BEAM = 8
LONGEST = 60
"""A word's characters."""
_SCRIPTS = {"en": "Latin", "as": "Bengali", "ml": "Malayalam", "zh": "Han"}
_NAME_DOT = regex.compile(r"(?<=\p{Han}) ?[·・•‧．] ?(?=\p{Han})")


class Transliterator:
    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        self.model, self.lexicon, self.source_lang = model, lexicon, model.card.source_lang
        script = rf"\p{{{_SCRIPTS[self.source_lang]}}}" if self.source_lang in _SCRIPTS else r"\p{L}"
        letters = rf"[{script}&&\p{{L}}][\p{{M}}\p{{Cf}}]*"
        self.word = regex.compile(rf"(?V1)(?:{letters})+(?:['’](?:{letters})+)*")

    def transliterate(self, lines: Sequence[str]) -> list[str]:
        """Each word of the source's script is respelt, and all else stays as it is."""
        words = [word for line in lines for word in self.word.findall(line)]
        if long := next((word for word in words if len(word) > LONGEST), None):
            raise TranslatorError(f"“{long[:20]}…” is no word: it has more than {LONGEST} characters.")
        found = self.spellings(words)
        return [self.word.sub(lambda word: found[word[0]][0], _NAME_DOT.sub(" ", line)) for line in lines]

    def spellings(self, words: Sequence[str]) -> dict[str, list[str]]:
        """Each word's likeliest spellings, best first. English ones are in lower case."""
        distinct = list(dict.fromkeys(words))
        found = beams(self.model, [self._plain(word) for word in distinct], [{}] * len(distinct), BEAM)
        return {word: self._ranked(beam) or [word] for word, (_, beam) in zip(distinct, found, strict=True)}

    def _plain(self, word: str) -> str:
        word = normalised(word, self.source_lang).casefold()
        if self.source_lang == "en":
            word = regex.sub(r"[\p{M}\p{Cf}'’]", "", unicodedata.normalize("NFKD", word))
        return word[:LONGEST]

    def _ranked(self, beam: Sequence[Hypothesis]) -> list[str]:
        scores = {}
        for hypothesis in reversed(beam):
            text = "".join(self.model.target.pieces[unit] for unit in hypothesis.units).replace(SPACE, " ").strip()
            scores[text] = hypothesis.score * (len(hypothesis.units) + 1) + self.lexicon.gain(text)
        return sorted(scores, key=lambda text: -scores[text])


def available(source_lang: str, target_lang: str) -> bool:
    return (WEIGHTS / f"{source_lang}-{target_lang}").is_dir()


@cache
def load(source_lang: str, target_lang: str, folder: Path | None = None) -> Transliterator:
    """By default, the shipped model."""
    if not folder and not available(source_lang, target_lang):
        pairs = ", ".join(sorted(path.name.replace("-", " to ") for path in WEIGHTS.iterdir()))
        raise TranslatorError(f"No transliteration ships for {source_lang} to {target_lang}. There is {pairs}.")
    folder = folder or WEIGHTS / f"{source_lang}-{target_lang}"
    model = Model.load(folder)
    model.card.expect(source_lang, target_lang)
    return Transliterator(model, Lexicon(folder))
