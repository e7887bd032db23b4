"""Rubrics as data, in three shapes: bands, weighted parts and deductions. Numbers are on the assignment's scale."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from grading.notes import PRAISE, Feedback


class Band(BaseModel):
    lowest: float
    description: str


class Part(BaseModel):
    name: str
    weight: float
    out_of: float


class Rubric(BaseModel):
    shape: Literal["bands", "parts", "deductions"] = "bands"
    step: float = 0.5
    """The machine's marks are rounded to this."""
    minimum: float = 0
    bands: list[Band] = []
    parts: list[Part] = []
    costs: dict[str, float] = {"minor": 1, "major": 5, "critical": 25}
    caps: dict[str, float] = {}
    """The most that each category can cost."""
    bonus: float = 0
    repeats_count: bool = True
    unit: Literal["script", "words", "characters"] = "script"
    """Deductions are taken as they are, or for each 100 words or characters of the source."""

    def round(self, mark: float) -> float:
        return round(math.floor(mark / self.step + 0.5) * self.step, 4)

    def band(self, mark: float) -> Band | None:
        reached = [band for band in self.bands if band.lowest <= mark] if self.shape == "bands" else []
        return max(reached, key=lambda band: band.lowest, default=None)

    def weigh(self, marks: Sequence[float], scale: float) -> float:
        earned = sum(part.weight * mark / part.out_of for part, mark in zip(self.parts, marks, strict=True))
        return round(scale * earned / sum(part.weight for part in self.parts), 2)

    def tally(self, feedback: Feedback, text: str, source_words: int, scale: float) -> float:
        """The mark that a script's findings leave."""
        lost: dict[str, float] = dict.fromkeys((note.category for note in feedback.notes), 0)
        seen: Counter[tuple[str, str]] = Counter()
        for note in sorted((n for n in feedback.notes if n.is_error), key=lambda n: -self.costs[n.severity]):
            error = (note.category, feedback.quote(note, text).lower())
            seen[error] += 1
            if self.repeats_count or seen[error] == 1:
                lost[note.category] += self.costs[note.severity]
        total = sum(min(points, self.caps.get(category, points)) for category, points in lost.items())
        total -= self.bonus * sum(note.counts and note.severity == PRAISE for note in feedback.notes)
        length = {"script": 100, "words": source_words, "characters": len("".join(feedback.source.split()))}[self.unit]
        return round(min(scale, max(self.minimum, scale - total * 100 / max(length, 1))), 2)

    def rescaled(self, factor: float) -> "Rubric":
        def times(points: float) -> float:
            return round(points * factor, 4)

        return self.model_copy(
            update={
                # Whole points suit a scale of 100, but would wreck one of 5.
                "step": self.step if factor >= 1 else min(self.step, 0.5 if factor >= 0.15 else 0.1),
                "minimum": times(self.minimum),
                "bonus": times(self.bonus),
                "bands": [Band(lowest=times(band.lowest), description=band.description) for band in self.bands],
                "costs": {severity: times(cost) for severity, cost in self.costs.items()},
                "caps": {category: times(cap) for category, cap in self.caps.items()},
            }
        )


PRESET_NAMES = {
    "hundred": gettext_lazy("100 points"),
    "cet": gettext_lazy("CET-style, 15 points"),
    "adequacy": gettext_lazy("Adequacy and fluency, 1 to 5"),
    "mqm": gettext_lazy("MQM: deductions for each 100 words"),
}


def preset(name: str) -> tuple[Rubric, float]:
    """A ready-made rubric, worded in the current language, and its scale."""

    def bands(descriptions: dict[float, str]) -> list[Band]:
        return [Band(lowest=lowest, description=text) for lowest, text in descriptions.items()]

    hundred: dict[float, str] = {
        90: _("Accurate and natural throughout"),
        80: _("Accurate, with a few slips"),
        70: _("Mostly accurate; some errors distract"),
        60: _("The gist is there, with serious errors"),
        0: _("Much of the meaning is lost"),
    }
    cet: dict[float, str] = {
        13: _("Accurate and fluent, with only isolated slips"),
        10: _("The meaning comes through; coherent, with no major errors"),
        7: _("The meaning barely comes through; many errors, some serious"),
        4: _("A small part comes through; many serious errors"),
        1: _("Only isolated words or sentences"),
        0: _("Blank, or unrelated to the passage"),
    }
    parts = [Part(name=_("Adequacy"), weight=50, out_of=5), Part(name=_("Fluency"), weight=50, out_of=5)]
    return {
        "hundred": (Rubric(bands=bands(hundred)), 100),
        "cet": (Rubric(bands=bands(cet), step=1), 15),
        "adequacy": (Rubric(shape="parts", parts=parts, minimum=1, step=0.1), 5),
        "mqm": (Rubric(shape="deductions", unit="words"), 100),
    }[name]
