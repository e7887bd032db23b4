"""Which engine drafts for a pair, and a training run's loss curve."""

from collections.abc import Sequence
from typing import Any

from grading.models import Translator
from translator import drafting

LEFT, RIGHT, TOP, BOTTOM = 44, 470, 12, 172


def active_translator(source_lang: str, target_lang: str) -> Translator | None:
    return Translator.objects.filter(source_lang=source_lang, target_lang=target_lang, active=True).first()


def can_draft(source_lang: str, target_lang: str) -> bool:
    return drafting.available(source_lang, target_lang) or active_translator(source_lang, target_lang) is not None


def plot(curve: Sequence[Sequence[float]]) -> dict[str, Any] | None:
    """Coordinates in a box of 480 by 200, as text, which no locale will give a decimal comma."""
    if not curve:
        return None
    steps = curve[-1][0]
    highest = max(max(point[1:]) for point in curve) or 1

    def place(step: float, loss: float) -> tuple[str, str]:
        return f"{LEFT + (RIGHT - LEFT) * step / steps:.1f}", f"{BOTTOM - (BOTTOM - TOP) * loss / highest:.1f}"

    lines = {name: [place(point[0], point[at]) for point in curve] for at, name in ((1, "training"), (2, "validation"))}
    return {**lines, "steps": steps, "highest": highest, "last": curve[-1]}
