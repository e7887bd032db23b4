"""A disk cache of the pretrained models' states, which makes training resumable and a second run quick."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor

from language.transformer import Transformer


def remember(model: Transformer, path: Path) -> None:
    """Make `model.run` keep its results in the file at `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, timeout=600)
    database.executescript(
        "PRAGMA page_size=65536; PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;"
        "CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, value BLOB)"
    )
    compute = model.run

    def run(sequences: Sequence[Sequence[int]], layers: Sequence[int]) -> Iterator[tuple[int, Tensor]]:
        keys = [hashlib.md5(repr((list(ids), list(layers))).encode()).digest() for ids in sequences]
        missing = []
        for index, key in enumerate(keys):
            if row := database.execute("SELECT value FROM states WHERE key = ?", [key]).fetchone():
                yield (
                    index,
                    torch.frombuffer(bytearray(row[0]), dtype=torch.half).view(len(layers), -1, model.width).float(),
                )
            else:
                missing.append(index)
        for place, states in compute([sequences[index] for index in missing], layers):
            with database:
                database.execute(
                    "REPLACE INTO states VALUES (?, ?)", [keys[missing[place]], states.half().numpy().tobytes()]
                )
            yield missing[place], states

    model.run = run  # type: ignore[method-assign]
