"""The languages that can be chosen, and telling them apart."""

from functools import cache
from typing import Any

NAMES = {
    "ar": "Arabic", "as": "Assamese", "bg": "Bulgarian", "ca": "Catalan", "zh": "Chinese", "hr": "Croatian",
    "cs": "Czech", "da": "Danish", "nl": "Dutch", "en": "English", "et": "Estonian", "fi": "Finnish", "fr": "French",
    "de": "German", "el": "Greek", "gu": "Gujarati", "he": "Hebrew", "hi": "Hindi", "hu": "Hungarian",
    "id": "Indonesian", "it": "Italian", "ja": "Japanese", "ko": "Korean", "lv": "Latvian", "lt": "Lithuanian",
    "ms": "Malay", "ml": "Malayalam", "mr": "Marathi", "mn": "Mongolian", "no": "Norwegian", "fa": "Persian",
    "pl": "Polish", "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sr": "Serbian", "sk": "Slovak",
    "sl": "Slovenian", "es": "Spanish", "sv": "Swedish", "th": "Thai", "tr": "Turkish", "uk": "Ukrainian",
    "ur": "Urdu", "vi": "Vietnamese",
}  # fmt: skip

# Neighbours that the identifier confuses count as one language, since a wrong verdict costs a student dearly.
NEIGHBOURS = ({"hr", "sr", "sl"}, {"id", "ms"}, {"no", "da"}, {"cs", "sk"}, {"hi", "mr"})
SURE = 40
"""How much likelier another language must be, as a natural logarithm."""


def code(typed: str) -> str:
    """The code in NAMES for a code, a locale such as zh-CN, or a language's English name."""
    wanted = typed.strip().casefold().replace("_", "-").partition("-")[0]
    for known, name in NAMES.items():
        if wanted in (known, name.casefold()):
            return known
    raise ValueError(f"“{typed}” is not a language that can be marked. Choose from {', '.join(sorted(NAMES))}.")


def is_foreign(text: str, lang: str) -> bool:
    """Whether the text is plainly in some other language than `lang`."""
    scores = dict(_identifier().rank(text))
    family = next((group for group in NEIGHBOURS if lang in group), {lang})
    return bool(max(scores.values()) - max(scores[member] for member in family) > SURE)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(list(NAMES))
    return identifier
