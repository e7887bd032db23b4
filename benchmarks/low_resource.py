"""Each way of training with little data against the baseline, from Malayalam to English, at one budget.

    python -m benchmarks.low_resource DATA FOLDER [THOUSANDS_OF_TOKENS]

FOLDER keeps the models and their translations, so a second run goes on where the first stopped.
"""

import json
import random
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sacrebleu import BLEU, CHRF
from sacrebleu.significance import PairedTest

from benchmarks.translator_corpus import Pair, read
from grading.management.translating import phrase_based
from translator import drafting, training
from translator.config import Architecture, Regimen
from translator.engine import back_translated
from translator.model import Model

SETS = ("joshua-a", "joshua-b", "joshua-c", "mkb", "ntrex")
PAIRS, HELD_OUT, VALIDATION, LONGEST = 9000, 400, 200, 35
DESIGN = Architecture(size=192, vocabulary=4000, decoder_layers=1, dropout=0.2, beam=3)
METHODS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "Baseline": ({}, {}),
    "Baseline, another seed": ({}, {"seed": 1}),
    "Hybrid attention": ({"attention": "hybrid"}, {}),
    "Multi-hop self-attention": ({"hops": 4}, {}),
    "Malayalam in words": ({"source_units": "words", "vocabulary": 4000}, {}),
    # Its batches hold about as many sentences as the others'.
    "Malayalam in characters": ({"source_units": "characters"}, {"batch_size": 2400, "longest": 400}),
    "Phrase pairs": ({}, {"phrases": True}),
    "Guided alignment, symmetrised": ({}, {"guide": "symmetrised"}),
    "Guided alignment, reverse": ({}, {"guide": "reverse"}),
}


def corpus(data: Path) -> tuple[list[Pair], list[Pair], list[Pair]]:
    """Training, validation and held-out pairs, from outside the Bible. Each source comes once."""
    pairs = dict(pair for name in SETS for pair in read(data / f"parallel/ml-en/{name}.train.tsv.gz"))
    short = [pair for pair in pairs.items() if 3 <= len(pair[1].split()) <= LONGEST]
    random.Random(0).shuffle(short)
    kept = VALIDATION + HELD_OUT
    return short[kept : kept + PAIRS], short[:VALIDATION], short[VALIDATION:kept]


def english(data: Path) -> list[str]:
    lines = [line for _, line in read(data / "parallel/zh-en/ted.train.tsv.gz") if 8 <= len(line.split()) <= LONGEST]
    return random.Random(0).sample(lines, PAIRS)


def trained(job: training.Job, alignments: Path) -> Path:
    """The runs share their word alignments."""
    if not (done := job.folder / "done").exists():
        shutil.copytree(alignments, job.folder / training.CACHE, dirs_exist_ok=True)
        done.write_text(f"{training.train(job).seconds:.0f}")
        shutil.copytree(job.folder / training.CACHE, alignments, dirs_exist_ok=True)
    return job.folder


def remembered(path: Path, sources: Sequence[str], engine: Callable[[], drafting.Engine]) -> list[str]:
    if not path.exists():
        path.write_text(json.dumps([draft.text for draft in engine().draft(sources)]))
    return json.loads(path.read_text())


def compared(baseline: list[str], other: list[str], references: Sequence[str]) -> str:
    """chrF, the p-value of its difference from the baseline's by paired bootstrap (Koehn 2004), and BLEU."""
    systems, metrics = [("baseline", baseline), ("other", other)], {"chrF2": CHRF(), "BLEU": BLEU()}
    _, found = PairedTest(systems, metrics, [references], test_type="bs", n_samples=1000)()
    chrf, bleu = found["chrF2"][1], found["BLEU"][1]
    return f"{chrf.score:.1f} | {'' if other is baseline else f'{chrf.p_value:.3f}'} | {bleu.score:.1f}"


def main(data: Path, folder: Path, tokens: int) -> None:
    pairs, validation, held_out = corpus(data)
    sources, references = zip(*held_out, *read(data / "parallel/ml-en/flores.test.tsv.gz"), strict=True)
    regimen = Regimen(epochs=100, tokens=tokens, validations=3, learning_rate=0.005)
    base = training.Job(pairs, "ml", "en", folder, DESIGN, regimen, validation)
    (alignments := folder / "alignments").mkdir(parents=True, exist_ok=True)
    outputs: list[list[str]] = []

    def report(name: str, engine: Callable[[], drafting.Engine]) -> None:
        outputs.append(remembered(folder / f"{name}.json", sources, engine))
        parts = slice(HELD_OUT), slice(HELD_OUT, None)
        cells = (
            compared(own := outputs[0][part], outputs[-1][part] if outputs[1:] else own, references[part])
            for part in parts
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    def run(name: str, job: Callable[[], training.Job]) -> None:
        report(
            name,
            lambda: drafting.load(
                "ml", "en", str(trained(replace(job(), folder=folder / name), alignments)), mend=False
            ),
        )

    def with_synthetic() -> training.Job:
        turned = ([(target, source) for source, target in part] for part in (pairs, validation))
        reverse = training.Job(next(turned), "en", "ml", folder / "reverse", DESIGN, regimen, next(turned))
        return replace(base, synthetic=back_translated(english(data), Model.load(trained(reverse, alignments))))

    print("| | Held-out chrF | p | BLEU | FLORES chrF | p | BLEU |\n|---|---|---|---|---|---|---|")
    for name, (design, settings) in METHODS.items():
        job = replace(base, architecture=DESIGN.model_copy(update=design), regimen=regimen.model_copy(update=settings))
        run(name, lambda job=job: job)  # type: ignore[misc]
    run("Decoder from a language model", lambda: replace(base, monolingual=english(data)))
    run("Back-translation", with_synthetic)
    report("Phrase pairs, names and dictionary", lambda: drafting.load("ml", "en", str(folder / "Phrase pairs")))
    report("Phrase-based, no network", lambda: phrase_based(folder / "Phrase pairs", "ml", "en"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), 1000 * int(sys.argv[3]) if sys.argv[3:] else 1_000_000)
