"""Numbers in a language whose number words are not known."""

from collections.abc import Iterator

import regex

from scoring.numbers.quantity import Quantity

_NUMBER = regex.compile(r"\d{1,3}(?: \d{3})+(?!\d)|\d+(?:[.,]\d+)*")


def read(text: str) -> Iterator[Quantity]:
    """Only the significant digits count, since "2,5 млн" is 2,500,000."""
    for match in _NUMBER.finditer(text):
        if significant := regex.sub(r"\D", "", match[0]).strip("0")[:15]:
            hour = [float(significant) - 12] if len(match[0]) == 2 and 12 < int(match[0]) < 24 else []
            yield Quantity(*match.span(), (*(float(significant) * 10.0**power for power in range(-4, 13)), *hour))
