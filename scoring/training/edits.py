"""Errors of the kinds that students make, put into a correct sentence on purpose."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import regex
import rjieba

from language.words import tokens, words
from scoring import contrasts
from scoring.records import Category


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str
    category: Category
    major: bool


# Each rule is a pattern and the replacements that it may get.
NEGATIONS = {
    "en": [
        (r"\b(is|are|was|were|will|would|should|must|could|may|(?:has|have|had)(?= \w+ed\b| been))\b(?! not|n't)",
         [r"\1 not"]),
        (r"\bcan\b(?!'| not)", ["cannot", "can't"]),
        (r"\b(is|are|was|were|will|would|should|must|could|may|has|have|had)(?: not|n't)\b", [r"\1"]),
        (r"\b(?:do not|don't|never) (\w+)", [r"\1"]),
        (r"\b(I|[Ww]e|[Tt]hey|[Yy]ou|people) (think|know|want|need|believe|like|see|use|hope|have)\b",
         [r"\1 do not \2", r"\1 never \2"]),
        (r"\b([Hh]e|[Ss]he|[Ii]t|[Tt]hey|[Ww]e|I) (\w{3,}ed)\b", [r"\1 never \2"]),
        (r"\bno (?!longer)(\w+)", [r"some \1"]),
    ],
    "zh": [
        (r"(?<![不没未别但可于总还只社机])(是|会|能|可以|应该|需要|喜欢|知道|想|相信|认为|愿意|同意|希望)", [r"不\1"]),
        (r"(?<![没所只具拥])有(?=\p{Han}{2})", ["没有"]),
        (r"已经|曾经", ["没有", "尚未", "从未"]),
        (r"将(?![来军])", ["不会", "将不"]),
        (r"不(是|会|能|可|应|需|喜|知|想|相|认|愿|同意|在|要)", [r"\1"]),
        (r"没有", ["有"]),
        (r"无法", ["能够"]),
    ],
}  # fmt: skip
GRAMMAR = {
    "en": [
        (r"\b(?:the|a|an) (\w+)", [r"\1"]),
        (r"\ba\b", ["an"]),
        (r"\ban\b", ["a"]),
        (r"\b(?:is|was)\b", ["are", "be", "were"]),
        (r"\b(?:are|were|am)\b", ["is", "be"]),
        (r"\b(?:is|are|was|were|be|been) (\w+)", [r"\1"]),
        (r"\bhas\b", ["have"]),
        (r"(?<=\b(?:I|[Ww]e|[Tt]hey|[Yy]ou|people) )(have|do|think|know|want|need|see|like|make|get)\b", [r"\1s"]),
        (r"(?<=\b(?:[Hh]e|[Ss]he|[Ii]t|that|which|who|also|[Tt]his) )([a-z]{2,}[^suia\W])s\b", [r"\1"]),
        (r"\b([a-z]{2,}[^suia\W])s\b", [r"\1"]),
        (r"\b([a-z]{2,}(?:[^ei\W]{2}|ow|ay|en|er))(?:ed|ing)\b", [r"\1"]),
        (r"\b([a-z]{2,}(?:at|iz|id|v|c|us|ur))(?:ed|ing)\b", [r"\1e"]),
        (r"\b(?:said|says)\b", ["say", "saying"]),
        (r"\b(will|can|to|should|must) ([a-z]{2,}[^eysh\W])\b", [r"\1 \2s", r"\1 \2ing", r"\1 \2ed"]),
        (r"\b(can|should|must|will) (\w+)", [r"\1 to \2"]),
        (r"\b(?:to|of|in|on|for|at|with) (\w+)", [r"\1"]),
        (r"\b(?:in|on|at)\b", ["of", "to", "with"]),
        (r"\b(?:to|for|of|with|from)\b", ["at", "on", "in"]),
        (r"\b([a-z]{4,})ly\b", [r"\1"]),
        (r"\b(\w+)'s\b", [r"\1"]),
        (r"\b(information|advice|knowledge|equipment|research|people|children|progress)\b", [r"\1s"]),
        (r"\b([a-z]+) ([a-z]{3,})\b", [r"\2 \1"]),
    ],
    "zh": [
        (r"的(\p{Han})", [r"地\1", r"得\1"]),
        (r"(?<=\p{Han}{2})(\p{Han})(?=[，。])", [r"\1被", r"\1是", r"\1在", r"\1的的"]),
        (r"(在\p{Han}{2,6}[中上里下])(\p{Han}{2,8})(?=[，。])", [r"\2\1"]),
        (r"(\p{Han}{2})的(\p{Han}{2})", [r"\2的\1"]),
        (r"(?<=[一两三这那])[位本张只条件次]", ["头", "座", "块"]),
        (r"(不)([是会能])", [r"\2\1"]),
        (r"已经|正在", ["有被", "是在着"]),
    ],
}
NAME = regex.compile(r"(?<=[a-z,] )[A-Z][a-z]{1,}(?: [A-Z][a-z]+){0,2}\b")
CLAUSE = regex.compile(r"[,，][^,，.。;；\d]{5,60}(?=[,，.。])")


class Editor:
    """Lists the edits of each kind that a sentence allows. Stray words, names and clauses come from `sentences`."""

    def __init__(self, lang: str, sentences: Iterable[str], rng: random.Random) -> None:
        self.lang, self.rng = lang, rng
        self.pools: dict[str, list[str]] = defaultdict(list)
        for sentence in sentences:
            self.pools["clause"] += CLAUSE.findall(sentence)
            for start, end, kind in self._replaceable(sentence):
                self.pools[kind].append(sentence[start:end])
        self.known = {word.text for pool in self.pools.values() for text in pool for word in words(text, lang)}
        self.kinds: dict[str, Callable[[str], Iterator[Edit]]] = {
            "opposite": self.opposite,
            "negation": lambda text: self._ruled(text, NEGATIONS[lang], "negation", True),
            "grammar": lambda text: self._ruled(text, GRAMMAR[lang], "grammar", False),
            "name": lambda text: self.stray(text, names=True),
            "word": lambda text: self.stray(text, names=False),
            "spelling": self.spelling,
            "omission": self.omission,
            "addition": self.addition,
        }

    def opposite(self, text: str) -> Iterator[Edit]:
        table = contrasts.table(self.lang)
        for word in words(text, self.lang):
            if word.text in table and (others := sorted(table[word.text][1] & self.known)):
                yield Edit(word.start, word.end, self.rng.choice(others), "mistranslation", True)

    def stray(self, text: str, names: bool) -> Iterator[Edit]:
        for start, end, kind in self._replaceable(text):
            other = self.rng.choice(self.pools[kind] or [text])
            if kind.startswith("name") == names and other not in text:
                yield Edit(start, end, other, "name" if names else "mistranslation", True)

    def spelling(self, text: str) -> Iterator[Edit]:
        for word in words(text, self.lang):
            if self.lang == "zh" and len(word.text) == 2:
                wrong = word.text[0] + self.rng.choice(self.pools["clause"])[2]
            elif len(word.text) > 5 and word.text.islower():
                at = self.rng.randrange(2, len(word.text) - 1)
                wrong = word.text[:at] + self.rng.choice(["", "a", "e", "i", word.text[at] * 2]) + word.text[at + 1 :]
            else:
                continue
            if wrong not in self.known:
                yield Edit(word.start, word.end, wrong, "spelling", False)

    def omission(self, text: str) -> Iterator[Edit]:
        for clause in CLAUSE.finditer(text):
            if len(words(clause[0], self.lang)) >= 4:
                yield Edit(*clause.span(), "", "omission", True)

    def addition(self, text: str) -> Iterator[Edit]:
        for _, mark in pairwise(tokens(text, self.lang)):
            if mark.text in ",，.。" and len(words(clause := self.rng.choice(self.pools["clause"]), self.lang)) >= 4:
                yield Edit(mark.start, mark.start, clause, "addition", True)

    def _ruled(self, text: str, rules: list[tuple[str, list[str]]], category: Category, major: bool) -> Iterator[Edit]:
        for pattern, replacements in rules:
            if matches := list(regex.finditer(pattern, text)):
                match = self.rng.choice(matches)
                yield Edit(*match.span(), match.expand(self.rng.choice(replacements)), category, major)

    def _replaceable(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Names and content words, each with a kind that a replacement must share to stay grammatical."""
        if self.lang == "en":
            for name in NAME.finditer(text):
                yield *name.span(), f"name{name[0].count(' ')}"
            for word in regex.finditer(
                r"(?<=\b(the|a|to|and|is|are|was|has|have|of|very) )[a-z]{3,}?(ed|ing|s|ly|al|ion|[a-z]{2})\b", text
            ):
                yield (
                    *word.span(),
                    f"{word[1]} {word[2] if word[2] in ('ed', 'ing', 'ly', 'al', 'ion') else word[0].endswith('s')}",
                )
            return
        at = 0
        for part, tag in rjieba.tag(text):
            if len(part) > 1 and tag in ("n", "v", "a", "vn", "ns", "nr", "nrt"):
                yield at, at + len(part), f"name {tag}" if tag in ("ns", "nr", "nrt") else tag
            at += len(part)
