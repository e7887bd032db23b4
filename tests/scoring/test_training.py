import random

import numpy as np
import pytest
import torch

from scoring import network
from scoring.finder import KINDS, Finder
from scoring.reading import CLUES, TARGET, Reading
from scoring.records import Link
from scoring.training import finders, networks, swarm
from scoring.training.corpus import Example
from scoring.training.edits import Editor
from scoring.training.networks import Marked
from scoring.training.readings import STEP, Row


def test_the_swarm_finds_a_lower_point_than_any_it_started_from(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def cost(positions):
        return ((positions - 0.5) ** 2).sum(1)

    particles = swarm.scatter(np.zeros(7), seed=0)
    at_first = cost(particles).min()
    assert cost(swarm.search(cost, particles, seed=0)[None])[0] < at_first / 20
    assert not list(tmp_path.iterdir())


def test_the_network_learns_a_curved_rule_and_is_saved_whole():
    rng = np.random.default_rng(0)
    rows = [{"a": a, "b": b, "noise": noise} for a, b, noise in rng.normal(size=(600, 3))]
    shares = np.array([0.1 + 0.2 * min(abs(row["a"]), 2) + 0.2 * (row["b"] > 0) for row in rows])
    groups = [[Marked([rows[i]], [25], 25 * shares[i]) for i in range(start, start + 5)] for start in range(0, 500, 5)]
    trained = networks.train(groups, networks.untrained(groups), "reference")
    stored = network.from_bytes(network.to_bytes({"source": trained}))["source"]
    assert np.abs(stored(rows[500:]) - shares[500:]).mean() < 0.04


def test_the_network_that_training_pulls_towards_passes_on_the_error_finders_cost():
    rows = [{"chrf": a, "finder_cost": b - 2} for a, b in np.random.default_rng(0).normal(size=(50, 2))]
    trusting = networks.trusting_the_finder(networks.untrained([[Marked([row], [25], 0) for row in rows]]))
    assert trusting(rows) == pytest.approx([1 / (1 + np.exp(-row["finder_cost"])) for row in rows])


def test_a_monotone_network_never_punishes_a_better_feature_whatever_its_data_says():
    rows = [{"chrf": a, "finder_cost": b} for a, b in np.random.default_rng(0).normal(size=(300, 2))]
    marked = [Marked([row], [25], 10 + 2 * row["chrf"] + 2 * row["finder_cost"]) for row in rows]
    groups = [marked[start : start + 5] for start in range(0, 300, 5)]
    trained = networks.train(groups, networks.untrained(groups), "source")
    assert (trained([row | {"chrf": row["chrf"] + 1} for row in rows]) <= trained(rows)).all()
    assert (trained([row | {"finder_cost": row["finder_cost"] + 1} for row in rows]) > trained(rows)).all()


def toy_row(seed):
    """A word is wrong, and costs 5, where its second state is high."""
    rng = np.random.default_rng(seed)
    states, wrong = rng.normal(size=(7, 5)), rng.random(7) < 0.2
    states[:, 1] = np.where(wrong, 2, -1)
    clues, labels = np.zeros((7, CLUES), np.float32), np.zeros((7, 2 + len(KINDS)), np.float32)
    clues[:, TARGET], labels[wrong, :3] = 1, 1
    example = Example("toy", "d", "0", "w", "zh", "en", str(seed // 3), "", None, 5.0 * wrong.sum(), raters=("r",))
    link = Link(segments=(), source=None, target=None, worth=35)
    return Row(
        example, link, torch.tensor(states / STEP).round().to(torch.int8), clues, np.zeros(3, np.float32), labels
    )


def test_the_error_finder_trains_saves_loads_and_finds(tmp_path):
    head = finders.train_head([toy_row(seed) for seed in range(900)], slice(1, 5), seed=0)
    Finder(torch.zeros(5), torch.ones(5), [head]).save(tmp_path / "finder")
    row = next(row for row in map(toy_row, range(1000, 1100)) if row.example.penalty == 10)
    judged = Finder.load(tmp_path / "finder").judge(Reading(row.states * STEP, row.clues, row.verdict))
    assert (judged.error > 0.5).tolist() == (row.labels[:, 0] > 0).tolist()
    assert judged.cost.sum() == pytest.approx(10, abs=2)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "The old library is open, and many young people from Paris have visited it."),
        ("zh", "这座图书馆已经开放，许多来自北京的年轻人都喜欢它。"),
    ],
)
def test_every_synthetic_edit_changes_the_sentence(lang, text):
    editor = Editor(lang, [text], random.Random(0))
    edits = [edit for kind in editor.kinds.values() for edit in kind(text)]
    assert {"negation", "grammar", "omission"} <= {edit.category for edit in edits}
    assert all(text[edit.start : edit.end] != edit.replacement for edit in edits)
