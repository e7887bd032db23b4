"""The marked sentences that the scorer learns from, in one shape."""

import gzip
import json
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import regex

from language.words import size
from scoring.records import Category
from scoring.tariff import worth

WORST = 25.0
"""The MQM penalty of a sentence that is no translation at all. A minor error costs 1, a major one 5."""
FOLDS = 7
VALIDATION_FOLD = 0
MQM_SETS = ("wmt20-news", "wmt21-news", "wmt21-ted", "biomedical")
CATEGORIES: dict[str, Category] = {
    "omission": "omission", "addition": "addition", "untranslated": "untranslated", "name": "name",
    "grammar": "grammar", "spelling": "spelling", "punctuation": "punctuation", "terminology": "terminology",
    "style": "style", "register": "style", "locale": "style", "inconsistency": "style",
}  # fmt: skip


class Error(NamedTuple):
    """A span of the target."""

    start: int
    end: int
    category: Category
    major: bool
    rater: str = ""


@dataclass(frozen=True)
class Example:
    corpus: str
    document: str
    segment: str
    writer: str
    source_lang: str
    target_lang: str
    source: str
    target: str
    reference: str | None
    penalty: float
    """On the MQM scale, with each rater's severity evened out."""
    errors: tuple[Error, ...] = ()
    raters: tuple[str, ...] = ()
    """Those whose errors are all located in `errors`."""
    professional: bool = False

    @property
    def fold(self) -> int:
        return zlib.crc32(self.document.encode()) % FOLDS


def rows(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def mqm(folder: Path, name: str) -> Iterator[Example]:
    """Machine and professional Chinese-English translations, with error spans."""
    records = rows(folder / "marked" / f"{name}.zh-en.jsonl.gz")
    given = defaultdict(list)
    for row in records:
        for rater, penalty in row["penalty_by_rater"].items():
            given[rater].append(min(penalty, WORST))
    # One rater gives three times another's penalties for the same work.
    overall = fmean(penalty for penalties in given.values() for penalty in penalties)
    evening = {rater: overall / fmean(penalties) for rater, penalties in given.items()}
    for row in _renumbered(records) if name == "biomedical" else records:
        names = sorted(set(row["references"]) - {"ref"})  # In the TED set "ref" is the worst-rated entry.
        # The trigram model has read TED's "ref", and the biomedical references are edits of one another.
        if not names or not row["target"].strip() or row["system"] in ("ref", "reference", "reference_r1"):
            continue
        errors = [error for error in row["errors"] if error["severity"] != "Neutral"]
        unlocated = {e["rater"] for e in errors if e.get("start") is None and "Omission" not in e["category"]}
        yield Example(
            name, row["doc"], str(row["seg_id"]), row["system"], "zh", "en", row["source"], row["target"],
            reference=row["references"][random.Random(row["doc"]).choice(names)],
            penalty=min(fmean(min(p, WORST) * evening[rater] for rater, p in row["penalty_by_rater"].items()), WORST),
            errors=tuple(
                Error(e["start"], e["end"], _category(e["category"]), e["severity"] != "Minor", e["rater"])
                for e in errors
                if e.get("start") is not None and e["side"] == "target"
            ),
            raters=tuple(sorted(set(row["penalty_by_rater"]) - unlocated)),
            professional=row["is_human"],
        )  # fmt: skip


def chinese_students(folder: Path) -> Iterator[Example]:
    """Marked out of 100, where flawless work gets about 90."""
    for row in rows(folder / "marked" / "students.en-zh.jsonl.gz"):
        source, target = untokenised(row["source"]), regex.sub(r"(?<![a-zA-Z]) | (?![a-zA-Z])", "", row["target"])
        yield Example(
            "students.en-zh", f"text-{row['text_id']}", str(row["seg_id"]), str(row["script_id"]), "en", "zh",
            source, target, None, max(92 - row["total"], 0) / 100 * worth(size(source)),
        )  # fmt: skip


def russian_students(folder: Path) -> Iterator[Example]:
    """Scored by errors: 100 is flawless, and the tail runs far below 0."""
    for row in rows(folder / "marked" / "students.en-ru.jsonl.gz"):
        if row["source"] and row["target"]:
            yield Example(
                "students.en-ru", row["text_id"], row["source"], row["script_id"], "en", "ru",
                row["source"], row["target"], None, min(max(100 - row["tq"], 0) ** 0.5, WORST),
            )  # fmt: skip


def untokenised(english: str) -> str:
    english = regex.sub(r" (?=[.,;:!?%)]|'\w|n't)|(?<=\() ", "", english)
    return regex.sub(r"(?<=^|[.!?] )[a-z]|\bi\b", lambda match: match[0].upper(), english)


def _renumbered(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Some systems number a document's sentences in another order, or have one twice."""
    numbers = Counter((row["doc"], row["source"], row["seg_id"]) for row in records)
    usual = {(document, source): number for (document, source, number), _ in reversed(numbers.most_common())}
    renumbered = (row | {"seg_id": usual[row["doc"], row["source"]]} for row in records)
    return list({(row["doc"], row["seg_id"], row["system"]): row for row in renumbered}.values())


def _category(label: str) -> Category:
    return next((category for word, category in CATEGORIES.items() if word in label.lower()), "mistranslation")
