"""Which words a language has, as a table of bits. About one in thirty other words passes for one of them."""

import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from language import words
from language.cleaning import clean

FILE = "lexicon.npz"
BITS_A_WORD = 32


class Lexicon:
    def __init__(self, folder: Path) -> None:
        """Empty, if the model in `folder` has none."""
        self.bits = np.load(folder / FILE)["bits"] if (folder / FILE).exists() else np.zeros(1, bool)

    def __contains__(self, word: str) -> bool:
        return bool(self.bits[_hash(word) % len(self.bits)])


def save(lines: Iterable[str], lang: str, folder: Path) -> None:
    hashes = np.array([_hash(word) for word in {word.text for line in lines for word in words.words(line, lang)}], int)
    bits = np.zeros(BITS_A_WORD * len(hashes) + 1, bool)
    bits[hashes % len(bits)] = True
    np.savez_compressed(folder / FILE, bits=bits)


def _hash(word: str) -> int:
    return zlib.crc32(clean(word).text.casefold().encode())
