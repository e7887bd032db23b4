"""The one spelling in which a model reads its source, in training and afterwards."""

from language import traditional
from language.cleaning import Cleaned, clean

INDIC = ("as", "ml")


def normalised(text: str, lang: str) -> str:
    return clean(text).text if lang in INDIC else traditional.unified(text, lang)


def with_origins(text: str, lang: str) -> Cleaned:
    if lang in INDIC:
        return clean(text)
    return Cleaned(normalised(text, lang), [(place, place + 1) for place in range(len(text))])
