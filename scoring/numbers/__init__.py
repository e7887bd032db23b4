"""Reading numbers, dates, times and measures, however they are written: 两万, 2万, twenty thousand, 20,000."""

from scoring.numbers import chinese, digits, english
from scoring.numbers.quantity import Quantity

READERS = {"en": english.read, "zh": chinese.read}


def read(text: str, lang: str) -> list[Quantity]:
    """In other languages only digits are read."""
    return list(READERS.get(lang, digits.read)(text))
