"""Words whose meanings exclude one another: opposites, and sets such as the months or the continents."""

from collections import defaultdict
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("wordlists")
ENDINGS = ("", "s", "ed", "ing")
IRREGULAR = {
    "rise": "rose", "grow": "grew", "fall": "fell", "drop": "dropped", "shrink": "shrank", "begin": "began",
    "stop": "stopped", "win": "won", "lose": "lost", "forget": "forgot", "leave": "left", "buy": "bought",
    "sell": "sold", "lend": "lent", "send": "sent", "build": "built", "find": "found", "hide": "hid",
    "forbid": "forbade", "ban": "banned", "permit": "permitted", "admit": "admitted", "shut": "shut", "quit": "quit",
}  # fmt: skip


def inflected(word: str, ending: str) -> str:
    """An English word with one of ENDINGS, by the regular rules and a few irregular past tenses."""
    if ending == "ed" and word in IRREGULAR:
        return IRREGULAR[word]
    if ending in ("s", "ed") and word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + ("ies" if ending == "s" else "ied")
    if ending == "s" and word.endswith(("s", "sh", "ch", "x")):
        return word + "es"
    return (word.removesuffix("e") if ending in ("ed", "ing") else word) + ending


@cache
def table(lang: str) -> dict[str, tuple[frozenset[str], frozenset[str]]]:
    """For each listed word, in each of its forms: the words that agree with it, and those that exclude it."""
    agreeing: dict[str, set[str]] = defaultdict(set)
    excluding: dict[str, set[str]] = defaultdict(set)
    for line in _lines(lang):
        for ending in ENDINGS if lang == "en" and len(line.split("|")[0]) > 3 else [""]:
            parts = [{inflected(word, ending) for word in part.split()} for part in line.split("|")]
            for part in parts:
                for word in part:
                    agreeing[word] |= part
                    excluding[word] |= set().union(*parts) - part
    return {word: (frozenset(agreeing[word]), frozenset(excluding[word])) for word in agreeing}


@cache
def base_forms(lang: str) -> dict[str, str]:
    """For each form of a listed word, the word as it is listed."""
    listed = [word for line in _lines(lang) for word in line.replace("|", " ").split()]
    endings = ENDINGS if lang == "en" else [""]
    return {inflected(word, ending): word for ending in endings[::-1] for word in listed if len(word) > 2 or not ending}


def _lines(lang: str) -> list[str]:
    path = FOLDER / f"contrasts.{lang}.txt"
    return path.read_text(encoding="utf-8").splitlines()[1:] if path.exists() else []
