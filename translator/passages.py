"""What every engine does around its model: long input is drafted in pieces, and the pieces are joined again."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import regex

from language import sentences as splitting
from language import words
from language.cleaning import Cleaned
from translator import slots
from translator.drafting import Draft, Link
from translator.normalising import normalised, with_origins
from translator.vocabulary import SLOT_MARKS, Span

LONGEST = 300
"""In characters, of which a Chinese one counts three: about 50 English words."""
FIRST_WIDE = "\u2e80"
BREAKS = [regex.compile(pattern) for pattern in (r"[;；:：](?!\d)", r"[,，](?!\d)", r"[、\s]", r"\X")]
UNSPACED_LANGUAGES = ("zh", "ja", "th")
NOT_IN_LATIN = ("ar", "as", "bg", "el", "fa", "gu", "he", "hi", "ko", "ml", "mr", "ru", "uk", "ur", *UNSPACED_LANGUAGES)


class PiecewiseEngine(ABC):
    def __init__(self, source_lang: str, target_lang: str) -> None:
        self.source_lang, self.target_lang = source_lang, target_lang
        # A line with no letter of the source's script, such as a list's number or a Latin name, stays as it is.
        self.letter = r"(?V1)[\p{L}--\p{Latin}]" if source_lang in NOT_IN_LATIN else r"\p{L}"

    def draft(self, sentences: Sequence[str], glossary: Mapping[str, str] = {}) -> list[Draft]:
        read = [with_origins(text, self.source_lang) for text in sentences]
        sentences = [sentence.text for sentence in read]
        glossary = {normalised(term, self.source_lang): rendering for term, rendering in glossary.items()}
        pieces = [list(self._pieces(text, glossary)) for text in sentences]
        texts = [text[start:end] for text, spans in zip(sentences, pieces, strict=True) for start, end in spans]
        worded = [text for text in dict.fromkeys(texts) if regex.search(self.letter, text)]
        found = dict(zip(worded, self.translate(worded, glossary), strict=True)) if worded else {}
        drafts = (found.get(text, Draft(text, 1.0)) for text in texts)
        return [
            self._join(list(islice(drafts, len(spans))), spans, own) for spans, own in zip(pieces, read, strict=True)
        ]

    @abstractmethod
    def translate(self, texts: Sequence[str], glossary: Mapping[str, str]) -> list[Draft]:
        """Each text is at most a sentence, and short enough for a model."""

    def by_word(self, source: str, text: str, links: Sequence[Link]) -> list[Link]:
        """Link each word of the draft to the source words that its first unit looked at."""
        source_words = words.words(source, self.source_lang)
        origins = {place: (start, end) for start, end, first, last in links for place in range(first, last)}
        alignment = []
        for word in words.words(text, self.target_lang):
            start, end = origins.get(word.start, (0, 0))
            if seen := [other for other in source_words if other.start < end and start < other.end]:
                alignment.append((seen[0].start, seen[-1].end, word.start, word.end))
        return alignment

    def _pieces(self, text: str, glossary: Mapping[str, str]) -> Iterator[Span]:
        carried = slots.find(text, self.target_lang, glossary)
        first = None
        for start, end in splitting.split(text, self.source_lang):
            first = start if first is None else first
            if not any(slot.start < end < slot.end for slot in carried):
                yield from _shorten(text, first, end, carried)
                first = None

    def _join(self, drafts: Sequence[Draft], spans: Sequence[Span], source: Cleaned) -> Draft:
        space = "" if self.target_lang in UNSPACED_LANGUAGES else " "
        alignment, at = [], 0
        for draft, (start, _) in zip(drafts, spans, strict=True):
            alignment += [(*source.original(a + start, b + start), c + at, d + at) for a, b, c, d in draft.alignment]
            at += len(draft.text) + len(space)
        alternatives = [
            space.join((draft.alternatives[rank:] or [draft.text])[0] for draft in drafts)
            for rank in range(max((len(draft.alternatives) for draft in drafts), default=0))
        ]
        confidence = min((draft.confidence for draft in drafts), default=1.0)
        return Draft(space.join(draft.text for draft in drafts), confidence, alternatives, alignment)


def _shorten(text: str, start: int, end: int, carried: Sequence[slots.Slot]) -> Iterator[Span]:
    """Halve a sentence at its strongest break near the middle, until each part fits a model and its slots."""
    inside = [slot for slot in carried if start <= slot.start < end]
    if sum(3 if letter >= FIRST_WIDE else 1 for letter in text[start:end]) > LONGEST or len(inside) > len(SLOT_MARKS):
        margin = (end - start) // 5
        covered = {place for slot in inside for place in range(slot.start + 1, slot.end)}
        for pattern in BREAKS:
            cuts = [found.end() for found in pattern.finditer(text, start, end)]
            if cuts := [cut for cut in cuts if start + margin < cut < end - margin and cut not in covered]:
                cut = min(cuts, key=lambda cut: abs(2 * cut - start - end))
                yield from _shorten(text, start, cut, inside)
                yield from _shorten(text, cut, end, inside)
                return
    if text[start:end].strip():
        yield start, end
