"""English numbers."""

from collections.abc import Iterator
from dataclasses import replace

import regex

from scoring.numbers.quantity import (
    DOLLAR,
    EVENING,
    MONTH,
    MORNING,
    WEEKDAY,
    Quantity,
    clock,
    fraction,
    measured,
    with_short_year,
)

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
CARDINALS = {word: value for value, word in enumerate(_SMALL)} | {word: 20 + 10 * i for i, word in enumerate(_TENS)}
ORDINALS = {regex.sub("y$", "ie", word) + "th": value for word, value in CARDINALS.items() if value > 3} | {
    "first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12,
}  # fmt: skip
SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "mln": 1e6, "b": 1e9, "bn": 1e9, "bln": 1e9, "tn": 1e12}
LOOSE = {
    "half": (0.5, 50, 30, 6, 2, 1), "halved": (0.5, 50), "quarter": (0.25, 25, 15, 4, 1), "quarters": (4,),
    "twice": (2, 1), "both": (2,), "couple": (2,), "pair": (2,), "double": (2, 1), "doubled": (2, 1), "dual": (2,),
    "triple": (3, 2), "tripled": (3, 2), "quadrupled": (4, 3, 2), "decade": (10,), "decades": (10,), "century": (100,),
    "millennium": (1000,), "millennia": (1000,), "fortnight": (2, 14), "centenary": (100,),
    "centennial": (100,), "once": (1,), "noon": (12,), "midnight": (12, 0, 24),
} | {f"{word}s": (value,) for word, value in (ORDINALS | SCALES).items()} | {
    word[:-1] + "ies": (CARDINALS[word],) for word in _TENS
}  # fmt: skip
MONTHS = "January February March April May June July August September October November December".split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_DATES = {form: (i + 1, MONTH) for i, name in enumerate(MONTHS) for form in (name, name[:3], name[:4])} | {
    form: (i + 1, WEEKDAY) for i, name in enumerate(WEEKDAYS) for form in (name, name + "s")
}
_FOUND = regex.compile(
    r"""(?x)
    (?<![\d.,])(?P<hour>\d\d?|\b\L<small>)(?:[:.](?P<minute>\d\d))?\ ?(?P<half>[ap])\.?m\b\.?
    | (?<![\d.,])(?P<hour>\d\d?):(?P<minute>\d\d)(?!\d)
    | \b(?P<part>\L<small>|an?)[ -](?P<whole>quarter|(?!first|second)\L<ordinals>)s?\b
    | \b(?P<part>\L<small>)\ (?:in|out\ of)\ (?:every\ )?(?P<whole>\L<small>)\b
    | (?<![\d/])(?P<part>[1-4])/(?P<whole>[2-5])(?![\d/])
    | (?:(?P<digits>\d{1,3}(?:,\ ?\d{3}|\ 000)+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?)
         (?:(?P<short>\L<short>)\b|(?:st|nd|rd|th|'?s)\b)?
       | \b(?P<word>\L<cardinals>|\L<scales>|\L<ordinals>)\b | \b(?P<word>half)\ a(?=\ \L<scales>))
      (?:(?<!\d)[ -](?P<word>\L<cardinals>|\L<ordinals>)\b | [ -](?P<word>\L<scales>)\b
         | (?<=hundred|thousand)\ and\ (?P<word>\L<cardinals>)\b | (?<!\d)\ (?P<word>point)(?=\ \L<small>\b)
         | \ and\ a\ (?P<word>half)\b)*
    | \b(?P<loose>\L<loose>)\b
    | \b(?-i:(?P<date>\L<dates>))\b""",
    regex.IGNORECASE | regex.ASCII,
    small=_SMALL[:13], cardinals=list(CARDINALS), ordinals=list(ORDINALS), scales=list(SCALES),
    short=list(SHORT_SCALES), loose=list(LOOSE), dates=list(_DATES),
)  # fmt: skip
_HALF_OF_DAY = regex.compile(r"(?: o'clock)? (?:in the|at|every|each|this|that) (?:(morning)|afternoon|evening)")


