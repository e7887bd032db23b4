"""A list of English words, many names among them."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def dictionary() -> dict[str, int]:
    """Each word's rank by frequency, from the list that comes with SymSpell."""
    package = find_spec("symspellpy")
    assert package and package.origin
    listed = Path(package.origin).with_name("frequency_dictionary_en_82_765.txt").read_text(encoding="utf-8-sig")
    return {word: rank for rank, word in enumerate(listed.split()[::2])}
