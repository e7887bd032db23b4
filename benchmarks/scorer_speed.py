"""Time the scorer beside the bert-score package, on the same class, in one run.

    python -m benchmarks.scorer_speed DATA

DATA holds marked/wmt21-news.zh-en.jsonl.gz. bert-score must be installed. Each script's sentences are real systems'
translations with a few edits, so that no two are the same and neither side gains by a cache.
"""

import json
import math
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from grading import analysing
from scoring import marking
from scoring.analyser import Analyser
from scoring.records import Analysis, Passage
from scoring.training import corpus
from scoring.training.edits import Editor

SENTENCES, SCRIPTS, RUNS = 10, 50, 3
Class = tuple[Passage, list[list[str]]]


def make_class(data: Path, document: int, scripts: int) -> Class:
    documents: dict[str, dict[str, list[corpus.Example]]] = defaultdict(lambda: defaultdict(list))
    for example in corpus.mqm(data, "wmt21-news"):
        if not example.professional:
            documents[example.document][example.segment].append(example)
    segments = [list(each.values())[:SENTENCES] for each in documents.values() if len(each) >= SENTENCES][document]
    rng = random.Random(document)
    editor, columns = Editor("en", (example.target for segment in segments for example in segment), rng), []
    for segment in segments:
        versions = dict.fromkeys(example.target for example in segment)
        for _ in range(10 * scripts):
            if len(versions) >= scripts:
                break
            text = rng.choice(list(versions)[:60])
            edits = [*editor.kinds["grammar"](text), *editor.kinds["word"](text), *editor.spelling(text)]
            for edit in rng.sample(edits, min(len(edits), 1)):
                versions[text[: edit.start] + edit.replacement + text[edit.end :]] = None
        # A sentence of a word or two has too few versions, and must recur.
        columns.append(rng.sample(list(versions) * math.ceil(scripts / len(versions)), scripts))
    source, reference = (
        "\n".join(getattr(segment[0], side) for segment in segments) for side in ("source", "reference")
    )
    passage = Passage(source_lang="zh", target_lang="en", source=source, references=(reference,))
    return passage, [list(script) for script in zip(*columns, strict=True)]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def mark(analyser: Analyser, passage: Passage, scripts: list[list[str]]) -> dict[str, Analysis]:
    analyses = dict(
        zip(map(str, range(len(scripts))), analyser.analyse(passage, ["\n".join(s) for s in scripts]), strict=True)
    )
    marking.mark_class(analyses, {}, 100)
    return analyses


def beside_the_peer(data: Path) -> None:
    from bert_score import BERTScorer

    analyser, peer = analysing.load(), BERTScorer(model_type="roberta-base")

    def peers(passage: Passage, scripts: list[list[str]]) -> None:
        peer.score([s for script in scripts for s in script], passage.references[0].split("\n") * len(scripts))

    def one_more(passage: Passage, analyses: dict[str, Analysis], script: list[str]) -> None:
        marking.mark_class(analyses | {"new": analyser.analyse(passage, ["\n".join(script)])[0]}, {}, 100)

    passage, scripts = make_class(data, RUNS, 20)
    mark(analyser, passage, scripts)
    peers(passage, scripts[:3])
    for run in range(RUNS):
        passage, scripts = make_class(data, run, SCRIPTS + 5)
        words = sum(len(sentence.split()) for script in scripts[:SCRIPTS] for sentence in script)
        ours, theirs = seconds(mark, analyser, passage, scripts[:SCRIPTS]), seconds(peers, passage, scripts[:SCRIPTS])
        analyses = mark(analyser, passage, scripts[:SCRIPTS])
        more = statistics.median(seconds(one_more, passage, analyses, script) for script in scripts[SCRIPTS:])
        print(
            f"{words} words: Zhupi {ours:.1f} s, bert-score {theirs:.1f} s, {theirs / ours:.2f} times; "
            f"one more script {more:.2f} s"
        )


def whole_command(data: Path, count: int, references: bool = True) -> None:
    passage, scripts = make_class(data, 0, max(count, 20))
    task = passage.model_dump(exclude=None if references else {"references"})
    task["scripts"] = [{"id": index, "text": "\n".join(script)} for index, script in enumerate(scripts[:count])]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "class.jsonl")
        path.write_text(json.dumps(task), encoding="utf-8")
        command = [sys.executable, "-m", "grading", "grade", "--batch", str(path)]
        taken = seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
    print(
        f"grade, {count} scripts, {'a' if references else 'no'} reference: {taken:.1f} s, at most {peak:.2f} GB so far"
    )


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for size, with_reference in (1, True), (SCRIPTS, True), (1000, True), (1, False), (SCRIPTS, False):
        whole_command(folder, size, with_reference)
    beside_the_peer(folder)
