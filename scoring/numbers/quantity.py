"""A number in a text, with every value that it could stand for."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import regex


class Unit(NamedTuple):
    dimension: str
    size: float
    """In the dimension's base unit. Currencies are only told apart, never converted."""


_UNITS = {
    ("length", 1000): "kilomet(?:er|re)s?|km|公里|千米",
    ("length", 1): "met(?:er|re)s?|米",
    ("length", 0.01): "centimet(?:er|re)s?|cm|厘米|公分",
    ("length", 0.001): "millimet(?:er|re)s?|mm|毫米",
    ("length", 1609): "miles?|英里",
    ("length", 0.305): "feet|foot|英尺",
    ("length", 0.0254): "inch(?:es)?|英寸",
    ("length", 500): "li|里",
    ("area", 1e6): "square kilomet(?:er|re)s?|平方公里|平方千米",
    ("area", 1): "square met(?:er|re)s?|平方米|平米",
    ("area", 10_000): "hectares?|公顷",
    ("area", 4047): "acres?|英亩",
    ("area", 666.7): "mu|亩",
    ("mass", 1000): "ton(?:ne)?s?|吨",
    ("mass", 1): "kilo(?:gram)?s?|kg|公斤|千克",
    ("mass", 0.5): "jin|catt(?:y|ies)|斤",
    ("mass", 0.001): "grams?|克",
    ("mass", 1e-6): "milligrams?|mg|毫克",
    ("volume", 1): "lit(?:er|re)s?|升",
    ("volume", 0.001): "millilit(?:er|re)s?|ml|毫升",
    ("time", 1): "seconds|秒",
    ("time", 60): "minutes?|分钟",
    ("time", 3600): "hours?|个?多?小时|个钟头",
    ("time", 86_400): "days?|天",
    ("time", 604_800): "weeks?|周(?!岁|年(?![轻幼]))|个?星期",
    ("time", 2_629_800): "months?|个多?月",
    ("time", 31_557_600): "years?|周?年(?![代级轻幼])|周?岁",
    ("time", 315_576_000): "decades?",
    ("time", 3_155_760_000): "centur(?:y|ies)|个世纪",
    ("time", 31_557_600_000): "millenni(?:um|a)",
    ("share", 1): r"%|per ?cent\b(?! point)",
    ("money", 1): "yuan|RMB|元人民币|元(?![宵旦素])",
    ("money", 7): r"(?:US |U\.S\. )?dollars?|美元|美金",
    ("money", 8): "euros?|欧元",
    ("money", 0.05): "yen|日元",
}
_UNIT = regex.compile(
    r"(?i)[ -]?(?:more )?(?:" + "|".join(f"({names})" for names in _UNITS.values()) + r")(?![a-z])", regex.POSIX
)
PERCENT, DOLLAR = Unit("share", 1), Unit("money", 7)
MONTH, WEEKDAY, MORNING, EVENING = Unit("month", 1), Unit("weekday", 1), Unit("clock", 1), Unit("clock", 2)


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    values: tuple[float, ...]
    """The plain reading first."""
    firm: bool = True
    """False for a word that is often no number at all (one, 一, May), or only a vague one (hundreds, 十几)."""
    unit: Unit | None = None

    def equals(self, other: "Quantity") -> bool:
        """Friday is not five years, but a bare 5 may be either."""
        if self.unit and other.unit and (self.unit in (MONTH, WEEKDAY) or other.unit in (MONTH, WEEKDAY)):
            return self.unit == other.unit and self.values[0] == other.values[0]
        return any(math.isclose(ours, theirs, rel_tol=1e-6) for ours in self.values for theirs in other.values)

    def converts_to(self, other: "Quantity") -> bool:
        """Whether the two are one measure in different units, give or take rounding."""
        if not (self.unit and other.unit) or self.unit == other.unit or self.unit.dimension != other.unit.dimension:
            return False
        ours, theirs = self.values[0] * self.unit.size, other.values[0] * other.unit.size
        return self.unit.dimension != "clock" and math.isclose(
            ours, theirs, rel_tol=0.2 if self.unit.dimension == "money" else 0.08
        )


def measured(text: str, start: int, end: int, values: tuple[float, ...], firm: bool = True) -> Quantity:
    """The number at text[start:end], with the unit that follows it."""
    if not (match := _UNIT.match(text, end)):
        return Quantity(start, end, values, firm)
    unit = Unit(*next(unit for unit, name in zip(_UNITS, match.groups(), strict=True) if name))
    if unit.dimension == "time" and 1000 < values[0] < 2200 and unit.size == 31_557_600:  # 2019年 is a date.
        return Quantity(start, end, values, firm)
    if unit.size >= 315_576_000:  # Three decades are thirty, whatever the other text counts.
        values += (values[0] * round(unit.size / 31_557_600),)
    return Quantity(start, match.end(), values, firm, unit)


def with_short_year(value: float) -> tuple[float, ...]:
    """1980 is also the 80 of 八十年代 and of '80."""
    return (value, value % 100) if 1500 <= value < 2100 and value.is_integer() else (value,)


def fraction(start: int, end: int, part: float, whole: float) -> Quantity:
    """A third is also 33%."""
    share = part / (whole or 1)
    return Quantity(start, end, (share, round(100 * share), round(100 * share, 1)))


def clock(start: int, end: int, hour: float, minute: float, half: Unit | None) -> Quantity:
    """9 p.m. is 21:00, and a quarter to ten names the next hour."""
    hours = (hour, (hour + 12) % 24, *([hour + 1, 60 - minute] if minute > 30 else []))
    return Quantity(start, end, (*hours, *([minute] if minute else [])), True, EVENING if hour > 12 else half)
