"""Sentences as numbers, and batches of sentences that are alike in length."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from translator import features, slots
from translator.config import Regimen
from translator.encoders import Source
from translator.model import Model
from translator.normalising import normalised
from translator.vocabulary import END, PAD, START

Pair = tuple[str, str]
Marked = tuple[str, dict[int, slots.Slot], str]
"""A source, its slots, and its target with their marks."""


class Ragged:
    """Rows of different lengths, stored end to end."""

    def __init__(self, rows: Iterable[Sequence[int] | np.ndarray]) -> None:
        rows = list(rows)
        self.lengths = np.fromiter(map(len, rows), np.int64, len(rows))
        self.starts = self.lengths.cumsum() - self.lengths
        self.values = np.fromiter(chain.from_iterable(rows), np.int32)

    def padded(self, rows: np.ndarray, end: int, values: np.ndarray | None = None) -> Tensor:
        """(rows, longest + 1): each row, `end`, then zeros. `values` are taken in place of the rows' own."""
        values = self.values if values is None else values
        lengths = self.lengths[rows]
        places = np.arange(lengths.max() + 1)
        inside = places < lengths[:, None]
        result = np.zeros(inside.shape + values.shape[1:], values.dtype)
        result[inside] = values[(self.starts[rows, None] + places)[inside]]
        result[np.arange(len(rows)), lengths] = end
        return torch.from_numpy(result)


class Sources:
    def __init__(
        self,
        model: Model,
        texts: Sequence[str],
        carried: Sequence[Mapping[int, slots.Slot]],
        read: Callable[[Sequence[str]], np.ndarray] = features.states,
    ) -> None:
        """`read` gives the pretrained encoder's states, for a model that uses them."""
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        self.distinct = np.array([rows[text] for text in texts])
        ids, bounds = [], []
        distinct = list(rows)
        for start in range(0, len(distinct), features.CHUNK):
            for tokens, spans in model.tokenise(distinct[start : start + features.CHUNK]):
                ids.append(np.array(tokens, np.int32))
                bounds.append(np.array(spans, np.int32))
        self.ids = Ragged(ids)
        self.spans = [bounds[row] for row in self.distinct]
        self.tags = Ragged(slots.tags(spans.tolist(), own) for spans, own in zip(self.spans, carried, strict=True))
        self.lengths = self.tags.lengths + 1
        self.states = None if model.source else read(distinct)

    def batch(self, rows: np.ndarray) -> Source:
        tokens = self.ids.padded(self.distinct[rows], END).long()
        padding = torch.arange(tokens.shape[1]) >= torch.from_numpy(self.lengths[rows, None])
        if self.states is not None:
            states = self.ids.padded(self.distinct[rows], 0, self.states)
            tokens = torch.cat([states.float(), features.embeddings(tokens)], dim=-1)
        return Source(tokens, self.tags.padded(rows, 0).long(), padding)


class Batch(NamedTuple):
    source: Source
    previous: Tensor
    following: Tensor
    prior: Tensor | None
    """(sentences, target units, source tokens): where each unit should look. A row sums to 1, or is all 0."""


class Examples:
    def __init__(
        self, model: Model, marked: Sequence[Marked], read: Callable[[Sequence[str]], np.ndarray] = features.states
    ) -> None:
        sources, carried, targets = zip(*marked, strict=True)
        self.sources = Sources(model, sources, carried, read)
        self.targets = Ragged(model.target.encode(targets))
        self.lengths = np.maximum(self.sources.lengths, self.targets.lengths + 1)
        self.links: dict[int, np.ndarray] = {}
        """For each row with a prior alignment, its (target unit, source token) pairs."""

    def plan(self, regimen: Regimen, epoch: int, among: range | None = None) -> list[np.ndarray]:
        """One pass's batches, as rows. They depend on the seed and the epoch alone, so a run can be resumed."""
        chance = np.random.default_rng([regimen.seed, epoch])
        rows = np.array(among or range(len(self.lengths)))
        rows = chance.permutation(rows[self.lengths[rows] <= regimen.longest])
        bands = np.floor(np.log(self.targets.lengths[rows] + 1) / np.log(1.12))
        # Up one band and down the next, so that a batch across two bands still has sources of like length.
        rows = rows[np.lexsort((self.sources.lengths[rows] * (-1) ** bands, bands))]
        sizes = (self.sources.lengths[rows] + self.targets.lengths[rows] + 1) / 2
        filled = np.cumsum(sizes if regimen.batch_unit == "tokens" else np.ones(len(rows))) - 1
        batches = np.split(rows, np.flatnonzero(np.diff(filled // regimen.batch_size)) + 1)
        return [batches[index] for index in chance.permutation(len(batches)) if len(batches[index])]

    def batch(self, rows: np.ndarray, device: torch.device) -> Batch:
        following = self.targets.padded(rows, END).long().to(device)
        previous = following.roll(1, dims=1).masked_fill_(following == PAD, PAD)
        previous[:, 0] = START
        source, prior = self.sources.batch(rows).to(device), None
        if self.links:
            linked = np.zeros((*following.shape, source.padding.shape[1]), np.float32)
            for place, row in enumerate(rows):
                if row in self.links:
                    linked[place, *self.links[row].T] = 1
            prior = torch.from_numpy(linked / linked.sum(-1, keepdims=True).clip(min=1)).to(device)
        return Batch(source, previous, following, prior)


def mark(pairs: Sequence[Pair], source_lang: str, target_lang: str, seed: int) -> list[Marked]:
    pairs = [(normalised(source, source_lang), target) for source, target in pairs]
    terms, chance = slots.dictionary(pairs), random.Random(seed)
    return [(source, *slots.teach(source, target, target_lang, terms, chance)) for source, target in pairs]
