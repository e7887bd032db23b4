"""Five architectures on the same pairs, in the same batches, and a plot of their BLEU by sentence length.

    python benchmarks/translator_comparison.py tatoeba.train.tsv.gz FOLDER docs/images/translator-comparison.svg

FOLDER keeps the models, so a second run only scores them. The pairs that are scored are held out of the one file.
"""

import random
import sys
from pathlib import Path

import matplotlib.pyplot as plt
from translator_corpus import Pair, read

from language import traditional
from translator import drafting, evaluation, training
from translator.config import PRESETS

NAMES = {
    "rnn": "RNN",
    "lstm": "LSTM",
    "attention-gru": "GRU with attention",
    "attention-lstm": "LSTM with attention",
    "transformer": "Transformer",
}
PASSES, UNITS, HELD_OUT, BEAM = 2, 5000, 2000, 3
BOUNDS = (4, 6, 8, 11)

Report = dict[str, dict[str, float]]


def measure(preset: str, train: list[Pair], held_out: list[Pair], folder: Path) -> Report:
    architecture, regimen = PRESETS[preset]
    architecture = architecture.model_copy(update={"vocabulary": UNITS})
    regimen = regimen.model_copy(update={"epochs": PASSES, "validations": 2})
    status = training.train(training.Job(train, "zh", "en", folder, architecture, regimen))
    engine = drafting.load("zh", "en", str(folder), BEAM)
    sources, references = zip(*held_out, strict=True)
    found = evaluation.report([d.text for d in engine.draft(sources)], references, "en", ("BLEU", "chrF"), BOUNDS)
    size = (folder / "weights.safetensors").stat().st_size / 1e6
    scores = f"{status.curve[-1][2]:.2f} | {found['all']['BLEU']:.1f} | {found['all']['chrF']:.1f}"
    print(f"| {NAMES[preset]} | {size:.1f} | {status.tokens:,} | {scores} |", flush=True)
    return found


def plot(reports: dict[str, Report], path: Path) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "axes.spines.top": False, "axes.spines.right": False})
    figure, axes = plt.subplots(figsize=(6.4, 3.8), layout="constrained")
    for (name, report), marker in zip(reports.items(), "xv^os", strict=True):
        bands = {f"{band}\n({row['sentences']})": row["BLEU"] for band, row in report.items() if band != "all"}
        axes.plot(list(bands), list(bands.values()), marker=marker, label=name)
    axes.set(xlabel="Words in the reference (sentences)", ylabel="BLEU", ylim=(0, None))
    axes.legend(frameon=False, reverse=True)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main(corpus: Path, folder: Path, picture: Path) -> None:
    pairs = [(traditional.unified(source, "zh"), target) for source, target in read(corpus)]
    held_out = random.Random(0).sample(pairs, HELD_OUT)
    unseen = {side for pair in held_out for side in pair}
    train = [pair for pair in pairs if unseen.isdisjoint(pair)]
    print(f"{len(train):,} pairs.\n\n| Model | MB | Tokens | Loss | BLEU | chrF |\n|---|---|---|---|---|---|")
    plot({name: measure(preset, train, held_out, folder / preset) for preset, name in NAMES.items()}, picture)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
