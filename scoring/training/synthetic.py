"""Model-labelled examples: correct translations, and the same ones spoilt in known places.

Machine translations seldom reverse a meaning or break grammar the way that a learner does, so marked ones alone
would teach the error finder too little of either.
"""

import gzip
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import regex

from language.cleaning import clean
from language.words import size, words
from scoring.tariff import worth
from scoring.training.corpus import WORST, Error, Example
from scoring.training.edits import Edit, Editor

RATER = "synthetic"
SHARES = {
    "opposite": 26, "negation": 10, "name": 7, "word": 10, "grammar": 16, "spelling": 3, "omission": 5, "addition": 3,
    "learner": 12, "glossed": 6, "shuffled": 5, "unrelated": 2,
}  # fmt: skip
SHARE_LOST = {"glossed": 0.65, "shuffled": 0.95, "unrelated": 1.0}
MAJOR, MINOR = 6.0, 1.5
SPOILT = {"en": 8000, "zh": 5500}


def examples(folder: Path, marked: Sequence[Example]) -> list[Example]:
    """`marked` are the Chinese-English examples; what is made from one stays in its document, and so in its fold."""
    rng = random.Random(0)
    made = []
    for lang, correct in ("en", _english(folder, marked, rng)), ("zh", _chinese(folder, marked, rng)):
        editor, glosses = Editor(lang, (example.target for example in correct), rng), _glosses(folder, lang)
        spoilt: list[Example] = []
        for kind, share in SHARES.items():
            attempts = (
                _spoilt(example, kind, editor, glosses, correct) for example in rng.sample(correct, len(correct))
            )
            spoilt += [
                found for _, found in zip(range(SPOILT[lang] * share // 100), filter(None, attempts), strict=False)
            ]
        made += correct + spoilt
    return made


def pairs(path: Path) -> list[tuple[str, str]]:
    """Chinese and English, from a file whose header names its columns."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        header, *lines = (line.rstrip("\n").split("\t") for line in file)
    return [(line[header.index("zho")], line[header.index("eng")]) for line in lines]


def _correct(document: str, lang: str, source: str, target: str, reference: str | None = None) -> Example:
    source_lang = "zh" if lang == "en" else "en"
    return Example(
        RATER, document, source, "correct", source_lang, lang, source, clean(target).text, reference, 0, (), (RATER,)
    )


def _english(folder: Path, marked: Sequence[Example], rng: random.Random) -> list[Example]:
    """Each is worded unlike its reference, or any difference from a reference would be learnt as an error."""
    flawless = {
        e.target: _correct(e.document, "en", e.source, e.target, e.reference)
        for e in marked
        if e.penalty < 0.3 and 6 <= size(e.target) <= 32 and e.target != e.reference and e.corpus != "biomedical"
    }
    renderings = defaultdict(list)
    for chinese, english in pairs(folder / "parallel/zh-en/tatoeba.train.tsv.gz"):
        renderings[chinese].append(english)
    short = [_correct(zh, "en", zh, *rng.sample(en, 2)) for zh, en in renderings.items() if len(en) > 1 and len(zh) > 8]
    return [*flawless.values(), *short[-1200:]]


def _chinese(folder: Path, marked: Sequence[Example], rng: random.Random) -> list[Example]:
    """Chinese originals serve as free, idiomatic renderings of their professional translations."""
    originals = {
        e.source: _correct(e.document, "zh", e.target, e.source) for e in marked if e.professional and e.penalty < 3
    }
    correct = [example for example in originals.values() if 6 <= size(example.source) <= 28]
    for name, count in ("ntrex", 700), ("tatoeba", 1200), ("3am", 200):
        fitting = [pair for pair in pairs(folder / f"parallel/zh-en/{name}.train.tsv.gz") if 8 <= size(pair[1]) <= 24]
        correct += [_correct(en, "zh", en, zh) for zh, en in rng.sample(fitting, min(count, len(fitting)))]
    return correct


def _glosses(folder: Path, lang: str) -> dict[str, list[str]]:
    """Dictionary senses in `lang`, for word-by-word translations."""
    glosses = defaultdict(list)
    for chinese, senses in pairs(folder / "words/cedict.zh-en.tsv.gz"):
        for sense in regex.split(r"[/;]", regex.sub(r"\(.*?\)", "", senses))[:3]:
            if regex.fullmatch(r"[A-Za-z]+( [a-z]+)?", sense := sense.strip().removeprefix("to ")):
                glosses[chinese if lang == "en" else sense.lower()].append(sense if lang == "en" else chinese)
    return glosses


def _spoilt(
    example: Example, kind: str, editor: Editor, glosses: dict[str, list[str]], others: Sequence[Example]
) -> Example | None:
    rng, lang = editor.rng, example.target_lang
    if kind in SHARE_LOST:
        if kind == "glossed":
            parts = list(_glossed(example, glosses, editor))
        elif kind == "shuffled":
            parts = [word.text for word in words(example.target, lang)]
            rng.shuffle(parts)
        else:
            parts = [rng.choice(others).target[:-1]]
        text = " ".join(parts) + "." if lang == "en" else "".join(parts) + "。"
        penalty = SHARE_LOST[kind] * worth(size(example.source))
        errors = (Error(0, len(text), "grammar", False, RATER),) if kind == "shuffled" else ()
        return replace(example, writer=kind, target=text, penalty=penalty, errors=errors, raters=(RATER,) * len(errors))
    kinds = (
        rng.choices(["grammar", "word", "spelling"], [12, 1, 1], k=rng.randint(3, 8)) if kind == "learner" else [kind]
    )
    edits: list[Edit] = []
    for each in kinds:
        free = [
            new
            for new in editor.kinds[each](example.target)
            if all(new.end < e.start or e.end < new.start for e in edits)
        ]
        edits += rng.sample(free, min(len(free), 1))
    return replace(_edited(example, edits), writer=kind) if edits else None


def _glossed(example: Example, glosses: dict[str, list[str]], editor: Editor) -> Iterator[str]:
    for word in words(example.source, example.source_lang):
        forms = (regex.sub(ending, "", word.text.lower()) for ending in ("$", "s$", "d$", "(ed|ing|es)$"))
        senses = next((glosses[form] for form in forms if form in glosses), [word.text] if word.text.isdigit() else [])
        if senses:
            yield editor.rng.choice([sense for sense in senses if sense in editor.known] or senses)


def _edited(example: Example, edits: list[Edit]) -> Example:
    text, errors, shift = example.target, [], 0
    for edit in sorted(edits):
        start = edit.start + shift
        text = text[:start] + edit.replacement + text[edit.end + shift :]
        shift += len(edit.replacement) - (edit.end - edit.start)
        if edit.replacement:
            errors.append(Error(start, start + len(edit.replacement), edit.category, edit.major, RATER))
    penalty = min(sum(MAJOR if edit.major else MINOR for edit in edits), WORST)
    return replace(example, target=text, errors=tuple(errors), penalty=penalty)
