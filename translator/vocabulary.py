"""Text to numbered units and back: subwords, words or characters."""

import io
import json
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import regex
import sentencepiece

from language import words
from translator.config import Units

PAD, UNKNOWN, START, END = range(4)
SLOT_MARKS = [chr(0xE000 + index) for index in range(16)]
"""Private-use characters that stand in a target sentence for what is carried over from the source."""
FIRST_SLOT = END + 1
RESERVED = ["<pad>", "<unk>", "<s>", "</s>", *SLOT_MARKS]
SPACE = "▁"
UNKNOWN_MARK = "ʔ"
"""Stands in a draft for a word that the model has no unit for. It is a letter, so it is aligned like a word."""
SUBWORD_SAMPLE = 200_000

Span = tuple[int, int]
Tokens = tuple[list[int], list[Span]]


class Vocabulary(ABC):
    pieces: list[str]
    """Each unit's spelling. One that follows a space starts with SPACE."""

    @abstractmethod
    def tokenise(self, texts: Sequence[str]) -> list[Tokens]:
        """Each text's unit ids and their character spans."""

    @abstractmethod
    def save(self, stem: Path) -> None: ...

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        return [ids for ids, _ in self.tokenise(texts)]

    def __len__(self) -> int:
        return len(self.pieces)


class Subwords(Vocabulary):
    """Byte-pair encoding (Sennrich et al. 2016), by SentencePiece."""

    def __init__(self, model: bytes) -> None:
        self.model = model
        self.processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        self.pieces = self.processor.id_to_piece(list(range(len(self.processor))))

    @classmethod
    def learn(cls, texts: Sequence[str], size: int) -> "Subwords":
        sample = texts[:: len(texts) // SUBWORD_SAMPLE + 1]
        # Every character needs a unit, which in Chinese can be more than were asked for.
        characters = len(set().union(*sample))
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(sample), model_writer=model, model_type="bpe",
            vocab_size=max(size, characters + len(RESERVED) + 1), hard_vocab_limit=False, character_coverage=0.99995,
            normalization_rule_name="identity", split_digits=True, user_defined_symbols=SLOT_MARKS,
            pad_id=PAD, unk_id=UNKNOWN, bos_id=START, eos_id=END, num_threads=1, minloglevel=2,
        )  # fmt: skip
        return cls(model.getvalue())

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        return self.processor.encode(list(texts), num_threads=1)

    def tokenise(self, texts: Sequence[str]) -> list[Tokens]:
        found = (self.processor.encode(text, out_type="offset_mapping") for text in texts)
        return [(text["ids"], text["offsets"]) for text in found]

    def save(self, stem: Path) -> None:
        stem.with_suffix(".spm").write_bytes(self.model)


class Listed(Vocabulary):
    """The commonest words or characters."""

    def __init__(self, pieces: list[str], units: Units, lang: str) -> None:
        self.pieces, self.units, self.lang = pieces, units, lang
        self.ids = {piece: index for index, piece in enumerate(pieces)}

    @classmethod
    def learn(cls, texts: Sequence[str], size: int, units: Units, lang: str) -> "Listed":
        counts = Counter(piece for text in texts for piece, _ in _split(text, units, lang) if piece not in RESERVED)
        return cls(RESERVED + [piece for piece, _ in counts.most_common(size - len(RESERVED))], units, lang)

    def tokenise(self, texts: Sequence[str]) -> list[Tokens]:
        split = (list(_split(text, self.units, self.lang)) for text in texts)
        return [([self.ids.get(piece, UNKNOWN) for piece, _ in text], [span for _, span in text]) for text in split]

    def save(self, stem: Path) -> None:
        stem.with_suffix(".json").write_text(json.dumps(self.pieces, ensure_ascii=False), encoding="utf-8")


def learn(texts: Sequence[str], size: int, units: Units, lang: str) -> Vocabulary:
    return Subwords.learn(texts, size) if units == "subwords" else Listed.learn(texts, size, units, lang)


def load(stem: Path, units: Units, lang: str) -> Vocabulary:
    if units == "subwords":
        return Subwords(stem.with_suffix(".spm").read_bytes())
    return Listed(json.loads(stem.with_suffix(".json").read_text(encoding="utf-8")), units, lang)


def _split(text: str, units: Units, lang: str) -> Iterable[tuple[str, Span]]:
    if units == "words":
        spans = [(token.start, token.end) for token in words.tokens(text, lang)]
    else:
        spans = [character.span() for character in regex.finditer(r"\S", text)]
    for start, end in spans:
        piece, spaced = text[start:end], start == 0 or text[start - 1].isspace()
        if spaced and piece in SLOT_MARKS:
            yield from [(SPACE, (start, start)), (piece, (start, end))]
        else:
            yield SPACE * spaced + piece, (start, end)
