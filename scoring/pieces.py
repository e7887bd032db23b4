"""A stretch of text with its words' vectors: what alignment, the checks and the error finder all work on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import regex
from numpy.typing import NDArray

from language.cleaning import UNSPACED, Cleaned
from language.vectors import Floats, pooling, unit
from language.words import Word, is_content, size, stem, tokens
from scoring.records import Span

if TYPE_CHECKING:
    from language.encoder import Encoder

WORD_LAYER, SENTENCE_LAYER = 9, 12


@dataclass(frozen=True, eq=False)
class Piece:
    cleaned: Cleaned
    lang: str
    tokens: list[Word]
    vectors: Floats
    """(tokens, width), each of length 1."""
    meaning: Floats
    """(width,), as long as the text is, so that the meanings of neighbours add up."""
    size: float

    @property
    def text(self) -> str:
        return self.cleaned.text

    @property
    def span(self) -> Span:
        return self.cleaned.original(0, len(self.text))

    @cached_property
    def content(self) -> NDArray[np.bool_]:
        return np.array([is_content(token.text, self.lang) for token in self.tokens])

    @cached_property
    def stems(self) -> list[str]:
        return [stem(token.text) for token in self.tokens]


def embed(encoder: "Encoder", sentences: Sequence[Cleaned], lang: str) -> list[Piece]:
    """No sentence may be empty. One that recurs is encoded once."""
    if not sentences:
        return []
    texts = list(dict.fromkeys(sentence.text for sentence in sentences))
    found = {}
    for text, encoded in zip(texts, encoder.states(texts, [WORD_LAYER, SENTENCE_LAYER]), strict=True):
        for_words, for_sentence = encoded.states.numpy()
        words, length = tokens(text, lang), max(size(text), 0.5)
        found[text] = (
            words,
            unit(pooling(words, encoded.offsets) @ for_words),
            unit(for_sentence.sum(0)) * length,
            length,
        )
    return [Piece(sentence, lang, *found[sentence.text]) for sentence in sentences]


def join(pieces: Sequence[Piece]) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    text, words = "", list[Word]()
    origins: list[Span] = []
    for piece in pieces:
        if text and not regex.fullmatch(f"[{UNSPACED}]{{2}}", text[-1] + piece.text[0]):
            text += " "
            origins.append((origins[-1][1], origins[-1][1]))
        words += [Word(word.text, word.start + len(text), word.end + len(text)) for word in piece.tokens]
        text += piece.text
        origins += piece.cleaned.origins
    vectors, meaning = np.concatenate([p.vectors for p in pieces]), np.sum([p.meaning for p in pieces], axis=0)
    return Piece(Cleaned(text, origins), pieces[0].lang, words, vectors, meaning, sum(p.size for p in pieces))


def cosine(first: Piece, second: Piece) -> float:
    return float(unit(first.meaning) @ unit(second.meaning))


def stored_vector(piece: Piece) -> bytes:
    """Its meaning as int8. Few components of a unit vector this wide pass a third."""
    return np.round(unit(piece.meaning) * 400).clip(-127, 127).astype(np.int8).tobytes()
