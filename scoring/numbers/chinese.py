"""Chinese numbers, in characters, digits, or both."""

from collections.abc import Iterator
from itertools import accumulate

import regex
import rjieba

from scoring.numbers.quantity import (
    EVENING,
    MONTH,
    MORNING,
    PERCENT,
    WEEKDAY,
    Quantity,
    clock,
    fraction,
    measured,
    with_short_year,
)  # fmt: skip

DIGITS = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"〇": 0, "○": 0, "两": 2, "俩": 2, "仨": 3}
POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_DIGIT = f"[{''.join(DIGITS)}]"
# A full-width comma also parts the items of a list, so it groups digits only in round numbers.
_ARABIC = r"\d{1,3}(?:(?:,\d{3})+|(?:，\d{3})*，000)(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?"
_NUMBER = (
    rf"(?:{_ARABIC}|{_DIGIT}|[十百千万亿])"
    rf"(?:[ ]?[多余]?[百千万亿]|(?<!\d)(?:十|{_DIGIT})|(?<=[十百千万亿零])\d+|(?<!\d)点{_DIGIT}+(?![十分刻]|{_DIGIT}))*"
)
_FOUND = regex.compile(
    rf"""(?:星期|礼拜|(?<![一两每\d])周)(?P<weekday>[一二三四五六日天])
    | (?P<percent>百分之)(?P<number>{_NUMBER})
    | (?P<parts>{_NUMBER})分之(?P<number>{_NUMBER})
    | (?<![\d/])(?P<number>[1-4])/(?P<parts>[2-5])(?![\d/])
    | (?P<hour>\d\d?|二?十[一二三四]?|{_DIGIT})\ ?(?:[:：](?P<minute>\d\d)(?!\d)
        | [点时](?!{_DIGIT}(?![十分刻]|[一二三四五六七八九]分))(?:(?P<minute>半|[一三]刻|{_NUMBER})分?)?)
    | (?P<vague>[几数上](?=[十百千万亿])(?<!上(?=十)))?(?P<number>{_NUMBER})(?P<vague>几)?
        (?:\ ?(?P<kind>月|成|折|个?半))?
    | (?P<half>半)""",
    regex.VERBOSE | regex.ASCII,
)
_RANGE = regex.compile(rf" ?(?:[-~～—至到、或和]) ?(?:{_ARABIC}|[{''.join(DIGITS)}十百千]+) ?([百千]?[万亿])")
_HALF_OF_DAY = regex.compile(r"(?:(凌晨|早上|早晨|清晨|上午)|下午|傍晚|晚上|晚间|晚) ?$")
_MINUTES = {"半": 30, "一刻": 15, "三刻": 45}


def read(text: str) -> Iterator[Quantity]:
    tagged = rjieba.tag(text)
    ends = accumulate(len(word) for word, _ in tagged)
    # The numerals in an idiom, a name or an ordinary word (千方百计, 四川, 十分) need not be translated as such.
    figurative = {
        at
        for (word, tag), end in zip(tagged, ends, strict=True)
        if (tag not in ("m", "mq", "t", "eng", "x") and len(word) > 1)
        or word in ("十分", "万一", "千万", "万分", "一一")
        for at in range(end - len(word), end)
    }
    for match in _FOUND.finditer(text):
        yield _quantity(text, match, figurative.issuperset(range(*match.span())))


def _quantity(text: str, match: "regex.Match[str]", figurative: bool) -> Quantity:
    start, end = match.span()
    if weekday := match["weekday"]:
        return Quantity(start, end, (DIGITS.get(weekday, 7),), True, WEEKDAY)
    if match["half"]:
        return Quantity(start, end, (0.5, 50, 30, 6), firm=False)
    if hour := match["hour"]:
        minute = _MINUTES.get(match["minute"]) or _values(match["minute"] or "0")[0]
        if half := _HALF_OF_DAY.search(text[max(start - 3, 0) : start]):
            return clock(start - len(half[0]), end, _values(hour)[0], minute, MORNING if half[1] else EVENING)
        found = clock(start, end, _values(hour)[0], minute, None)
        return Quantity(start, end, found.values, firm=hour != "一")
    values = _values(match["number"])
    if match["percent"]:
        return Quantity(start, end, values, True, PERCENT)
    if match["parts"]:
        return fraction(start, end, values[0], _values(match["parts"])[0])
    firm = not (figurative or match["vague"] or match["number"] in ("一", "零", "百", "千", "万"))
    if match["kind"] == "月":
        return Quantity(start, end, values, values[0] <= 12, MONTH)
    if match["kind"] == "成":
        return Quantity(start, end, (10 * values[0], values[0]), firm, PERCENT)
    if match["kind"] == "折":  # 八折 is 20% off.
        paid = 10 * values[0] if values[0] < 10 else values[-1]
        return Quantity(start, end, (paid, 100 - paid), firm)
    if match["kind"]:
        return measured(text, start, end, (values[0] + 0.5, values[0], 0.5, 50), firm)
    if scaled := _RANGE.match(text, end):  # The 3 of 3至5万.
        values += (values[0] * _values(scaled[1])[0],)
    if text.startswith("倍", end):  # Up by two times is three times as much.
        values += (values[0] + 1, values[0] * 100)
    return measured(text, start, end, (*with_short_year(values[0]), *values[1:]), firm)


def _values(number: str) -> tuple[float, ...]:
    number = regex.sub("[,， 多余]", "", number)[:40]
    if pair := regex.search(
        "(?<![点零一二三四五六七八九〇])(一[二两]|[二两]三|三[四五]|四五|五六|六七|七八|八九)(?![零〇一二三四五六七八九])",
        number,
    ):
        # 三四十 is thirty or forty; 五四 is a date.
        either = (_values(number[: pair.start()] + digit + number[pair.end() :])[0] for digit in pair[0])
        return (*either, float("".join(str(DIGITS[digit]) for digit in pair[0])))
    number = regex.sub(f"{_DIGIT}(?={_DIGIT})|(?<={_DIGIT}){_DIGIT}", lambda digit: str(DIGITS[digit[0]]), number)
    number = regex.sub(f"({_DIGIT})", lambda digit: str(DIGITS[digit[0]]), number).replace("点", ".")
    total = section = pending = 0.0
    last = 1
    for part in regex.findall(r"\d*\.?\d+|[十百千万亿]", number):
        if part not in POWERS:
            # 一万五 is 15,000, and 一万零五 is 10,005.
            pending = float(part) * (
                last / 10 if len(part) == 1 and last > 10 and number.endswith(f"{_name(last)}{part}") else 1
            )
        elif (last := POWERS[part]) < 10**4:
            section, pending = section + (pending or 1) * last, 0
        elif total and total < last:
            total, section, pending = (total + section + pending) * last, 0, 0
        else:
            total, section, pending = total + ((section + pending) or 1) * last, 0, 0
    return (total + section + pending,)


def _name(power: int) -> str:
    return next(name for name, value in POWERS.items() if value == power)
