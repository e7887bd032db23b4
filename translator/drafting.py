"""Drafts for the teacher to edit. Importing this is quick, and only `load` brings in torch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from translator.errors import TranslatorError

WEIGHTS = Path(__file__).parent / "weights"

Link = tuple[int, int, int, int]
"""Start and end in the source sentence, then in the draft, in characters."""


@dataclass(frozen=True)
class Draft:
    text: str
    confidence: float
    """The geometric mean of its units' probabilities."""
    alternatives: list[str] = field(default_factory=list)
    alignment: list[Link] = field(default_factory=list)


class Engine(Protocol):
    def draft(self, sentences: Sequence[str], glossary: Mapping[str, str] = {}) -> list[Draft]:
        """One draft for each sentence. `glossary` gives the rendering that a source term must have."""


def shipped(source_lang: str, target_lang: str) -> Path:
    return WEIGHTS / f"{source_lang}-{target_lang}"


def shipped_pairs() -> list[tuple[str, ...]]:
    return sorted(tuple(card.parent.name.split("-")) for card in WEIGHTS.glob("*/card.json"))


def available(source_lang: str, target_lang: str) -> bool:
    """Whether a model ships for this pair."""
    return (source_lang, target_lang) in shipped_pairs()


def load(
    source_lang: str,
    target_lang: str,
    model: str | None = None,
    beam: int | None = None,
    mend: bool = True,
    dictionary: Mapping[str, str] = {},
) -> Engine:
    """`model` is a trained folder, or a pretrained model's folder or name on the hub. By default, the shipped.

    With `mend`, a trained model's names and unknown words are put right, by `dictionary` among other means.
    """
    if not model and not available(source_lang, target_lang):
        raise TranslatorError(
            f"No translator ships for {source_lang} to {target_lang}. Train one, or choose a pretrained model."
        )
    folder = Path(model) if model else shipped(source_lang, target_lang)
    if not (folder / "card.json").is_file():
        from translator.pretrained_engine import PretrainedEngine

        return PretrainedEngine(str(model), source_lang, target_lang, beam)

    from translator.engine import TrainedEngine
    from translator.mending import MendingEngine
    from translator.model import Model

    trained = Model.load(folder)
    trained.card.expect(source_lang, target_lang)
    placeable = trained.card.architecture.attention != "none"
    return MendingEngine(trained, beam, dictionary) if mend and placeable else TrainedEngine(trained, beam)
