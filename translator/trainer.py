"""Gradient steps, and all that must be saved to take the next one after a restart."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from translator import precision
from translator.attention import Hybrid
from translator.batches import Batch, Examples
from translator.config import Regimen
from translator.loss import cross_entropy
from translator.model import Model
from translator.muon import Muon
from translator.vocabulary import PAD

WARM_UP_STEPS = 100
DECAY_SHARE = 0.7
FULL_SOFTMAX_FROM = 0.9
GUIDANCE, REDUNDANCY = 0.03, 0.1
"""The weights of the guided head's cross-entropy for each unit, and of the hops' overlap for each sentence."""


class Stage(NamedTuple):
    begins: float
    """At this share of the run."""
    rows: range


class Trainer:
    def __init__(self, model: Model, examples: Examples, regimen: Regimen, stages: Sequence[Stage] = ()) -> None:
        self.model, self.examples, self.regimen = model, examples, regimen
        self.stages = stages or [Stage(0, range(len(examples.lengths)))]
        self.hybrids = [module for module in model.modules() if isinstance(module, Hybrid)]
        self.reduced = precision.reduced(model.device) if regimen.precision == "auto" else None
        self.scaler = torch.amp.GradScaler(model.device.type, enabled=self.reduced == torch.float16)
        self.optimisers = _optimisers(model, regimen, self.reduced)
        self.steps = self.stage = self.epoch = self.position = self.tokens = 0
        self.plan = self._plan()
        self.total_steps = math.ceil(regimen.epochs * len(examples.plan(regimen, 0)) / regimen.accumulation)

    def step(self, progress: float) -> float:
        """One update, `progress` of the way through the run. Returns the mean negative log-likelihood."""
        regimen = self.regimen
        warmth = (self.steps + 1) / min(WARM_UP_STEPS, self.total_steps / 10)
        rate = regimen.learning_rate * min(warmth, 1, (1 - progress) / DECAY_SHARE)
        batches = [
            self.examples.batch(self._next_rows(progress), self.model.device) for _ in range(regimen.accumulation)
        ]
        tokens = sum(int((batch.following != PAD).sum()) for batch in batches)
        self.model.train()
        surprisal = 0.0
        for batch in batches:
            negatives = regimen.negatives if progress < FULL_SOFTMAX_FROM else 0
            loss, part = min((self._loss(batch, negatives) for _ in self._attentions()), key=lambda way: float(way[1]))
            self.scaler.scale(loss / tokens).backward()
            surprisal += float(part)
        for optimiser in self.optimisers:
            self.scaler.unscale_(optimiser)
        nn.utils.clip_grad_norm_(self.model.parameters(), 1.0, foreach=True)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = rate
            self.scaler.step(optimiser)
            optimiser.zero_grad()
        self.scaler.update()
        self.steps += 1
        self.tokens += tokens
        return surprisal / tokens

    @torch.no_grad()
    def validate(self, examples: Examples) -> float:
        """The mean negative log-likelihood of a unit. A hybrid model is left with the attention that does better."""
        self.model.eval()
        plan: Sequence[np.ndarray] = examples.plan(self.regimen, 0)
        surprisals = [
            sum(float(self._loss(examples.batch(rows, self.model.device), 0)[1]) for rows in plan)
            for _ in self._attentions()
        ]
        self._choose(int(np.argmin(surprisals)))
        return min(surprisals) / sum(int((examples.targets.lengths[rows] + 1).sum()) for rows in plan)

    def state(self) -> dict[str, Any]:
        return {
            "model": self.model.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in self.optimisers],
            "scaler": self.scaler.state_dict(),
            "counts": [self.steps, self.stage, self.epoch, self.position, self.tokens],
            "random": torch.get_rng_state(),
            "cuda_random": torch.cuda.get_rng_state_all(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.model.load_state_dict(state["model"])
        for optimiser, saved in zip(self.optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        if state["scaler"]:
            self.scaler.load_state_dict(state["scaler"])
        self.steps, self.stage, self.epoch, self.position, self.tokens = state["counts"]
        self.plan = self._plan()
        torch.set_rng_state(state["random"])
        torch.cuda.set_rng_state_all(state["cuda_random"][: torch.cuda.device_count()])

    def _attentions(self) -> Iterator[None]:
        """Switches to each way of attending in turn. Only a hybrid model has two."""
        for additive in range(2 if self.hybrids else 1):
            self._choose(additive)
            yield

    def _choose(self, additive: int) -> None:
        for attention in self.hybrids:
            attention.additive.fill_(additive)

    def _plan(self) -> list[np.ndarray]:
        return self.examples.plan(self.regimen, self.epoch, self.stages[self.stage].rows)

    def _next_rows(self, progress: float) -> np.ndarray:
        stage = sum(later.begins <= progress for later in self.stages[1:])
        if self.position == len(self.plan) or stage != self.stage:
            self.stage, self.epoch, self.position = stage, self.epoch + 1, 0
            self.plan = self._plan()
        self.position += 1
        return self.plan[self.position - 1]

    def _loss(self, batch: Batch, negatives: int) -> tuple[Tensor, Tensor]:
        real = (batch.following != PAD).flatten().nonzero()[:, 0]
        with torch.autocast(self.model.device.type, self.reduced, enabled=self.reduced is not None):
            output = self.model(batch.source, batch.previous)
            states, following = output.states.flatten(0, 1).index_select(0, real), batch.following.flatten()[real]
            smoothing = self.regimen.label_smoothing
            loss, surprisal = cross_entropy(self.model.decoder, states, following, smoothing, negatives)
        if batch.prior is not None:  # Guided alignment (Chen et al. 2016), on the first head (Garg et al. 2019).
            loss = loss - GUIDANCE * (batch.prior * output.attention[:, 0].float().add(1e-6).log()).sum()
        return loss + REDUNDANCY * output.redundancy, surprisal


def _optimisers(model: Model, regimen: Regimen, reduced: torch.dtype | None) -> list[torch.optim.Optimizer]:
    """Muon takes the hidden matrices, if it is chosen, and Adam all the rest."""
    tables = {module.weight for module in model.modules() if isinstance(module, nn.Embedding)}
    hidden = [p for p in model.parameters() if regimen.optimiser == "muon" and p.dim() == 2 and p not in tables]
    rest = [p for p in model.parameters() if p not in set(hidden)]
    adam = torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0, fused=True)
    if not hidden:
        return [adam]
    return [adam, Muon(hidden, reduced if reduced == torch.bfloat16 else torch.float32)]
