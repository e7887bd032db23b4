"""One script for a source language that has two."""

from functools import cache

import opencc
import regex

HAN = regex.compile(r"\p{Han}+")


def unified(text: str, lang: str) -> str:
    """Chinese in Simplified characters. Every character keeps its place."""
    return HAN.sub(_simplified, text) if lang == "zh" else text


def _simplified(run: regex.Match[str]) -> str:
    converted = _converter().convert(run[0])
    return converted if len(converted) == len(run[0]) else run[0]


@cache
def _converter() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")
