"""A training run from sentence pairs to a model's folder: validation, early stopping, checkpoints and resumption."""

import hashlib
import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from language.linear import DEVICE
from translator import batches, curriculum, embeddings, features, precision, vocabulary
from translator.batches import Examples, Marked, Pair
from translator.config import Architecture, Card, Regimen
from translator.errors import TranslatorError
from translator.model import Model
from translator.trainer import Trainer

CHECKPOINT, CACHE = "checkpoint.pt", "cache"
AVERAGED = 3
SLOTS_TO_LEARN = 200


@dataclass(frozen=True)
class Job:
    pairs: Sequence[Pair]
    source_lang: str
    target_lang: str
    folder: Path
    architecture: Architecture = field(default_factory=Architecture)
    regimen: Regimen = field(default_factory=Regimen)
    validation: Sequence[Pair] = ()
    """Held out from `pairs` if there is none."""
    start: Path | None = None
    """A trained model to continue from. Its architecture and vocabularies are kept."""
    synthetic: Sequence[Pair] = ()
    """Back-translated pairs. They are mixed with the real ones, and left out at the end."""
    monolingual: Sequence[str] = ()
    """Text of the target language, on which the decoder is first trained as a language model."""


@dataclass
class Status:
    stage: str = "preparing"
    progress: float = 0.0
    seconds: float = 0.0
    tokens: int = 0
    loss: float = math.nan
    curve: list[tuple[int, float, float]] = field(default_factory=list)
    """The step, training loss and validation loss at each validation."""


Watcher = Callable[[Status], object]
"""Called at every step. It may raise to end the run, which a later call resumes from the last checkpoint."""


def train(job: Job, watch: Watcher = lambda status: None) -> Status:
    """Leaves in `job.folder` the model that validated best, or the mean of the last few if that is better."""
    precision.keep_freed_memory()
    run = Run(job, watch)
    while not run.finished():
        run.advance()
    run.try_average()
    return run.status


def model_files(folder: Path) -> list[Path]:
    """What a run leaves that is needed to translate."""
    return [path for path in folder.iterdir() if path.name not in (CHECKPOINT, CACHE)]


