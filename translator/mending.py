"""Putting names and unknown words right in a draft, in the places that attention gives (Luong et al. 2015)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import regex
from rapidfuzz import fuzz

from language import english, places, words
from language.words import Word
from translator import entities, names, phrases, slots, transliteration
from translator.drafting import Draft, Link
from translator.engine import TrainedEngine
from translator.model import Model
from translator.normalising import normalised
from translator.vocabulary import UNKNOWN, UNKNOWN_MARK

NEAR = 55
SHREDDED = 3
"""A word that takes this many subwords was too rare to be learnt."""


class MendingEngine(TrainedEngine):
    def __init__(self, model: Model, beam: int | None = None, dictionary: Mapping[str, str] = {}) -> None:
        """The user's `dictionary` goes before the one that was built in training."""
        super().__init__(model, beam, unknowns=model.card.architecture.units == "words")
        # A model that reads through the pretrained encoder knows most names. Only its near misses are mended.
        self.trusted = model.card.architecture.pretrained and self.target_lang == "en"
        own = {normalised(word, self.source_lang).casefold(): rendering for word, rendering in dictionary.items()}
        self.dictionary = phrases.dictionary(model.phrases, self.source_lang) | own

    def translate(self, texts: Sequence[str], glossary: Mapping[str, str]) -> list[Draft]:
        drafts = super().translate(texts, glossary)
        doubted = [
            _apart([*own, *self._unknown(text, draft)], slots.find(text, self.target_lang, glossary))
            for text, draft, own in zip(texts, drafts, self._names(texts, drafts), strict=True)
        ]
        sought = [word.text for own in doubted for word in own]
        forms = names.render(sought, self.source_lang, self.target_lang, self.dictionary)
        for row, own in enumerate(doubted):
            for word in own:
                drafts[row] = self._placed(drafts[row], word, forms.get(word.text))
        return list(map(_without_marks, drafts))

    def _names(self, texts: Sequence[str], drafts: Sequence[Draft]) -> list[list[Word]]:
        """Countries, and other names unless the model knows them. Where the source's language has no recogniser,
        they are the words that the draft's names looked at."""
        found: list[list[Word]] = [[] for _ in texts]
        if transliteration.available(self.source_lang, self.target_lang):
            if self.source_lang in entities.RECOGNISED:
                found = entities.find(texts, self.source_lang)
            else:
                written = entities.find([draft.text for draft in drafts], self.target_lang)
                found = [list(_origins(*each)) for each in zip(texts, drafts, written, strict=True)]
        return [
            [place for _, place in places.find(text, self.source_lang) if self._whole(place, text)]
            + [name for name in own if not self._knows(name.text)]
            for text, own in zip(texts, found, strict=True)
        ]

    def _whole(self, part: Word, text: str) -> bool:
        """Whether it is made of whole words, or all but an ending: 美国 in 美国人 is no country."""
        around = [
            word for word in words.words(text, self.source_lang) if part.start < word.end and word.start < part.end
        ]
        whole = text[around[0].start : around[-1].end]
        return part.text in (whole, names.stem(whole, self.source_lang))

    def _unknown(self, text: str, draft: Draft) -> Iterator[Word]:
        """Source words that the model has no unit for, or wrote none for; and rare ones that the dictionary has."""
        marks = [Word(UNKNOWN_MARK, at, at + 1) for at, letter in enumerate(draft.text) if letter == UNKNOWN_MARK]
        yield from _origins(text, draft, marks)
        for word in words.words(text, self.source_lang):
            units = self._units(word.text)
            if UNKNOWN in units or (len(units) >= SHREDDED and word.text.casefold() in self.dictionary):
                yield word

    def _knows(self, name: str) -> bool:
        parts = (self._units(word.text) for word in words.words(name, self.source_lang))
        return name.casefold() not in self.dictionary and all(len(ids) == 1 and ids != [UNKNOWN] for ids in parts)

    def _units(self, word: str) -> list[int]:
        return self.model.tokenise([word])[0][0]

    def _placed(self, draft: Draft, origin: Word, form: str | None) -> Draft:
        """`form` takes the place of the first words that looked at `origin`, or follows those that looked before it."""
        looked = [link for link in draft.alignment if link[0] < origin.end and origin.start < link[1]]
        marked = [link for link in looked if draft.text[link[2]] == UNKNOWN_MARK]
        if not draft.alignment or not (marked or (form and form.casefold() not in draft.text.casefold())):
            return draft
        form = form or origin.text
        if self.trusted and not marked:
            given = origin.text.casefold() in self.dictionary
            if not (looked := [link for link in looked if _is_slip(draft.text[link[2] : link[3]], form, given)]):
                return draft
        if looked := marked or looked:
            run = looked[: len(form.split())]
            start, end = run[0][2:]
            for _, _, first, last in run[1:]:
                end = last if first <= end + 1 else end
            return _edited(draft, (origin.start, origin.end, start, end), form)
        before = max((link for link in draft.alignment if link[1] <= origin.start), default=None)
        at = before[3] if before else 0
        return _edited(draft, (origin.start, origin.end, at, at), f" {form}" if at else f"{form} ")


def _is_slip(written: str, form: str, given: bool) -> bool:
    """Whether it is no English word, and the form is either `given` by the dictionary or a word much like it."""
    return not _is_english(written) and (given or (_is_english(form) and fuzz.ratio(written, form) > NEAR))


def _is_english(text: str) -> bool:
    return all(word.lower() in english.dictionary() for word in regex.findall(r"\p{L}{3,}", text))


def _origins(text: str, draft: Draft, written: Sequence[Word]) -> Iterator[Word]:
    for start, end, first, _ in draft.alignment:
        if any(word.start <= first < word.end for word in written):
            yield Word(text[start:end], start, end)


def _apart(found: Sequence[Word], carried: Sequence[slots.Slot]) -> list[Word]:
    """Without those that overlap an earlier one, or a term or number that is already in place."""
    kept = [Word("", slot.start, slot.end) for slot in carried]
    for word in found:
        if all(word.end <= other.start or other.end <= word.start for other in kept):
            kept.append(word)
    return kept[len(carried) :]


def _without_marks(draft: Draft) -> Draft:
    """Those that are left looked at no word, or at one that is already rendered."""
    while mark := regex.search(f" {UNKNOWN_MARK}|{UNKNOWN_MARK} ?", draft.text):
        draft = _edited(draft, (0, 0, *mark.span()), "")
    return draft


def _edited(draft: Draft, link: Link, written: str) -> Draft:
    *origin, start, end = link
    shift = len(written) - (end - start)
    alignment = [
        *(each for each in draft.alignment if each[3] <= start),
        *([(origin[0], origin[1], start + written.startswith(" "), start + len(written.rstrip()))] if written else []),
        *((a, b, c + shift, d + shift) for a, b, c, d in draft.alignment if c >= end),
    ]
    return replace(draft, text=draft.text[:start] + written + draft.text[end:], alignment=alignment)
