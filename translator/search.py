"""Batched beam search with length normalisation."""

from typing import NamedTuple

import torch
from torch import Tensor

from translator.decoders import PerLayer
from translator.encoders import Source
from translator.model import Model
from translator.vocabulary import END, FIRST_SLOT, PAD, RESERVED, SLOT_MARKS, START, UNKNOWN

LENGTH_POWER = 1.0
LENGTH_RATIO, LENGTH_MARGIN = 4, 12
"""The most units that a translation may have: so many for each of the source's, and so many more."""
REPEAT, REPEAT_IN_CHARACTERS = 4, 16
"""No run of this many units comes twice."""
SLOTS = slice(FIRST_SLOT, len(RESERVED))
BLOCK = 32


class Hypothesis(NamedTuple):
    units: list[int]
    score: float
    """Log-probability, normalised by length."""
    attended: list[int]
    """For each unit, the source token that had most attention."""


class Beam(NamedTuple):
    """The unfinished hypotheses. Each tensor starts (sentences, beam)."""

    units: Tensor
    attended: Tensor
    scores: Tensor
    owed: Tensor
    """Which slots are still to be written."""


@torch.inference_mode()
def search(model: Model, source: Source, width: int, unknowns: bool = False) -> list[list[Hypothesis]]:
    """Each sentence's hypotheses, best first. Each holds every slot of its source exactly once."""
    repeat = REPEAT_IN_CHARACTERS if model.card.architecture.units == "characters" else REPEAT
    banned = [PAD, START] if unknowns else [PAD, START, UNKNOWN]
    count, device = len(source.padding), source.padding.device
    prepared = model.read(source)
    owed = torch.zeros(count, len(SLOT_MARKS) + 1, dtype=torch.bool, device=device).scatter_(1, source.tags, True)
    limits = LENGTH_RATIO * (~source.padding).sum(1) + LENGTH_MARGIN + owed[:, 1:].sum(1)
    start = torch.full((count, 1, 1), START, device=device)
    beam = Beam(start, start, torch.zeros(count, 1, device=device), owed[:, None, 1:])
    past: PerLayer = [[] for _ in prepared]
    sentences = list(range(count))
    finished: list[list[Hypothesis]] = [[] for _ in sentences]

    for place in range(int(limits.max()) + 1):
        logits, weights, past = model.decoder.step(beam.units[..., -1], place, prepared, past)
        scores = _constrain(logits.float().log_softmax(-1), beam, limits - place, banned, repeat)
        attended = weights.argmax(-1)
        endings = beam.scores + scores[..., END]
        scores[..., END] = -torch.inf
        totals, parents, units = _best(scores, beam.scores, width)

        # A hypothesis may end only if that would have earned it a place in the beam.
        for row, column in ((endings >= totals[:, -1:]) & endings.isfinite()).nonzero().tolist():
            score = float(endings[row, column]) / (place + 1) ** LENGTH_POWER
            written, looked = (part[row, column, 1:].tolist() for part in (beam.units, beam.attended))
            finished[sentences[row]].append(Hypothesis(written, score, looked))
        prospects = (totals[:, 0] / (place + 1) ** LENGTH_POWER).tolist()
        going = [row for row, sentence in enumerate(sentences) if _promising(prospects[row], finished[sentence], width)]
        if not going:
            break
        rows = torch.tensor(going, device=device)
        if len(going) < len(sentences):
            sentences, limits = [sentences[row] for row in going], limits[rows]
            prepared = [[part.index_select(0, rows) for part in layer] for layer in prepared]
        chosen = (rows[:, None] * scores.shape[1] + parents[rows]).flatten()
        past = [[part.index_select(0, chosen) for part in layer] for layer in past]
        beam = _extend(beam, attended, (rows[:, None], parents[rows]), units[rows], totals[rows])
    return [sorted(found, key=lambda hypothesis: -hypothesis.score)[:width] for found in finished]


def _promising(prospect: float, finished: list[Hypothesis], width: int) -> bool:
    if prospect == -torch.inf:
        return False
    return len(finished) < width or prospect > max(hypothesis.score for hypothesis in finished)


def _constrain(scores: Tensor, beam: Beam, room: Tensor, banned: list[int], repeat: int) -> Tensor:
    """Rule out what may not come next. scores: (sentences, beam, units); room: units left for each sentence."""
    scores[..., banned] = -torch.inf
    if beam.units.shape[-1] > repeat:
        runs = beam.units.unfold(-1, repeat, 1)
        again = (runs[..., :-1] == beam.units[..., None, 1 - repeat :]).all(-1)
        scores.scatter_(-1, runs[..., -1].masked_fill(~again, PAD), -torch.inf)
    debts = beam.owed.sum(-1)
    # A model that wants to stop while it owes a slot writes the slot instead, at a price.
    payment = torch.logaddexp(scores[..., SLOTS], scores[..., END, None] - 2)
    scores[..., SLOTS] = payment.masked_fill_(~beam.owed, -torch.inf)
    scores[..., END].masked_fill_((debts > 0) | (beam.units.shape[-1] == 1), -torch.inf)
    if (out_of_room := debts >= room[:, None]).any():
        scores[..., len(RESERVED) :][out_of_room] = -torch.inf
    return scores


def _best(scores: Tensor, totals: Tensor, width: int) -> tuple[Tensor, Tensor, Tensor]:
    """Each sentence's best continuations: their totals, the hypotheses that they extend, and their units.

    `topk` is slow on long rows. The best units lie in the blocks with the best maxima, so only those are ranked.
    """
    count, _, size = scores.shape
    if size % BLOCK:
        scores = torch.nn.functional.pad(scores, (0, -size % BLOCK), value=-torch.inf)
    blocks = scores.unflatten(-1, (-1, BLOCK))
    peaks = (blocks.amax(-1) + totals[..., None]).flatten(1)
    top = peaks.topk(min(width, peaks.shape[1])).indices
    rows, parents = torch.arange(count, device=scores.device)[:, None], top // blocks.shape[2]
    best, places = (blocks.flatten(1, 2)[rows, top] + totals[rows, parents, None]).flatten(1).topk(width)
    block = top.gather(1, places // BLOCK)
    return best, block // blocks.shape[2], (block % blocks.shape[2] * BLOCK + places % BLOCK).clamp_max(size - 1)


def _extend(beam: Beam, attended: Tensor, parents: tuple[Tensor, Tensor], units: Tensor, totals: Tensor) -> Beam:
    marks = torch.arange(SLOTS.start, SLOTS.stop, device=units.device)
    return Beam(
        torch.cat([beam.units[parents], units[..., None]], dim=-1),
        torch.cat([beam.attended[parents], attended[parents][..., None]], dim=-1),
        totals,
        beam.owed[parents] & (units[..., None] != marks),
    )
