"""Agreement with people in other language pairs, and on learners' fluency. No weights have seen these sentences.

    python -m benchmarks.scorer_pairs DATA [en-ru] [en-as] [en-ml] [fluency]

Each sentence is marked as a script of its own, among the other translations of its source.
"""

import csv
import gzip
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from unittest import mock

import numpy as np
from scipy import stats

from grading import analysing
from scoring import classic, marking
from scoring.analyser import Analyser
from scoring.records import Passage, ScriptMark
from scoring.training import corpus

Rated = tuple[Passage, str, float]


def marks(analyser: Analyser, rated: Iterable[Rated]) -> list[list[tuple[ScriptMark, float]]]:
    classes = defaultdict(list)
    for passage, text, score in rated:
        classes[passage].append((text, score))
    found = []
    for passage, scripts in classes.items():
        analyses = analyser.analyse(passage, [text for text, _ in scripts])
        marked = marking.mark_class({str(index): analysis for index, analysis in enumerate(analyses)}, {}, 100).marks
        found.append([(marked[str(index)], score) for index, (_, score) in enumerate(scripts)])
    return found


def report(name: str, classes: Sequence[Sequence[tuple[float, float]]]) -> None:
    pooled = stats.pearsonr(*np.concatenate(classes).T)
    low, high = pooled.confidence_interval()
    within = [np.corrcoef(np.transpose(each))[0, 1] for each in classes if len(each) > 3 and np.std(each, axis=0).all()]
    among = f"; within a source {np.mean(within):.2f} ± {1.96 * stats.sem(within):.2f}" if len(within) > 5 else ""
    print(
        f"{name}: {sum(map(len, classes))} sentences, pooled r {pooled.statistic:.2f} ({low:.2f} to {high:.2f}){among}"
    )


def russian(data: Path) -> list[Rated]:
    held_out = (e for e in corpus.russian_students(data) if e.fold == corpus.VALIDATION_FOLD)
    return [(Passage(source_lang="en", target_lang="ru", source=e.source), e.target, -e.penalty) for e in held_out]


def indic(data: Path, lang: str) -> list[Rated]:
    return [
        (
            Passage(source_lang="en", target_lang=lang, source=row["src"], references=(row["ref"],)),
            row["translation"],
            float(row["mqm_norm_score"]),
        )
        for row in corpus.rows(data / "marked" / f"indicmt.en-{lang}.jsonl.gz")
        if row["mqm_norm_score"] and row["translation"]
    ]


def table(path: Path) -> list[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def learners(data: Path) -> list[Rated]:
    """GUG's test sentences translate nothing, so JFLEG's correction of each stands in for its source and reference."""
    corrected = {
        row["src"].replace(" ", ""): corpus.untokenised(row["ref0"]) for row in table(data / "learner/jfleg.tsv.gz")
    }
    return [
        (
            Passage(source_lang="en", target_lang="en", source=model, references=(model,)),
            row["Sentence"],
            float(row["Average"]),
        )
        for row in table(data / "learner/gug.tsv.gz")
        if row["Dataset"] == "test" and (model := corrected.get(row["Sentence"].replace(" ", "")))
    ]


def fluency(analyser: Analyser, data: Path) -> None:
    rated = learners(data)
    with mock.patch("scoring.screening.is_pasted", return_value=False):
        found = marks(analyser, rated)
    report("the part for fluency", [[(mark.parts.fluency, score) for mark, score in each] for each in found])
    report("the mark", [[(mark.mark, score) for mark, score in each] for each in found])
    report(
        "the trigram model alone",
        [[(classic.features(text, None, "en")["trigram"], score)] for _, text, score in rated],
    )


def main(data: Path, names: Sequence[str]) -> None:
    analyser = analysing.load()
    for name in names:
        if name == "fluency":
            fluency(analyser, data)
            continue
        found = marks(analyser, russian(data) if name == "en-ru" else indic(data, name.removeprefix("en-")))
        report(name, [[(mark.mark, score) for mark, score in each] for each in found])
        print(f"  flagged: {np.mean([bool(mark.flags) for each in found for mark, _ in each]):.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["en-ru", "en-as", "en-ml", "fluency"])
