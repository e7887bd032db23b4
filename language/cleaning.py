"""One spelling for text that reads the same, with a way back to the characters as they were typed."""

import unicodedata
from dataclasses import dataclass

import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff01-\uff0f\uff1a-\uff20"
_CLUSTER = regex.compile(r"(?P<gap>[\s\p{Cc}]+)|ൻ\u0d4d?റ\p{M}*|\X")
_IS_UNSPACED = regex.compile(f"[{UNSPACED}]")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cs}\p{Variation_Selector}]")
_SAME = str.maketrans(
    dict.fromkeys("‘’`´ʼ＇", "'")
    | dict.fromkeys("“”„«»「」『』＂", '"')
    | dict.fromkeys("‐‑", "-")
    | {chr(ord(plain) + 0xFEE0): plain for plain in map(chr, range(33, 127)) if plain.isalnum() or plain in "%$"}
    | {"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl"}
    | {"৷": "।", "\u0d4c": "\u0d57"}  # The danda's look-alike, and Malayalam's older sign for "au".
)
_INDIC_FORMS = {
    # Before Unicode 5.1 a chillu letter, or a khanda ta, was typed as consonant, virama and joiner.
    **{f"{letter}\u0d4d\u200d": chillu for letter, chillu in zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True)},
    "ত\u09cd\u200d": "ৎ",
    **dict.fromkeys(["ൻ\u0d4dറ", "ൻറ", "ന\u0d4d\u200dറ"], "ന്റ"),
    # Within a conjunct, the Bengali "ra" looks just like the Assamese one.
    "\u09cdর": "\u09cdৰ",
    "র\u09cd": "ৰ\u09cd",
}
_INDIC_FORM = regex.compile(r"\L<forms>", forms=list(_INDIC_FORMS))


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
    cluster = _INVISIBLE.sub("", _INDIC_FORM.sub(lambda match: _INDIC_FORMS[match[0]], cluster))
    cluster = unicodedata.normalize("NFC", cluster).translate(_SAME)
    return str(int(cluster)) if cluster.isdecimal() else cluster