def read(text: str) -> Iterator[Quantity]:
    for match in _FOUND.finditer(text):
        start, end = match.span()
        if hour := match["hour"]:
            half = {"a": MORNING, "p": EVENING}.get((match["half"] or "").lower())
            yield clock(start, end, float(CARDINALS.get(hour.lower(), hour)), float(match["minute"] or 0), half)
        elif match["part"]:
            yield _fraction(match)
        elif match["loose"]:
            yield Quantity(start, end, LOOSE[match["loose"].lower()], firm=False)
        elif date := match["date"]:
            value, unit = _DATES[date]
            yield Quantity(start, end, (value,), date in MONTHS + WEEKDAYS and (date != "May" or start > 0), unit)
        else:
            yield _number(text, match)


def _fraction(match: "regex.Match[str]") -> Quantity:
    """ "A third" may be an ordinal, "a quarter" fifteen minutes, and "one in five" two numbers."""
    names = CARDINALS | ORDINALS | {"a": 1, "an": 1, "quarter": 4}
    part, whole = (float(names.get(match[name].lower(), match[name])) for name in ("part", "whole"))
    found = fraction(*match.span(), part, whole)
    loosely = (whole, 15, part) if match["whole"] == "quarter" else (whole, part)
    return replace(found, values=found.values + loosely[: 3 if part > 1 else -1])


def _number(text: str, match: "regex.Match[str]") -> Quantity:
    words = [word.lower() for word in match.captures("word")]
    first = float(regex.sub("[, ]", "", match["digits"] or "0")[:30])
    values = _values(first, words)
    if match["short"]:  # 5m is five million, or five metres.
        values = (values[0] * SHORT_SCALES[match["short"].lower()], *values)
    if match["digits"] and ", " in match["digits"]:  # A stray space, or two numbers.
        values += tuple(float(part.replace(",", "")[:30]) for part in match["digits"].split(", ") if " " not in part)
    in_a_name = regex.search(r"[A-Za-z]$|[A-Z]-$", text[max(match.start() - 2, 0) : match.start()])
    firm = not in_a_name and words not in (["one"], ["first"], ["second"], ["zero"])
    if (half := _HALF_OF_DAY.match(text, match.end())) and 0 < values[0] <= 12:
        return clock(match.start(), match.end(), values[0], 0, MORNING if half[1] else EVENING)
    found = measured(text, *match.span(), (*with_short_year(values[0]), *values[1:]), firm)
    dollars = regex.search(r"(?<![A-Z])(?:US ?)?\$ ?$", text[max(found.start - 5, 0) : found.start])
    return replace(found, start=found.start - len(dollars[0]), unit=DOLLAR) if dollars else found


def _values(first: float, words: list[str]) -> tuple[float, ...]:
    """The words as one number. Where they make none, as in "nineteen eighty" or "two thirds", each part is a value."""
    parts: list[float] = []
    total, current, place = 0.0, first, 0.0
    for word in words:
        value = CARDINALS.get(word, ORDINALS.get(word, 0))
        if word in SCALES:
            current, place = (current or 1) * SCALES[word], 0
            if SCALES[word] >= 1000:
                total, current = (current + total, 0.0) if total > current or not total else (total * SCALES[word], 0.0)
        elif word in ("half", "point"):
            current, place = current + 0.5 * (word == "half"), 0.1 * (word == "point")
        elif place:
            current, place = current + value * place, place / 10
        elif current % (10 if value < 10 else 100):
            parts.append(total + current)
            total, current = 0, value
        else:
            current += value
    parts.append(total + current)
    if len(parts) == 2 and 10 < parts[0] <= 20 and 10 <= parts[1] < 100:
        parts.insert(0, 100 * parts[0] + parts[1])
    elif len(words) > 1 and words[-1] == "second":  # The twenty-second, or a twenty-second pause.
        parts.append(parts[-1] - 2)
    return tuple(map(float, parts))