class Run:
    def __init__(self, job: Job, watch: Watcher) -> None:
        self.job, self.watch, self.status = job, watch, Status()
        self.recent: list[dict[str, Tensor]] = []
        self.identity = _identity(job)
        path = job.folder / CHECKPOINT
        saved = torch.load(path, map_location="cpu", weights_only=True) if path.exists() else None
        if saved["identity"] != self.identity if saved else (job.folder / "card.json").exists():
            raise TranslatorError(f"{job.folder} holds a model from other data or settings. Choose another folder.")
        watch(self.status)
        torch.manual_seed(job.regimen.seed)
        languages = job.source_lang, job.target_lang
        real, held_out = split(job)
        course = curriculum.plan(job, real, job.folder / CACHE, self._reporter("aligning words", len(real)))
        marked = batches.mark(course.pairs, *languages, job.regimen.seed)
        self.model = _model(job, marked)
        self.model.phrases = course.phrases or self.model.phrases
        examples = Examples(self.model, marked, self._read)
        self.validation = Examples(self.model, batches.mark(held_out, *languages, job.regimen.seed))
        parts = self.validation.lengths, *(examples.lengths[stage.rows] for stage in course.stages)
        if max(lengths.min() for lengths in parts) > job.regimen.longest:
            raise TranslatorError(f"The pairs are longer than {job.regimen.longest} units. Give one sentence a line.")
        examples.links = curriculum.unit_links(course, marked, examples, self.model)
        if not saved and not job.start:
            embeddings.initialise(self.model, examples, job.regimen)
        self.trainer = Trainer(self.model.to(DEVICE), examples, job.regimen, course.stages)
        self.status = Status(**saved["status"]) if saved else Status("training")
        if saved:
            self.trainer.restore(saved["trainer"])
            self.recent = saved["recent"]

    def finished(self) -> bool:
        losses = [loss for _, _, loss in self.status.curve]
        # Patience is not spent before the last stage has begun.
        since = max(int(np.argmin(losses or [0])), self.trainer.stages[-1].begins * self.job.regimen.validations)
        return self.status.progress >= 1 or len(losses) - since > self.job.regimen.patience

    def advance(self) -> None:
        """Train until the next validation, then save."""
        status, regimen, losses = self.status, self.job.regimen, []
        until = (math.floor(status.progress * regimen.validations + 1e-9) + 1) / regimen.validations
        origin = time.monotonic() - status.seconds
        while status.progress < min(until, 1):
            losses.append(self.trainer.step(status.progress))
            status.seconds, status.tokens = time.monotonic() - origin, self.trainer.tokens
            by_time = status.seconds / (60 * regimen.minutes) if regimen.minutes else 0
            by_tokens = status.tokens / regimen.tokens if regimen.tokens else 0
            status.progress = min(1, max(self.trainer.steps / self.trainer.total_steps, by_time, by_tokens))
            status.loss = float(np.mean(losses[-50:]))
            self.watch(status)
        loss = self.trainer.validate(self.validation)
        if not math.isfinite(loss):
            raise TranslatorError("Training diverged. Try a lower learning rate.")
        improved = loss < self._best()
        status.curve.append((self.trainer.steps, float(np.mean(losses)), loss))
        weights = {name: tensor.to("cpu", copy=True) for name, tensor in self.model.state_dict().items()}
        self.recent = [*self.recent, weights][-AVERAGED:]
        self._checkpoint()
        if improved:
            self.model.save(self.job.folder)
        precision.return_freed_memory()
        self.watch(status)

    def try_average(self) -> None:
        self.model.load_state_dict(
            {name: torch.stack([w[name] for w in self.recent]).mean(0) for name in self.recent[0]}
        )
        if self.trainer.validate(self.validation) < self._best():
            self.model.save(self.job.folder)

    def _best(self) -> float:
        return min((loss for _, _, loss in self.status.curve), default=math.inf)

    def _checkpoint(self) -> None:
        self.job.folder.mkdir(parents=True, exist_ok=True)
        partial = self.job.folder / "checkpoint.partial"
        state = {"trainer": self.trainer.state(), "status": asdict(self.status), "recent": self.recent}
        torch.save({"identity": self.identity, **state}, partial)
        partial.replace(self.job.folder / CHECKPOINT)

    def _read(self, texts: Sequence[str]) -> np.ndarray:
        return features.cached_states(texts, self.job.folder / CACHE, self._reporter("reading the corpus", len(texts)))

    def _reporter(self, stage: str, total: int) -> Callable[[int], None]:
        def advance(count: int) -> None:
            self.status.progress = self.status.progress * (self.status.stage == stage) + count / total
            self.status.stage = stage
            self.watch(self.status)

        return advance


def _identity(job: Job) -> str:
    """Changes with whatever would make a checkpoint belong to another run. A run may be given more or less time."""
    regimen = job.regimen.model_dump(exclude={"epochs", "minutes", "tokens", "patience", "validations"})
    digest = hashlib.sha256(repr((job.source_lang, job.target_lang, job.architecture, regimen, job.start)).encode())
    for pair in (*job.pairs, *job.validation, *job.synthetic, job.monolingual):
        digest.update("\t".join(pair).encode())
    return digest.hexdigest()


def split(job: Job) -> tuple[Sequence[Pair], Sequence[Pair]]:
    """Training and validation pairs. All translations of one source stay on one side."""
    if job.validation:
        return job.pairs, job.validation
    sources = list(dict.fromkeys(source for source, _ in job.pairs))
    if len(sources) < 2:
        raise TranslatorError("A corpus needs at least two different source sentences.")
    held = set(random.Random(job.regimen.seed).sample(sources, min(1000, len(sources) // 20 + 1)))
    return [pair for pair in job.pairs if pair[0] not in held], [pair for pair in job.pairs if pair[0] in held]


def _model(job: Job, marked: Sequence[Marked]) -> Model:
    if job.start:
        model = Model.load(job.start)
        model.card.expect(job.source_lang, job.target_lang)
        return model
    sources, carried, targets = zip(*marked, strict=True)
    design = job.architecture
    carries = sum(map(len, carried)) >= SLOTS_TO_LEARN
    card = Card(source_lang=job.source_lang, target_lang=job.target_lang, architecture=design, carries=carries)
    units = design.source_units or design.units
    source = None if design.pretrained else vocabulary.learn(sources, design.vocabulary, units, job.source_lang)
    return Model(card, source, vocabulary.learn(targets, design.vocabulary, design.units, job.target_lang))
