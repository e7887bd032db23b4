"""Pinyin, by which a Chinese name is known in other scripts."""

from functools import lru_cache

import regex

_SYLLABLE = (
    r"(?:[zcs]h|[dtnlgkhrzcs])(?:a[io]?|[ae]ng?|e|ei|ong|ou|u[aino]?|uai|uang?)|[bpmfw](?:a[io]?|[ae]ng?|ei|ou?|u)"
    r"|(?:[zcs]h|[rzcs])i|[bpmdtnljqx]i(?:a|ao|ang?|e|ng?|ong|u)?|[jqxy]u(?:e|a?n)?|y(?:ao?|ang?|e|i|ing?|ong|ou)"
    r"|(?<![a-z])(?:a[io]|ang?|e[nr]|ou)|'"
)
_PINYIN = regex.compile(f"(?:{_SYLLABLE}){{1,4}}")


@lru_cache(maxsize=64)
def readings(text: str) -> list[set[str]]:
    """Each Chinese character's toneless readings."""
    from pypinyin.contrib.tone_convert import to_normal
    from pypinyin.pinyin_dict import pinyin_dict

    listed = (pinyin_dict.get(ord(character), "") for character in regex.findall(r"\p{Han}", text))
    return [{to_normal(reading).replace("v", "u") for reading in found.split(",") if reading} for found in listed]


def spells(word: str, chinese: str) -> bool:
    """Whether `word` is the pinyin of some consecutive characters of `chinese`."""
    wanted, spelt = regex.sub(r"'s$|['-]", "", word.casefold()).replace("ü", "u").replace("v", "u"), {""}
    for options in readings(chinese):
        spelt = {""} | {start + option for start in spelt for option in options if wanted.startswith(start + option)}
        if wanted in spelt:
            return True
    return False


def is_pinyin(word: str) -> bool:
    return bool(_PINYIN.fullmatch(word.casefold().removesuffix("'s")))
