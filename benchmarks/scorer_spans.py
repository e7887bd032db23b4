"""The findings' spans against raters', and one rater's against another's, on documents that no weights have seen.

    python -m benchmarks.scorer_spans DATA

Characters of the translation count, whatever the category. Raters are compared on the sentences where at least two
located all their errors, and the scorer is compared with each of the same raters.
"""

import sys
from collections import defaultdict
from itertools import permutations
from pathlib import Path

import numpy as np

from grading import analysing
from scoring.records import Passage
from scoring.training import corpus
from scoring.training.corpus import VALIDATION_FOLD, Example


def marked_by(example: Example, rater: str) -> set[int]:
    spans = (error for error in example.errors if error.rater == rater and error.category != "omission")
    return {at for error in spans for at in range(error.start, error.end)}


def report(name: str, by_document: dict[str, list[tuple[set[int], set[int]]]]) -> None:
    counts = np.array(
        [np.sum([(len(a & b), len(a), len(b)) for a, b in pairs], axis=0) for pairs in by_document.values()]
    )
    both, found, wanted = counts.sum(0)
    drawn = counts[np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))].sum(1)
    low, high = np.percentile(2 * drawn[:, 0] / (drawn[:, 1] + drawn[:, 2]), [2.5, 97.5])
    print(
        f"{name}: F1 {2 * both / (found + wanted):.3f} ({low:.3f} to {high:.3f}), "
        f"precision {both / found:.3f}, recall {both / wanted:.3f}"
    )


def main(data: Path) -> None:
    segments = defaultdict(list)
    for example in corpus.mqm(data, "wmt20-news"):
        if example.fold == VALIDATION_FOLD and len(example.raters) > 1:
            segments[example.source, example.reference or ""].append(example)
    analyser, ours, theirs, any_rater = analysing.load(), defaultdict(list), defaultdict(list), []
    for (source, reference), examples in segments.items():
        passage = Passage(source_lang="zh", target_lang="en", source=source, references=(reference,))
        for example, analysis in zip(examples, analyser.analyse(passage, [e.target for e in examples]), strict=True):
            spans = [set(range(f.start, f.end)) for f in analysis.findings if f.side == "target"]
            raters = [marked_by(example, rater) for rater in example.raters]
            ours[example.document] += [(set().union(*spans), rater) for rater in raters]
            theirs[example.document] += permutations(raters, 2)
            any_rater += [any(span & rater for rater in raters) for span in spans]
    print(f"{sum(map(len, segments.values()))} sentences of {len(ours)} documents")
    report("Zhupi against a rater", ours)
    report("One rater against another", theirs)
    print(f"{np.mean(any_rater):.0%} of {len(any_rater)} findings touch an error that some rater marked")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
