"""Keywords: how far two texts share theirs, and which of a source's are worth a glossary entry."""

from collections import Counter

import rjieba

from language.words import content_words, is_content, words

CHINESE_NOUNS_AND_IDIOMS = ("n", "vn", "i", "l", "j")


def similarity(first: str, second: str, lang: str) -> float:
    """2·Same(A, B) / (Num(A) + Num(B)), over content words."""
    ours, theirs = Counter(content_words(first, lang)), Counter(content_words(second, lang))
    return 2 * (ours & theirs).total() / ((ours.total() + theirs.total()) or 1)


def suggest(source: str, lang: str, limit: int = 20) -> list[str]:
    """Long and repeated words first: they carry the passage."""
    if lang == "zh":
        found = [word for word, tag in rjieba.tag(source) if tag.startswith(CHINESE_NOUNS_AND_IDIOMS)]
    else:
        found = [word.text for word in words(source, lang)]
    counts = Counter(word for word in found if len(word) > 1 and is_content(word, lang) and not word[0].isdigit())
    return sorted(counts, key=lambda word: -len(word) * counts[word] ** 0.5)[:limit]
