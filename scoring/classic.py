"""The classic features: keywords, CBOW vectors, trigram fluency and chrF."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from sacrebleu.metrics import CHRF

from language.words import is_content, tokens
from scoring import keywords, storage
from scoring.cbow import WordVectors
from scoring.trigram import TrigramModel

_CHRF = CHRF(char_order=4)
FLUENT = 0.3
"""The gain in log probability a word that about nine in ten correct sentences pass."""


def units(text: str, lang: str) -> list[str]:
    """What the trigram model and the vectors count as words."""
    return ["0" if token.text[0].isdigit() else token.text.lower() for token in tokens(text, lang)]


@cache
def trigram_model(lang: str) -> TrigramModel | None:
    path = storage.find(f"trigram.{lang}.npz")
    return TrigramModel.load(path) if path.exists() else None


@cache
def word_vectors(lang: str) -> WordVectors | None:
    path = storage.find(f"cbow.{lang}.npz")
    return WordVectors.load(path) if path.exists() else None


def forget() -> None:
    """Load the models afresh when they are next needed."""
    for remembered in trigram_model, word_vectors, _fluency:
        remembered.cache_clear()


def features(target: str, reference: str | None, lang: str) -> dict[str, float]:
    """Only those that the language and the reference allow."""
    found = dict(_fluency(target, lang))
    if reference:
        found["keywords"] = keywords.similarity(target, reference, lang)
        found["chrf"] = _CHRF.sentence_score(target, [reference]).score / 100
        if vectors := word_vectors(lang):
            found["cbow"] = vectors.similarity(_content(target, lang), _content(reference, lang))
        if "trigram" in found:
            found["trigram_gap"] = found["trigram"] - _fluency(reference, lang)["trigram"]
    return found


def _content(text: str, lang: str) -> Sequence[str]:
    return [unit for unit in units(text, lang) if is_content(unit, lang)]


@lru_cache(maxsize=256)
def _fluency(text: str, lang: str) -> dict[str, float]:
    """How much likelier the words are in this order than at random, so that rare words are no fault."""
    if not (model := trigram_model(lang)):
        return {}
    estimates = model.estimates([units(text, lang)])
    gain = np.log(model.lambdas @ estimates / estimates[2])
    # A few words may be oddly ordered by chance, but many words are not.
    jumbled = max(FLUENT - float(gain.mean()), 0) * min(len(gain), 36) ** 0.5
    return {
        "trigram": float(gain.mean()),
        "trigram_jumbled": jumbled,
        "unseen_pairs": float((estimates[1] == 0).mean()),
    }
