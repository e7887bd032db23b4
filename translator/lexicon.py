"""Which words and beginnings of words a language has, as a table of bits. One in 64 others passes for one of them."""

import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from language import words
from language.cleaning import clean

FILE = "lexicon.npz"
BYTES_AN_ENTRY = 8
WORD, BEGINNING = 3.0, 2.0
"""What a spelling's log-probability gains if it is a known word, and for each of its beginnings that is known."""


class Lexicon:
    def __init__(self, folder: Path) -> None:
        """Empty, if the model in `folder` has none."""
        self.bits = np.load(folder / FILE)["bits"].tobytes() if (folder / FILE).exists() else bytes(1)

    def gain(self, word: str) -> float:
        """Beginnings count because a known stem may come with an ending that the text never gave it."""
        places = (divmod(entry % (8 * len(self.bits)), 8) for entry in _entries(word))
        whole, *beginnings = (self.bits[byte] >> bit & 1 for byte, bit in places)
        return WORD * whole + BEGINNING * sum(beginnings)


def save(lines: Iterable[str], lang: str, folder: Path) -> None:
    known = {word.text for line in lines for word in words.words(line, lang)}
    entries = np.array(list({entry for word in known for entry in _entries(word)}), int)
    bits = np.zeros(8 * (BYTES_AN_ENTRY * len(entries) + 1), bool)
    bits[entries % len(bits)] = True
    np.savez_compressed(folder / FILE, bits=np.packbits(bits, bitorder="little"))


def _entries(word: str) -> list[int]:
    word = clean(word).text.casefold()
    return [zlib.crc32(part.encode()) for part in (f"{word} ", *(word[:end] for end in range(4, len(word) + 1, 2)))]
