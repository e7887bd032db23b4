"""Numbers, dates and units."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from scoring import numbers
from scoring.checks.suspects import Case, Suspect
from scoring.numbers.quantity import MONTH, WEEKDAY, Quantity

WRONG, MISSING = 4.0, 2.0
_read = lru_cache(maxsize=512)(numbers.read)


def check(case: Case) -> Iterator[Suspect]:
    """A number is wrong only if the source has one that it must stand for, and no reference reads it that way."""
    source, target = case.source, case.target
    given, written = _read(source.text, source.lang), numbers.read(target.text, target.lang)
    approved = [quantity for reference in case.references for quantity in _read(reference.text, reference.lang)]
    lost = [quantity for quantity in given if quantity.firm and not _among(quantity, written)]
    for found in written:
        if not found.firm:
            continue
        if not _among(found, [*given, *approved]):
            if rivals := [quantity for quantity in lost if _could_render(found, quantity)]:
                # The one at about the same place in its sentence.
                rival = min(
                    rivals,
                    key=lambda q: (
                        q.unit != found.unit,
                        abs(q.start / len(source.text) - found.start / len(target.text)),
                    ),
                )
                lost.remove(rival)
                yield _wrong("number", found, source.text[rival.start : rival.end])
        elif rival_in_unit := _other_unit(found, given, approved):
            yield _wrong("unit", found, source.text[rival_in_unit.start : rival_in_unit.end])
    if target.lang in numbers.READERS:
        unexplained = [found for found in written if not _among(found, given) and _among(found, approved)]
        for quantity in lost:
            kept = all(_among(quantity, _read(reference.text, reference.lang)) for reference in case.references)
            if kept and not unexplained and quantity.values[0] > (3 if case.references else 10):
                yield Suspect(quantity.start, quantity.end, "omission", "number_missing", MISSING, "source")


def _among(quantity: Quantity, others: Sequence[Quantity]) -> bool:
    return any(quantity.equals(other) or quantity.converts_to(other) for other in others)


def _could_render(found: Quantity, given: Quantity) -> bool:
    return all((found.unit == unit) == (given.unit == unit) for unit in (MONTH, WEEKDAY))


def _other_unit(found: Quantity, given: Sequence[Quantity], approved: Sequence[Quantity]) -> Quantity | None:
    """The source's same number in another unit of the same kind: miles for kilometres, a.m. for p.m."""
    if not found.unit or any(found.converts_to(other) for other in given):
        return None
    same = [other for other in given if found.equals(other)]
    if any(other.unit == found.unit and found.equals(other) for other in approved):
        return None
    rivals = [
        other
        for other in same
        if other.unit and other.unit != found.unit and other.unit.dimension == found.unit.dimension
    ]
    return rivals[0] if rivals and len(rivals) == len(same) else None


def _wrong(code: str, found: Quantity, source: str) -> Suspect:
    return Suspect(found.start, found.end, "number", code, WRONG, details={"source": source}, grave=True)
