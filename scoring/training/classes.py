"""Marked sentences arranged into classes, so that the network learns what agreement with classmates is worth."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import ConfigDict, TypeAdapter

from scoring import classmates
from scoring.records import Link
from scoring.training.corpus import Example

LONGEST = 8
"""A passage's sentences."""


class Entry(NamedTuple):
    example: Example
    link: Link


Class = dict[str, list[Entry]]
"""Each writer's sentences, in the passage's order."""


_ENTRY = TypeAdapter(Entry, config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))


def save(entries: Sequence[Entry], path: Path) -> None:
    partial = path.with_suffix(".partial")
    partial.write_bytes(b"\n".join(map(_ENTRY.dump_json, entries)))
    partial.replace(path)


def load(path: Path) -> list[Entry]:
    return [_ENTRY.validate_json(line) for line in path.read_bytes().split(b"\n")]


def cut(entries: Sequence[Entry]) -> Iterator[Class]:
    """Each document as passages. A student's text is one passage, as it was set."""
    documents: dict[tuple[str, str], dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        documents[entry.example.corpus, entry.example.document][entry.example.segment].append(entry)
    for (corpus, _), segments in sorted(documents.items()):
        order = sorted(segments, key=lambda segment: (int(segment), "") if segment.isdigit() else (0, segment))
        count = 1 if corpus.startswith("students") else -(-len(order) // LONGEST)
        for part in range(count):
            scripts: Class = defaultdict(list)
            for place, segment in enumerate(order[part * len(order) // count : (part + 1) * len(order) // count]):
                for example, link in segments[segment]:
                    scripts[example.writer].append(Entry(example, link.model_copy(update={"segments": (place,)})))
            yield dict(scripts)


def with_agreement(scripts: Class) -> Class:
    """The same, with agreement with the class among each link's features."""
    renderings = {
        writer: dict(enumerate(classmates.Rendering(link) for _, link in script)) for writer, script in scripts.items()
    }
    agreement = classmates.Agreement(classmates.profile(renderings))
    return {
        writer: [
            Entry(
                example,
                link.model_copy(update={"features": link.features | agreement.features(renderings[writer][place], 1)}),
            )
            for place, (example, link) in enumerate(script)
        ]
        for writer, script in scripts.items()
    }


def smaller(scripts: Class, rng: random.Random) -> list[Class]:
    """The class divided into small ones, or into scripts on their own."""
    writers, size = rng.sample(sorted(scripts), len(scripts)), rng.choice([1, 1, 4])
    return [
        {writer: scripts[writer] for writer in writers[start : start + size]} for start in range(0, len(writers), size)
    ]
