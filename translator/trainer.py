"""Gradient steps, and all that must be saved to take the next one after a restart."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from translator import precision
from translator.batches import Batch, Examples
from translator.config import Regimen
from translator.loss import cross_entropy
from translator.model import Model
from translator.muon import Muon
from translator.vocabulary import PAD

WARM_UP_STEPS = 100
DECAY_SHARE = 0.7
FULL_SOFTMAX_FROM = 0.9


class Trainer:
    def __init__(self, model: Model, examples: Examples, regimen: Regimen) -> None:
        self.model, self.examples, self.regimen = model, examples, regimen
        self.reduced = precision.reduced(model.device) if regimen.precision == "auto" else None
        self.scaler = torch.amp.GradScaler(model.device.type, enabled=self.reduced == torch.float16)
        self.optimisers = _optimisers(model, regimen, self.reduced)
        self.steps = self.epoch = self.position = self.tokens = 0
        self.plan = examples.plan(regimen, 0)
        self.total_steps = math.ceil(regimen.epochs * len(self.plan) / regimen.accumulation)

    def step(self, progress: float) -> float:
        """One update, `progress` of the way through the run. Returns the mean negative log-likelihood."""
        regimen = self.regimen
        warmth = (self.steps + 1) / min(WARM_UP_STEPS, self.total_steps / 10)
        rate = regimen.learning_rate * min(warmth, 1, (1 - progress) / DECAY_SHARE)
        batches = [self.examples.batch(self._next_rows(), self.model.device) for _ in range(regimen.accumulation)]
        tokens = sum(int((batch.following != PAD).sum()) for batch in batches)
        self.model.train()
        surprisal = 0.0
        for batch in batches:
            loss, part = self._loss(batch, regimen.negatives if progress < FULL_SOFTMAX_FROM else 0)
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
        """The mean negative log-likelihood of a unit."""
        self.model.eval()
        plan: Sequence[np.ndarray] = examples.plan(self.regimen, 0)
        surprisal = sum(float(self._loss(examples.batch(rows, self.model.device), 0)[1]) for rows in plan)
        return surprisal / sum(int((examples.targets.lengths[rows] + 1).sum()) for rows in plan)

    def state(self) -> dict[str, Any]:
        return {
            "model": self.model.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in self.optimisers],
            "scaler": self.scaler.state_dict(),
            "counts": [self.steps, self.epoch, self.position, self.tokens],
            "random": torch.get_rng_state(),
            "cuda_random": torch.cuda.get_rng_state_all(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.model.load_state_dict(state["model"])
        for optimiser, saved in zip(self.optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        if state["scaler"]:
            self.scaler.load_state_dict(state["scaler"])
        self.steps, self.epoch, self.position, self.tokens = state["counts"]
        self.plan = self.examples.plan(self.regimen, self.epoch)
        torch.set_rng_state(state["random"])
        torch.cuda.set_rng_state_all(state["cuda_random"][: torch.cuda.device_count()])

    def _next_rows(self) -> np.ndarray:
        if self.position == len(self.plan):
            self.epoch, self.position = self.epoch + 1, 0
            self.plan = self.examples.plan(self.regimen, self.epoch)
        self.position += 1
        return self.plan[self.position - 1]

    def _loss(self, batch: Batch, negatives: int) -> tuple[Tensor, Tensor]:
        real = (batch.following != PAD).flatten().nonzero()[:, 0]
        with torch.autocast(self.model.device.type, self.reduced, enabled=self.reduced is not None):
            states = self.model(batch.source, batch.previous).flatten(0, 1).index_select(0, real)
            following = batch.following.flatten()[real]
            return cross_entropy(self.model.decoder, states, following, self.regimen.label_smoothing, negatives)


def _optimisers(model: Model, regimen: Regimen, reduced: torch.dtype | None) -> list[torch.optim.Optimizer]:
    """Muon takes the hidden matrices, if it is chosen, and Adam all the rest."""
    tables = {module.weight for module in model.modules() if isinstance(module, nn.Embedding)}
    hidden = [p for p in model.parameters() if regimen.optimiser == "muon" and p.dim() == 2 and p not in tables]
    rest = [p for p in model.parameters() if p not in set(hidden)]
    adam = torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0, fused=True)
    if not hidden:
        return [adam]
    return [adam, Muon(hidden, reduced if reduced == torch.bfloat16 else torch.float32)]
