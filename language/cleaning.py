"""One spelling for text that reads the same, with a way back to the characters as they were typed."""

import unicodedata
from dataclasses import dataclass

import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff01-\uff0f\uff1a-\uff20"
_CLUSTER = regex.compile(r"(?P<gap>[\s\p{Cc}]+)|\X")
_IS_UNSPACED = regex.compile(f"[{UNSPACED}]")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cs}\p{Variation_Selector}]")
_SAME = str.maketrans(
    dict.fromkeys("‘’`´ʼ＇", "'")
    | dict.fromkeys("“”„«»「」『』＂", '"')
    | dict.fromkeys("‐‑", "-")
    | {chr(ord(plain) + 0xFEE0): plain for plain in map(chr, range(33, 127)) if plain.isalnum() or plain in "%$"}
    | {"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl"}
)
# Before Unicode 5.1 a Malayalam chillu letter was typed as consonant, virama and joiner.
_CHILLU = regex.compile("([ണനരലളക])\u0d4d\u200d")
_CHILLU_OF = dict(zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True))


@dataclass(frozen=True)
class Cleaned:
    text: str
    origins: list[tuple[int, int]]
    """For each character, the span of the original that it stands for."""

    def original(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start][0], self.origins[end - 1][1]


def clean(text: str, start: int = 0, end: int | None = None) -> Cleaned:
    """Compose accents, drop invisible characters, and unify spaces, quotation marks, digits and letter widths."""
    characters: list[str] = []
    origins: list[tuple[int, int]] = []
    gap = None
    for match in _CLUSTER.finditer(text, start, end):
        if match["gap"]:
            gap = match.span()
        elif cluster := match[0] if " " < match[0] < "`" and len(match[0]) == 1 else _plain(match[0]):
            if gap and characters and not (_IS_UNSPACED.match(cluster) and _IS_UNSPACED.match(characters[-1])):
                characters.append(" ")
                origins.append(gap)
            characters += cluster
            origins += [match.span()] * len(cluster)
            gap = None
    return Cleaned("".join(characters), origins)


def _plain(cluster: str) -> str:
    if len(cluster) == 1 and "a" <= cluster <= "z":
        return cluster
    cluster = _INVISIBLE.sub("", _CHILLU.sub(lambda match: _CHILLU_OF[match[1]], cluster))
    cluster = unicodedata.normalize("NFC", cluster).translate(_SAME)
    return str(int(cluster)) if cluster.isdecimal() else cluster
