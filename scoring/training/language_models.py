"""Building a language's trigram model and CBOW vectors from plain text."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from language.cleaning import clean
from scoring.cbow import WordVectors
from scoring.classic import units
from scoring.trigram import TrigramModel

VOCABULARY = 30_000
FEWEST_SENTENCES = 100
HELD_OUT_EVERY = 50
PRUNE_ABOVE = 50_000


def train(lines: Iterable[str], lang: str, output: Path) -> float:
    """Write both models into the folder `output`, and give the trigram model's perplexity on held-out lines."""
    sentences = [words for line in dict.fromkeys(lines) if (words := units(clean(line).text, lang))]
    if len(sentences) < FEWEST_SENTENCES:
        raise ValueError(f"The text has {len(sentences)} different lines. At least {FEWEST_SENTENCES} are needed.")
    held_out = sentences[::HELD_OUT_EVERY]
    del sentences[::HELD_OUT_EVERY]
    model = TrigramModel.train(sentences, held_out, VOCABULARY, min_count=2 if len(sentences) > PRUNE_ABOVE else 1)
    output.mkdir(parents=True, exist_ok=True)
    model.save(output / f"trigram.{lang}.npz")
    WordVectors.train(sentences, VOCABULARY).save(output / f"cbow.{lang}.npz")
    return float(np.exp(-np.log(model.lambdas @ model.estimates(held_out)).mean()))
