"""The scorer, with the translator's spellings of names. Importing this is quick, and `load` brings in torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scoring.analyser import Analyser


def load(weights: Sequence[Path] = ()) -> "Analyser":
    from scoring.analyser import Analyser

    return Analyser(weights, _fair_spellings)


def _fair_spellings(source: str, source_lang: str, target_lang: str) -> dict[str, list[str]]:
    from translator.names import fair_spellings

    return fair_spellings(source, source_lang, target_lang)
