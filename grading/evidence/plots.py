"""The geometry of the report's three plots, for an SVG of 300 by 280."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from grading.queries.insights import distribution

LEFT, RIGHT, TOP, BOTTOM = 48, 288, 10, 240
_MOST_TICKS = 6
_DEEPEST_PILE = 3
"""Dots on one spot beyond this add nothing that can be seen."""


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    step: float
    start: int
    end: int

    @classmethod
    def over(cls, low: float, high: float, start: int, end: int, least_step: float = 0) -> "Axis":
        """From and to round numbers."""
        rough = max((high - low) / (_MOST_TICKS - 1), least_step)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        low = math.floor(round(low / step, 6)) * step
        return cls(low, max(math.ceil(round(high / step, 6)) * step, low + step), step, start, end)

    def place(self, value: float) -> int:
        return round(self.start + (self.end - self.start) * (value - self.low) / (self.high - self.low))

    @property
    def ticks(self) -> list[tuple[str, str]]:
        values = (self.low + self.step * i for i in range(round((self.high - self.low) / self.step) + 1))
        return [(str(self.place(value)), f"{round(value, 6):zg}") for value in values]


@dataclass
class Plot:
    caption: str
    x_label: str
    y_label: str
    x: Axis
    y: Axis
    dots: list[tuple[str, str]] = field(default_factory=list)
    guides: str = ""
    """This and the bars are SVG paths."""
    machine_bars: str = ""
    manual_bars: str = ""

    def scatter(self, xs: Sequence[float], ys: Sequence[float]) -> None:
        piles = Counter((str(self.x.place(x)), str(self.y.place(y))) for x, y in zip(xs, ys, strict=True))
        self.dots = [spot for spot, count in piles.items() for _each in range(min(count, _DEEPEST_PILE))]


def of(machine: Sequence[float], human: Sequence[float], scale: float) -> list[Plot]:
    return [draw(machine, human, scale) for draw in (_scatter, _differences, _distributions)] if machine else []


def _scatter(machine: Sequence[float], human: Sequence[float], scale: float) -> Plot:
    lowest = min(*machine, *human, scale / 2)
    x, y = Axis.over(lowest, scale, LEFT, RIGHT), Axis.over(lowest, scale, BOTTOM, TOP)
    plot = Plot(
        _("Each dot is a script. On the dashed line the two marks are equal."),
        _("Manual mark"),
        _("Machine mark"),
        x,
        y,
    )
    plot.scatter(human, machine)
    plot.guides = f"M{LEFT} {BOTTOM}L{RIGHT} {TOP}"
    return plot


def _differences(machine: Sequence[float], human: Sequence[float], scale: float) -> Plot:
    """Bland and Altman's plot. Against either mark alone, the differences would seem to slope."""
    means = [(m + h) / 2 for m, h in zip(machine, human, strict=True)]
    differences = [m - h for m, h in zip(machine, human, strict=True)]
    bias = statistics.fmean(differences)
    spread = 1.96 * statistics.stdev(differences) if len(differences) > 1 else 0
    levels = {bias - spread, bias, bias + spread}
    reach = max(*map(abs, [*differences, *levels]), scale / 20)
    x, y = Axis.over(min(*means, scale / 2), scale, LEFT, RIGHT), Axis.over(-reach, reach, BOTTOM, TOP)
    caption = _("The dashed lines are the mean difference, and 1.96 standard deviations on either side of it.")
    plot = Plot(caption, _("Mean of the two marks"), _("Machine less manual"), x, y)
    plot.scatter(means, differences)
    plot.guides = "".join(f"M{LEFT} {y.place(level)}H{RIGHT}" for level in sorted(levels))
    return plot


def _distributions(machine: Sequence[float], human: Sequence[float], scale: float) -> Plot:
    sides = distribution(human, scale), distribution(machine, scale)
    tallest = max(count for bins in sides for _low, _high, count in bins)
    x, y = Axis(0, scale, scale / 5, LEFT, RIGHT), Axis.over(0, tallest, BOTTOM, TOP, least_step=1)
    plot = Plot(
        _("In each pair of bars, manual marks are blue and on the left, and the machine's are red."),
        _("Mark"),
        _("Scripts"),
        x,
        y,
    )
    plot.manual_bars, plot.machine_bars = (
        "".join(
            f"M{x.place(low) + shift} {BOTTOM}V{y.place(count)}h10V{BOTTOM}z" for low, _high, count in bins if count
        )
        for bins, shift in zip(sides, (2, 12), strict=True)
    )
    return plot
