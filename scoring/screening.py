"""What is decided about a script before the error finder reads it: which of its sentences are a translation at all."""

from collections.abc import Sequence

import regex
from rapidfuzz import fuzz

from language.cleaning import Cleaned
from language.languages import is_foreign
from language.sentences import is_finished, paragraphs
from language.words import is_word, size
from scoring.classic import trigram_model, units
from scoring.passages import Prepared
from scoring.pieces import Piece, cosine

COPIED = 88
"""Out of 100: how like the source a sentence must be to count as a paste of it."""
FAMILIAR = 0.8
HEADING, SIGNATURE = 16, 7
"""The most words in a title above a translation, and in a name or date below it."""
_LABELLED = regex.compile(r"[^.。,，]{1,20}[:：]")


def is_pasted(sentence: Cleaned, prepared: Prepared) -> bool:
    """Whether it is the source's own text. A line that a reference keeps as it is, such as a web address, is not."""
    if any(sentence.text in reference for reference in prepared.passage.references):
        return False
    if size(sentence.text) < 3:
        return any(
            sentence.text == source.text and regex.search(r"\p{Lo}|\p{Ll}{3} ", source.text)
            for source in prepared.sources
        )
    source = " ".join(source.text for source in prepared.sources)
    return sentence.text in source or (
        len(sentence.text) <= 1.2 * len(source) and fuzz.partial_ratio(sentence.text, source, score_cutoff=COPIED) > 0
    )


def is_other_language(text: str, lang: str) -> bool:
    """The identifier is slow to load, so it is asked only about text whose words are unfamiliar."""
    words = [unit for unit in units(text, lang) if is_word(unit)]
    model = trigram_model(lang)
    if len(words) < 4 or (model and sum(word in model.index for word in words) >= FAMILIAR * len(words)):
        return False
    return is_foreign(text, lang)


def without_headings(text: str, pieces: Sequence[Piece], prepared: Prepared) -> list[Piece]:
    """Leave out the short lines above and below a translation, unless they render something in the source."""
    kept = list(pieces)
    lines = [[piece for piece in pieces if start <= piece.span[0] < end] for start, end in paragraphs(text)]
    lines = [line for line in lines if line]
    for ordered, longest in (lines[:8], HEADING), (lines[:-4:-1], SIGNATURE):
        for line in ordered:
            labelled = _LABELLED.match(line[0].text) and sum(piece.size for piece in line) < SIGNATURE
            if sum(piece.size for piece in line) > longest or (is_finished(line[-1].text) and not labelled):
                break
            if len(kept) > len(line) and not any(_renders_best(piece, pieces, prepared) for piece in line):
                kept = [piece for piece in kept if piece not in line]
    return kept


def _renders_best(piece: Piece, pieces: Sequence[Piece], prepared: Prepared) -> bool:
    for block in prepared.blocks:
        closeness = [max(cosine(version, other) for version in block) for other in (piece, *pieces)]
        # The first sentence of an article often says its headline again.
        if closeness[0] > 0.4 and closeness[0] >= max(closeness) - (0 if is_finished(block[0].text) else 0.25):
            return True
    return False
