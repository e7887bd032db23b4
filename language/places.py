"""The standard names of countries and continents, from Unicode's CLDR."""

from collections.abc import Iterator
from functools import cache

import regex
from babel import Locale

from language.cleaning import clean
from language.words import Word

NO_PLACES = ("001", "ZZ", "XA", "XB")
"""The world, and the pseudo-regions."""


@cache
def names(lang: str) -> dict[str, str]:
    """By the territory's code."""
    return {code: clean(name).text for code, name in Locale(lang).territories.items() if code not in NO_PLACES}


def find(text: str, lang: str) -> Iterator[tuple[str, Word]]:
    """Each one that a cleaned text names, with its code. In an Indian language the word may go on with an ending."""
    pattern, codes = _pattern(lang)
    return ((codes[match[0]], Word(match[0], *match.span())) for match in pattern.finditer(text))


@cache
def _pattern(lang: str) -> tuple["regex.Pattern[str]", dict[str, str]]:
    codes = {name: code for code, name in names(lang).items()}
    return regex.compile(r"(?<![a-zA-Z\p{Bengali}\p{Malayalam}])\L<names>(?![a-z])", names=list(codes)), codes
