"""The whole of training: from the marked sentences to the error finders and the network."""

import logging
import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from language import encoder, entailment
from scoring import features, marking, network, reading
from scoring.finder import Finder
from scoring.network import Network
from scoring.records import Route
from scoring.training import cache, classes, finders, networks, readings, selection
from scoring.training.classes import Entry
from scoring.training.corpus import VALIDATION_FOLD, Example
from scoring.training.networks import Group, Marked
from scoring.training.readings import Row
from scoring.training.synthetic import SHARE_LOST

log = logging.getLogger(__name__)
WEIGHTS = {"synthetic": 0.5, "students.en-zh": 6.0, "students.en-ru": 1.5}
"""Of a sentence in the network's loss. Students' work is what it will mark, and there is least of it."""
PROFESSIONAL = 0.22
"""Among machines a professional is the odd one out and the best. Taken at full weight, oddness would earn marks."""
WORTHLESS = 1.5
"""Of the few examples at the bottom of the scale."""
RATERS_SLOPE = 0.5
"""Raters pass over half of what the finder sees. Held to their slope, the network would use its other features to
blunt the finder's on real sentences, and so spoil the order."""
NEED_A_REFERENCE = ("keywords", "chrf", "cbow", "trigram_gap", "reference_")
NEED_A_LANGUAGE_MODEL = ("trigram", "unseen_pairs", "cbow")


def train(data: Path, output: Path, work: Path, without: Collection[str] = ()) -> None:
    """`work` keeps what is costly, so a second run trains only the network. `without` names documents to leave out."""
    output.mkdir(parents=True, exist_ok=True)
    trained = {}
    cache.remember(encoder.load(), work / "states.encoder.sqlite")
    for route, examples in selection.examples(data).items():
        finder_path, entries_path = work / f"finder.{route}.safetensors", work / f"entries.{route}.jsonl"
        if not entries_path.exists():
            for model, _ in reading.READERS[route]:
                cache.remember(entailment.load(model), work / f"states.{model.short_name}.sqlite")
            rows, finder = readings.read(examples, route)
            classes.save(list(_train_finder(rows, finder, route, finder_path)), entries_path)
            del rows
        (output / finder_path.name).write_bytes(finder_path.read_bytes())
        trained[route] = train_network(
            [e for e in classes.load(entries_path) if e.example.document not in without], route
        )
    (output / marking.NETWORK_FILE).write_bytes(network.to_bytes(trained))


def _train_finder(rows: Sequence[Row], finder: Finder, route: Route, path: Path) -> Iterator[Entry]:
    """Each row with the features that a head which never saw it gives."""
    heads = finders.train_heads(rows, reading.columns(route))
    Finder(finder.mean, finder.deviation, heads).save(path)
    for row in rows:
        found = features.of_judgement(finders.held_out_judgement(heads, row), row.link.worth)
        yield Entry(row.example, row.link.model_copy(update={"features": row.link.features | found}))


def train_network(entries: Sequence[Entry], route: Route) -> Network:
    found = groups(
        [
            entry
            for entry in entries
            if entry.example.fold != VALIDATION_FOLD or entry.example.corpus == "students.en-zh"
        ],
        route,
    )
    log.info("Training the network that marks against the %s", route)
    return networks.train_afresh(found, route)


def groups(entries: Sequence[Entry], route: Route) -> list[Group]:
    """The translations of each sentence, once in their whole class and once with few classmates or none."""
    rng, found = random.Random(0), []
    made = [entry for entry in entries if entry.example.corpus == "synthetic"]
    for scripts in classes.cut([entry for entry in entries if entry.example.corpus != "synthetic"]):
        for parts, weight in ([scripts], 0.7), (classes.smaller(scripts, rng), 0.3):
            agreed = [entry for part in parts for script in classes.with_agreement(part).values() for entry in script]
            found += _by_sentence(agreed, route, weight, rng)
    return found + _by_sentence(made, route, 1, rng)


def _by_sentence(entries: Sequence[Entry], route: Route, weight: float, rng: random.Random) -> list[Group]:
    """Some groups lose the features that a passage with no reference, or in another language, would lack."""
    alike = defaultdict(list)
    for entry in entries:
        alike[entry.example.segment].append(entry)
    found: list[Group] = []
    for members in alike.values():
        hidden = (NEED_A_REFERENCE if rng.random() < 0.6 else ()) + (
            NEED_A_LANGUAGE_MODEL if rng.random() < 0.1 else ()
        )
        found.append(
            [
                Marked(
                    [hide(link.features, hidden if route == "source" else ())],
                    [link.worth],
                    example.penalty,
                    weight * _weight(example),
                    1 if example.corpus == "synthetic" else RATERS_SLOPE,
                )
                for example, link in members
            ]
        )
    return found


def _weight(example: Example) -> float:
    if example.writer in SHARE_LOST:
        return WORTHLESS
    return PROFESSIONAL if example.professional else WEIGHTS.get(example.corpus, 1)


def hide(row: dict[str, float], prefixes: tuple[str, ...]) -> dict[str, float]:
    kept = {name: value for name, value in row.items() if not name.startswith(prefixes)}
    return kept | {"has_reference": float("chrf" in kept)}
