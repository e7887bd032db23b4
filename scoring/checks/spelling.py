"""English spelling. British and American spellings are both right."""

from collections.abc import Iterator
from functools import cache, lru_cache

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from language.english import dictionary
from scoring.checks import romanisation
from scoring.checks.suspects import Case, Suspect
from scoring.classic import trigram_model

VARIANTS = [
    (r"(?<=\w{2})or", "our"), ("our", "or"), (r"(?<=[tb])er(?=s?$|ed$|piece)", "re"), (r"(?<=[tb])ered$", "red"),
    (r"(?<=[iy])z", "s"), (r"(?<=[iy])s(?=e|ing|at|abl)", "z"), (r"(?<=[aeio])l(?=ed|ing|[eo]r|ous)", "ll"),
    (r"ll(?=s?$|ment|ful)", "l"), ("ense", "ence"), (r"og(?=s?$)", "ogue"),
    (r"e(?=m|d|n|sth|ol|cal|a\b|tus|str|soph)", "ae"), (r"e(?=a\b|str|soph)", "oe"),
]  # fmt: skip
AMERICAN_OR = regex.compile(
    r"(?:col|fav|hon|lab|neighb|behavi|flav|hum|harb|rum|vap|vig|od|arm|endeav|savi?|splend|tum|parl"
    r"|cand|clam|ferv|rig|val|demean)ou?r"
)
PREFIX = regex.compile(
    r"^(?:un|re|non|pre|post|co|sub|super|over|under|anti|inter|multi|micro|macro|nano|bio|eco|cyber|semi|mis|hyper|neuro|immuno|de)"
)
SUFFIX = regex.compile(r"(?:(?<![sxyh])s|ness|less|like|wide|(?<![lc])ly|(?<=e)rs?|ers?|ism|ists?|able)$")


def check(case: Case) -> Iterator[Suspect]:
    """An unknown word is misspelt only if a known one is close to it: it may be a rare word, or a foreign one."""
    if case.target.lang != "en":
        return
    given = set(
        regex.findall(r"[a-z]+", " ".join([case.context, case.source.text, *(r.text for r in case.references)]).lower())
    )
    for match in regex.finditer(r"(?<![\w'./@#-])(?:^[A-Z]|[a-z])[a-z]{2,}(?![\w/@]|'[a-rt-z]|\.\w)", case.target.text):
        word = match[0].lower()
        if word in given or is_known(word) or not (better := _correction(word)):
            continue
        if romanisation.is_pinyin(word) and romanisation.spells(word, case.source.text):
            continue
        common = dictionary()[better] < 20_000 and OSA.distance(word, better) == 1
        if better in given or (word == match[0] and (common or case.doubt(*match.span()) > 0.4)):
            yield Suspect(*match.span(), "spelling", "misspelling", details={"better": better})


def is_known(word: str) -> bool:
    model = trigram_model("en")

    def listed(form: str) -> bool:
        return form in dictionary() or bool(model and model.index.get(form, 99_999) < 20_000)

    if listed(word):
        return True
    forms = {word} | {
        regex.sub(pattern, other, word)
        for pattern, other in VARIANTS
        if "our" not in (other, pattern) or AMERICAN_OR.search(word)
    }
    stems = {affix.sub("", form) for form in forms for affix in (PREFIX, SUFFIX)}
    # A word one letter from a common one is a slip, though it could be parsed as a rare derivative: "realy", "peoples".
    slip = (better := _correction(word)) and dictionary()[better] < 10_000 and OSA.distance(word, better) == 1
    return any(map(listed, forms)) or (not slip and any(len(stem) > 3 and listed(stem) for stem in stems))


@lru_cache(maxsize=10_000)
def _correction(word: str) -> str | None:
    """The closest word, and of those the commonest."""
    found = process.extractOne(word, _words(), scorer=OSA.distance, score_cutoff=1 if len(word) < 7 else 2)
    return found[0] if found else None


@cache
def _words() -> list[str]:
    return list(dictionary())
