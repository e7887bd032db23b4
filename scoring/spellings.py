"""Fair spellings of the source's names. A name with no standard form may be written in several ways."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from language.cleaning import clean
from language.words import Word
from scoring.checks import romanisation
from scoring.pieces import Piece
from scoring.reading import Pair
from scoring.records import Passage, Span

Spellings = Mapping[str, Sequence[str]]
Speller = Callable[[str, str, str], Spellings]
"""From a source text and the two languages to each name's spellings, in lower case."""

FAIR, RECOGNISABLE = 0.85, 0.65
"""The share of letters that a script's word must have in common with a spelling, and that a reference's must."""
SHORTEST = 3
LONGEST_ENDING = 6


def of(sources: Sequence[Piece], passage: Passage, speller: Speller) -> Spellings:
    """Not for names in the glossary, which has the say, nor for Chinese ones, whose only spelling is pinyin."""
    found = speller(" ".join(source.text for source in sources), passage.source_lang, passage.target_lang)
    terms = " ".join(clean(term.source).text for term in passage.glossary).casefold()
    return {
        name: [clean(spelling).text for spelling in own if len(spelling) >= SHORTEST]
        for name, own in found.items()
        if name.casefold() not in terms and not any(romanisation.spells(spelling, name) for spelling in own[:2])
    }


def excused(pair: Pair, spellings: Spellings) -> tuple[Span, ...]:
    """Where the target spells a name fairly. If a reference translates the word, its sound will not do."""
    kept = {name for own in pair.references for name, _ in _written(pair.source, own, spellings, RECOGNISABLE)}
    found = _written(pair.source, pair.target, spellings)
    return tuple((word.start, word.end) for name, word in found if name in kept or not pair.references)


def respelt(reference: Piece, source: Piece, target: Piece, spellings: Spellings) -> str:
    """The reference's text with the script's own fair spellings, so that no model sees a difference there."""
    ours, text, edge = dict(_written(source, target, spellings)), reference.text, len(reference.text)
    if not ours:
        return text
    theirs = list(_written(source, reference, spellings, RECOGNISABLE))
    for name, word in sorted(theirs, key=lambda found: -found[1].start):
        if name in ours and word.end <= edge and word.text not in target.text and ours[name].text not in reference.text:
            text, edge = text[: word.start] + ours[name].text + text[word.end :], word.start
    return text


def _written(source: Piece, target: Piece, spellings: Spellings, alike: float = FAIR) -> Iterator[tuple[str, Word]]:
    """Each name of `source` that `target` spells, and where, less any ending."""
    candidates = [word for token in target.tokens if not token.text[0].islower() for word in _stems(token, target.lang)]
    texts = [word.text.casefold() for word in candidates]
    for name in (name for name in spellings if name in source.text):
        matches = [
            match
            for spelling in spellings[name]
            for match in process.extract(spelling, texts, scorer=Levenshtein.normalized_similarity, score_cutoff=alike)
        ]
        best = max((score for _, score, _ in matches), default=0)
        yield from ((name, candidates[place]) for place in sorted({m[2] for m in matches if m[1] == best}))


def _stems(token: Word, lang: str) -> list[Word]:
    if lang == "en":
        return [Word(bare := token.text.removesuffix("'s"), token.start, token.start + len(bare))]
    lengths = range(max(len(token.text) - LONGEST_ENDING, SHORTEST), len(token.text) + 1)
    return [Word(token.text[:length], token.start, token.start + length) for length in lengths]
