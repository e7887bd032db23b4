"""Phrase pairs from word alignments (Koehn et al. 2003), and the dictionary that they hold."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, NamedTuple

from language import words

if TYPE_CHECKING:
    from translator.alignment import Aligned, Links

LONGEST = 4
"""In words, on either side."""
LIKELY = 0.5


class Phrase(NamedTuple):
    source: str
    target: str
    probability: float
    """Of the target, given the source."""
    times: int


def extract(aligned: Iterable[tuple[tuple[str, str], "Aligned"]], langs: tuple[str, str]) -> list[Phrase]:
    """Those that are at least LIKELY, the commonest first."""
    counts = Counter(found for pair, both in aligned for found in _consistent(pair, both.links("symmetrised"), langs))
    totals: Counter[str] = Counter()
    for (source, _), times in counts.items():
        totals[source] += times
    phrases = (Phrase(*pair, times / totals[pair[0]], times) for pair, times in counts.most_common())
    return [phrase for phrase in phrases if phrase.probability >= LIKELY]


def dictionary(phrases: Iterable[Phrase], lang: str) -> dict[str, str]:
    """The likeliest rendering of each single word."""
    single = (phrase for phrase in phrases if len(words.tokens(phrase.source, lang)) == 1)
    return {phrase.source.casefold(): phrase.target for phrase in sorted(single, key=lambda phrase: phrase.times)}


def _consistent(pair: tuple[str, str], links: "Links", langs: tuple[str, str]) -> Iterator[tuple[str, str]]:
    """No link leaves a phrase pair, and both sides begin and end with linked words: the rest are mostly chance."""
    sources, targets = (words.tokens(text, lang) for text, lang in zip(pair, langs, strict=True))
    links = [(i, j) for i, j in links if words.is_word(sources[i].text) and words.is_word(targets[j].text)]
    for first, last in combinations_with_replacement(sorted({i for i, _ in links}), 2):
        if last - first < LONGEST:
            reached = [j for i, j in links if first <= i <= last]
            low, high = min(reached), max(reached)
            if high - low < LONGEST and sum(low <= j <= high for _, j in links) == len(reached):
                yield pair[0][sources[first].start : sources[last].end], pair[1][targets[low].start : targets[high].end]
