"""Running the pretrained models over the training examples, and holding the result compactly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from language import encoder, sentences
from language.cleaning import clean
from language.vectors import Floats
from scoring import features, reading
from scoring.finder import FURTHEST, KINDS, Finder
from scoring.pieces import Piece, embed, join, stored_vector
from scoring.reading import Pair, Reading
from scoring.records import Link, Route
from scoring.tariff import worth
from scoring.training.corpus import Example

STEP = FURTHEST / 127
CHUNK = 1000


@dataclass(frozen=True)
class Row:
    example: Example
    link: Link
    """With the features that do not depend on the error finder."""
    states: Tensor
    """Standardised, as int8 multiples of STEP."""
    clues: Floats
    verdict: Floats
    labels: Floats
    """For each token of the target: the share of raters who marked it, who marked it major, and then each kind's."""


def pieces_of(texts: Sequence[str], lang: str) -> dict[str, Piece]:
    split = {text: [clean(text, *span) for span in sentences.split(text, lang)] for text in dict.fromkeys(texts)}
    split = {text: [sentence for sentence in found if sentence.text] for text, found in split.items()}
    embedded = iter(embed(encoder.load(), [sentence for found in split.values() for sentence in found], lang))
    return {text: join([next(embedded) for _ in found]) for text, found in split.items()}


def pairs_of(examples: Sequence[Example], with_reference: bool) -> list[Pair]:
    """The examples must share a language pair."""
    sources = pieces_of([example.source for example in examples], examples[0].source_lang)
    references = [example.reference for example in examples if example.reference and with_reference]
    targets = pieces_of([example.target for example in examples] + references, examples[0].target_lang)
    return [
        Pair(sources[e.source], targets[e.target], (targets[e.reference],) if e.reference and with_reference else ())
        for e in examples
    ]


def read(examples: Sequence[Example], route: Route) -> tuple[list[Row], Finder]:
    """The rows, and a finder with no heads yet that holds their means and deviations."""
    sample = torch.cat([found.states for _, _, found in _readings(examples[:: len(examples) // 400 + 1], route)])
    finder = Finder(sample.mean(0).half().float(), (sample.std(0) + 1e-3).half().float(), [])
    rows = []
    for example, pair, found in tqdm(
        _readings(examples, route), f"Reading against the {route}", len(examples), mininterval=10
    ):
        if route == "source" and example.reference:  # Other languages' references count through these features alone.
            pair = Pair(
                pair.source, pair.target, (pieces_of([example.reference], example.target_lang)[example.reference],)
            )
        link = Link(
            segments=(), source=None, target=pair.target.span, text=pair.target.text, worth=worth(pair.source.size),
            route=route, features=features.of_texts(pair), vector=stored_vector(pair.target),
        )  # fmt: skip
        states = finder.standardise(found.states).div_(STEP).round_().to(torch.int8)
        rows.append(Row(example, link, states, found.clues, found.verdict, _labels(example, pair.target)))
    return rows, finder


def _readings(examples: Sequence[Example], route: Route) -> Iterator[tuple[Example, Pair, Reading]]:
    for languages in sorted({(example.source_lang, example.target_lang) for example in examples}):
        alike = sorted((e for e in examples if (e.source_lang, e.target_lang) == languages), key=lambda e: e.source)
        for start in range(0, len(alike), CHUNK):
            chunk = alike[start : start + CHUNK]
            pairs = pairs_of(chunk, with_reference=route == "reference")
            for index, found in reading.read(route, pairs):
                yield chunk[index], pairs[index], found


def _labels(example: Example, target: Piece) -> Floats:
    spans = np.array([target.cleaned.original(token.start, token.end) for token in target.tokens])
    labels = np.zeros((len(example.raters) or 1, len(spans), 2 + len(KINDS)), np.float32)
    for error in example.errors:
        if error.rater in example.raters and error.category != "omission":
            kind = KINDS.index(error.category if error.category in KINDS else "mistranslation")
            touched = (spans[:, 0] < error.end) & (error.start < spans[:, 1])
            for column in 0, 2 + kind, *([1] if error.major else []):
                labels[example.raters.index(error.rater), touched, column] = 1
    return labels.mean(0)
