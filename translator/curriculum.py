"""What a run trains on besides its corpus, and in what order: the ways of making do with little parallel text."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from language import words
from language.vectors import pooling
from translator import alignment, phrases
from translator.alignment import Links
from translator.batches import Examples, Marked, Pair
from translator.model import Model
from translator.normalising import normalised
from translator.trainer import Stage
from translator.vocabulary import SLOT_MARKS

if TYPE_CHECKING:
    from translator.training import Job

LANGUAGE_MODEL_UNTIL, FINE_TUNING_FROM = 0.2, 0.7
"""Shares of a run."""


class Course(NamedTuple):
    pairs: list[Pair]
    """The real pairs come first."""
    stages: list[Stage]
    links: list[Links]
    """For each real pair, if the run is guided."""
    phrases: list[phrases.Phrase]


def plan(job: "Job", real: Sequence[Pair], cache: Path, advance: Callable[[int], object]) -> Course:
    langs, regimen = (job.source_lang, job.target_lang), job.regimen
    table, links = [], []
    if regimen.guide or regimen.phrases:
        read = [(normalised(source, job.source_lang), target) for source, target in real]
        aligned = list(alignment.align(read, langs, cache, advance))
        table = phrases.extract(zip(read, aligned, strict=True), langs) if regimen.phrases else []
        links = [each.links(regimen.guide) for each in aligned] if regimen.guide else []
    mixed = [*real, *(phrase[:2] for phrase in table), *job.synthetic]
    # With no source to attend to, the decoder is a language model.
    pairs = mixed + [("", line) for line in job.monolingual]
    stages = [Stage(0, range(len(mixed)))]
    if job.monolingual:
        stages = [Stage(0, range(len(mixed), len(pairs))), Stage(LANGUAGE_MODEL_UNTIL, range(len(mixed)))]
    if len(mixed) > len(real):
        stages.append(Stage(FINE_TUNING_FROM, range(len(real))))
    return Course(pairs, stages, links, table)


def unit_links(course: Course, marked: Sequence[Marked], examples: Examples, model: Model) -> dict[int, np.ndarray]:
    """The links between words, as links between every unit of the one and every unit of the other."""
    found, targets = {}, model.target.tokenise([target for _, _, target in marked[: len(course.links)]])
    for row, (links, (_, spans)) in enumerate(zip(course.links, targets, strict=True)):
        (_, target), (source, carried, with_marks) = course.pairs[row], marked[row]
        # A slot's mark is one character, in the place of its whole rendering.
        widths = {SLOT_MARKS[number]: len(slot.rendering) for number, slot in carried.items()}
        places = np.cumsum([0, *(widths.get(character, 1) for character in with_marks)])
        ours = pooling(words.tokens(source, model.card.source_lang), examples.sources.spans[row].tolist())
        theirs = pooling(words.tokens(target, model.card.target_lang), places[np.array(spans, int)].tolist())
        found[row] = np.argwhere(theirs[[j for _, j in links]].T @ ours[[i for i, _ in links]])
    return found
