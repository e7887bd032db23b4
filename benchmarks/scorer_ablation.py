"""What each family of features, the swarm and the network add.

    python -m benchmarks.scorer_ablation WORK

WORK is the folder that `train_scorer --work` filled. Classes are passages of the Chinese-English training sets. Half
of the documents train the network and the other half measure it, both ways round; the error finder's features come
from a head that never saw the corpus. The figure is the mean correlation within a class.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import Ridge

from scoring.training import classes, networks, scorer
from scoring.training.networks import Group, Marked

FAMILIES = {
    "classic: keywords, CBOW, trigram, chrF, length": (
        "keywords",
        "cbow",
        "trigram",
        "unseen",
        "chrf",
        "size",
        "reference_length",
    ),
    "+ token matching": ("reference_", "source_"),
    "+ entailment": ("entailment", "contradiction"),
    "+ error finder": ("finder_",),
    "+ agreement with the class": ("class_",),
}
Predict = Callable[[Sequence[dict[str, float]]], np.ndarray]


def only(groups: Sequence[Group], prefixes: tuple[str, ...]) -> list[Group]:
    def kept(item: Marked) -> Marked:
        rows = [{name: value for name, value in row.items() if name.startswith(prefixes)} for row in item.features]
        return replace(item, features=rows)

    return [list(map(kept, group)) for group in groups]


def baseline(estimator: Callable[[], Ridge], groups: Sequence[Group]) -> Predict:
    scaler, items = networks.untrained(groups), [item for group in groups for item in group]
    shares = [min(item.penalty / item.worths[0], 1) for item in items]
    model = estimator().fit(
        scaler.inputs([item.features[0] for item in items]), shares, [item.weight for item in items]
    )
    return lambda rows: model.predict(scaler.inputs(rows))


def correlation(scripts: classes.Class, predict: Predict) -> float:
    entries = [entry for script in scripts.values() for entry in script]
    costs = predict([link.features for _, link in entries]) * [link.worth for _, link in entries]
    ours, theirs = (np.reshape(each, (len(scripts), -1)).sum(1) for each in (costs, [e.penalty for e, _ in entries]))
    return float(np.corrcoef(ours, theirs)[0, 1]) if theirs.std() and ours.std() else 0


def whole(scripts: classes.Class) -> classes.Class:
    longest = max(map(len, scripts.values()))
    return {writer: script for writer, script in scripts.items() if len(script) == longest >= 3}


def main(work: Path) -> None:
    entries = classes.load(work / "entries.reference.jsonl")
    halves = [[entry for entry in entries if entry.example.fold % 2 == half] for half in (0, 1)]
    training = [scorer.groups(half, "reference") for half in halves]
    measured = [
        [
            classes.with_agreement(c)
            for c in map(whole, classes.cut([e for e in half if e.example.corpus != "synthetic"]))
            if len(c) > 4
        ]
        for half in reversed(halves)
    ]

    def report(name: str, train: Callable[[Sequence[Group]], Predict]) -> None:
        rs = [
            correlation(each, predict)
            for predict, held in zip(map(train, training), measured, strict=True)
            for each in held
        ]
        print(f"{name}: {np.mean(rs):.3f} ± {1.96 * stats.sem(rs):.3f} over {len(rs)} classes", flush=True)

    prefixes: tuple[str, ...] = ()
    for name, family in FAMILIES.items():
        prefixes += family
        report(
            name,
            lambda groups, kept=prefixes: networks.train_afresh(only(groups, kept), "reference"),
        )
    report(
        "random starting weights",
        lambda groups: networks.train_afresh(groups, "reference", by_swarm=False),
    )
    report("scikit-learn's ridge regression", lambda groups: baseline(Ridge, groups))
    report(
        "scikit-learn's gradient boosting",
        lambda groups: baseline(lambda: HistGradientBoostingRegressor(random_state=0), groups),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
