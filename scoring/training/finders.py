"""Training the error finder's heads on frozen states."""

import logging
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from language.linear import BFLOAT16, DEVICE
from scoring.finder import Head, Judgement, judge
from scoring.reading import TARGET
from scoring.training.corpus import VALIDATION_FOLD, Example
from scoring.training.readings import STEP, Row

log = logging.getLogger(__name__)
SECOND_HALF = ("wmt21-news", "wmt21-ted", "biomedical")
UNSEEN = "students.en-zh"
"""Its three texts are kept from the finder, so that each can be held out by training only the network again."""
EPOCHS = 4
BATCH = 40
RATE, DECAY = 2e-3, 0.1
WITHIN, ABSOLUTE = 1.0, 0.25
"""Weights of the penalty's error among the translations of one sentence, which is what ranks a class, and overall."""
ONE_RATER = 0.5
"""The weight of a penalty that is not the mean of three raters'."""


def train_heads(rows: Sequence[Row], readers: Sequence[slice]) -> list[Head]:
    """For each reader's columns, one on each half of the corpora, and one on both.

    A head learns the habits of the systems and raters that it is shown. The network must learn how far to trust it on
    work unlike theirs, so it learns from each half as the other half's head judges it.
    """
    rows = [row for row in rows if row.example.fold != VALIDATION_FOLD and row.example.corpus != UNSEEN]
    halves = [[row for row in rows if _half(row.example) == half] for half in (0, 1)]
    return [train_head(part, columns, seed) for columns in readers for seed, part in enumerate([*halves, rows])]


def held_out_judgement(heads: Sequence[Head], row: Row) -> Judgement:
    unseen = heads if row.example.corpus == UNSEEN else heads[1 - _half(row.example) :: 3]
    return judge(unseen, row.states * STEP, row.clues, row.verdict)


def _half(example: Example) -> int:
    return example.fold % 2 if example.corpus == "synthetic" else int(example.corpus in SECOND_HALF)


def train_head(rows: Sequence[Row], columns: slice, seed: int) -> Head:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    batches = [batch for _ in range(EPOCHS) for batch in _batches(rows, rng)]
    head = Head(columns.stop - columns.start, columns.start).to(DEVICE)
    optimiser = torch.optim.AdamW(head.parameters(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=len(batches), pct_start=0.05)
    for batch in batches:
        optimiser.zero_grad()
        _loss(head, batch).backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    log.info("Trained head %d on %d sentences", seed, len(rows))
    return head.cpu().eval()


def _batches(rows: Sequence[Row], rng: random.Random) -> Iterator[list[list[Row]]]:
    """Translations of one sentence stay together, in groups of at most eight."""
    by_segment = defaultdict(list)
    for row in rng.sample(rows, len(rows)):
        by_segment[row.example.corpus, row.example.source].append(row)
    groups = [alike[start : start + 8] for alike in by_segment.values() for start in range(0, len(alike), 8)]
    batch: list[list[Row]] = []
    for group in rng.sample(groups, len(groups)):
        batch.append(group)
        if sum(map(len, batch)) >= BATCH:
            yield batch
            batch = []


def _loss(head: Head, batch: list[list[Row]]) -> Tensor:
    rows = [row for group in batch for row in group]

    def tensor(values: object) -> Tensor:
        return torch.as_tensor(np.asarray(values), device=DEVICE)

    owners = tensor(np.repeat(np.arange(len(rows)), [len(row.clues) for row in rows]))
    groups = tensor(np.repeat(np.arange(len(batch)), [len(group) for group in batch]))
    clues, labels = (tensor(np.concatenate([getattr(row, part) for row in rows])) for part in ("clues", "labels"))
    states = (
        torch.cat([head.own(row.states) for row in rows])
        .to(DEVICE, torch.bfloat16 if BFLOAT16 else torch.float)
        .mul_(STEP)
    )
    with torch.autocast("cpu", enabled=BFLOAT16):
        output = head(states, clues, owners)

    target = clues[:, TARGET] > 0
    located = tensor([bool(row.example.raters) for row in rows])[owners[target]]
    flags = torch.stack([output.error[target], output.major[target]], 1)
    spans = functional.binary_cross_entropy_with_logits(flags, labels[:, :2], reduction="none").sum(1)
    kinds = -(labels[:, 2:] * output.kind[target].log_softmax(1)).sum(1)

    most = tensor([row.link.worth for row in rows]).float()
    cost = torch.zeros_like(most).index_add(0, owners, output.cost)
    # Raters differ more over long sentences, so an error there counts for less.
    miss = (cost - torch.minimum(tensor([row.example.penalty for row in rows]).float(), most)) / (most / 25).sqrt() / 4
    within = miss - (miss.new_zeros(len(batch)).index_add(0, groups, miss) / groups.bincount())[groups]
    trust = tensor([ONE_RATER if row.example.corpus in SECOND_HALF else 1 for row in rows]).float()
    penalties = (trust * (WITHIN * within.square() + ABSOLUTE * miss.square())).mean()
    return penalties + 2 * ((spans + 0.5 * kinds) * located).mean()
