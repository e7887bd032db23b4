"""Is a machine draft a better reference than none? On documents that neither the scorer nor the translator has seen.

    python -m benchmarks.scorer_drafts DATA

Classes are passages of the WMT21 news, TED and biomedical sets, with their machine translations as scripts. The figure
is the mean correlation within a class.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import stats

from grading import analysing
from scoring import marking
from scoring.analyser import Analyser
from scoring.records import Passage
from scoring.training import corpus
from scoring.training.corpus import Example
from translator import drafting

SETS = ("wmt21-news", "wmt21-ted", "biomedical")
SENTENCES = 5


def classes(data: Path) -> Iterator[list[list[Example]]]:
    """Each is a list of scripts. Professionals are left out, since their references differ from the others'."""
    documents: dict[str, dict[str, list[Example]]] = defaultdict(lambda: defaultdict(list))
    for example in (example for name in SETS for example in corpus.mqm(data, name)):
        if example.fold == corpus.VALIDATION_FOLD and not example.professional:
            documents[example.document][example.writer].append(example)
    for writers in documents.values():
        longest = max(map(len, writers.values()))
        scripts = [sorted(each, key=lambda e: int(e.segment)) for each in writers.values() if len(each) == longest]
        for start in range(0, longest - SENTENCES + 1, SENTENCES) if len(scripts) > 4 else []:
            yield [script[start : start + SENTENCES] for script in scripts]


def correlation(analyser: Analyser, scripts: list[list[Example]], reference: list[str]) -> float:
    source, references = "\n".join(e.source for e in scripts[0]), ("\n".join(reference),) if reference else ()
    passage = Passage(source_lang="zh", target_lang="en", source=source, references=references)
    analyses = analyser.analyse(passage, [" ".join(e.target for e in script) for script in scripts])
    marks = marking.mark_class({str(index): each for index, each in enumerate(analyses)}, {}, 100).marks
    return float(np.corrcoef([m.mark for m in marks.values()], [-sum(e.penalty for e in s) for s in scripts])[0, 1])


def main(data: Path) -> None:
    analyser, engine, found = analysing.load(), drafting.load("zh", "en"), defaultdict(list)
    for scripts in classes(data):
        references = {
            "a human reference": [e.reference or "" for e in scripts[0]],
            "a machine draft": [draft.text for draft in engine.draft([e.source for e in scripts[0]])],
            "no reference": [],
        }
        for name, reference in references.items():
            found[name].append(correlation(analyser, scripts, reference))
    found["draft less none"] = list(np.subtract(found["a machine draft"], found["no reference"]))
    for name, rs in found.items():
        print(f"{name}: {np.nanmean(rs):.3f} ± {1.96 * stats.sem(rs, nan_policy='omit'):.3f} over {len(rs)} classes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
