"""How a name is written in the other language."""

from collections.abc import Mapping, Sequence

import regex

from language import places, words
from language.cleaning import clean
from language.english import dictionary
from translator import transliteration

CHINESE_NAMES = ("nr", "nrt", "nrfg", "nz", "ns")
COMMON = 10_000
_SENTENCE_START = regex.compile(r"(?<=(?:^|[.!?:]\W*\s)\W*)")
_ENDINGS = {
    "ml": regex.compile(r"(?<=....)(?:[യവ]?(?:ിൽ|ിലെ|ിലും|ിലേക്ക്|ിന്റെ|ിന്|ിനെ|ുടെ|ും|ാണ്|ോട്)|യെ|യ്?ക്ക്|(?<=ന)്റെ)$"),
    "as": regex.compile(r"(?<=....)(?:ৰ|ত|ক|লৈ|ে|ৰো|ৰে)$"),
}


def render(sought: Sequence[str], source_lang: str, target_lang: str, known: Mapping[str, str]) -> dict[str, str]:
    """Each name's standard form, or else its words by `known` or by their sound. Without either, it is left out."""
    forms = {name: form for name in sought if (form := _standard(name, source_lang, target_lang, known))}
    if not transliteration.available(source_lang, target_lang):
        return forms
    model = transliteration.load(source_lang, target_lang)
    unlisted = [name for name in sought if name not in forms and model.word.search(name)]
    found = _spellings([word for name in unlisted for word in model.word.findall(name)], source_lang, target_lang)

    def spell(word: regex.Match[str]) -> str:
        spelling = known.get(word[0].casefold()) or found[word[0]][0]
        return spelling[0].upper() + spelling[1:]

    return forms | {name: model.word.sub(spell, name) for name in unlisted}


def fair_spellings(source: str, source_lang: str, target_lang: str) -> dict[str, list[str]]:
    """For each word of a cleaned text that may be a name with no standard form, the spellings that a marker accepts."""
    if not transliteration.available(source_lang, target_lang):
        return {}
    countries = [name for _, name in places.find(source, source_lang)]
    tagged = words.tagged(source) if source_lang == "zh" else [(word, "") for word in words.words(source, source_lang)]
    script = transliteration.load(source_lang, target_lang).word
    sought = {
        name[0]: tag
        for word, tag in tagged
        if (name := script.fullmatch(word.text.removesuffix("'s"))) and len(name[0]) > 1
        if all(word.end <= country.start or country.end <= word.start for country in countries)
        if (tag in CHINESE_NAMES if source_lang == "zh" else source_lang != "en" or _is_capitalised(word, source))
    }
    found = _spellings(list(sought), source_lang, target_lang)
    # A place that is in the dictionary has its standard form there.
    return {word: own for word, own in found.items() if sought[word] != "ns" or own[0] not in dictionary()}


def _is_capitalised(word: words.Word, english: str) -> bool:
    """Any common word has a capital at the start of a sentence."""
    common = dictionary().get(word.text.lower(), COMMON) < COMMON
    return word.text[0].isupper() and not (common and _SENTENCE_START.match(english, word.start))


def _standard(name: str, source_lang: str, target_lang: str, known: Mapping[str, str]) -> str | None:
    for form in dict.fromkeys([name, stem(name, source_lang)]):
        for code, place in places.find(form, source_lang):
            if place.text == form:
                return places.names(target_lang).get(code)
    return known.get(name.casefold())


def _spellings(sought: Sequence[str], source_lang: str, target_lang: str) -> dict[str, list[str]]:
    """What looks like a case ending is left off, unless the whole word spells an English one: Brazil, Anil."""
    stems = {word: stem(word, source_lang) for word in sought}
    found = transliteration.load(source_lang, target_lang).spellings([*stems, *stems.values()])
    ranked = {word: (word, bare) if found[word][0] in dictionary() else (bare, word) for word, bare in stems.items()}
    return {word: list(dict.fromkeys(found[first] + found[second])) for word, (first, second) in ranked.items()}


def stem(word: str, lang: str) -> str:
    if not (lang in _ENDINGS and (ending := _ENDINGS[lang].search(word))):
        return word
    bare = word[: ending.start()]
    if lang != "ml" or ending[0][0].isalpha():
        return bare
    # The ending's vowel opened the last consonant. A virama closes it again, and with a joiner makes a chillu letter.
    return clean(bare + "\u0d4d" + "\u200d" * (bare[-2] != "\u0d4d")).text
