"""Source sentences as the frozen multilingual encoder sees them.

A corpus of a few million words cannot teach a language. The encoder that scoring loads already knows one, and its
states take nothing from the translator's weights.
"""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from language import encoder
from language.pretrained import MINILM

LAYER = 9
WIDTH = 384
CHUNK = 2048
STATE_RANGE = 6.0  # Of states scaled to a root mean square of 1.

Span = tuple[int, int]


def tokenise(texts: Sequence[str]) -> list[tuple[list[int], list[Span]]]:
    """Each text's token ids and their character spans, without the tokens that are only a space."""
    found = []
    for start in range(0, len(texts), CHUNK):
        chunk = list(texts[start : start + CHUNK])
        for encoding in encoder.load().tokenizer.encode_batch(chunk, add_special_tokens=False):
            ids, offsets = encoding.ids, encoding.offsets
            kept = _visible(ids)
            found.append(([ids[index] for index in kept], [offsets[index] for index in kept]))
    return found


def states(texts: Sequence[str]) -> np.ndarray:
    """The contextual states of all the texts' tokens, end to end: (tokens, WIDTH), int8."""
    rows = torch.cat([text.states[0, _visible(text.ids)] for text in encoder.load().states(texts, [LAYER])])
    scaled = torch.nn.functional.rms_norm(rows, (WIDTH,)) * (127 / STATE_RANGE)
    return scaled.round_().clamp_(-127, 127).to(torch.int8).numpy()


def cached_states(texts: Sequence[str], folder: Path, advance: Callable[[int], object]) -> np.ndarray:
    """`states`, computed once for a corpus and mapped from a file, so that a corpus need not fit in memory."""
    digest = hashlib.sha256("\n".join([MINILM.revision, str(LAYER), *texts]).encode()).hexdigest()
    path = folder / f"{digest[:16]}.int8"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        with partial.open("ab") as file:
            written, needed = file.tell(), 0
            for start in range(0, len(texts), CHUNK):
                chunk = texts[start : start + CHUNK]
                before, needed = needed, needed + WIDTH * sum(len(ids) for ids, _ in tokenise(chunk))
                if needed > written:  # An interrupted run goes on from its last whole chunk.
                    file.truncate(before)
                    file.write(states(chunk).tobytes())
                    file.flush()
                advance(len(chunk))
        partial.replace(path)
    return np.memmap(path, np.int8, "r").reshape(-1, WIDTH)


def embeddings(ids: Tensor) -> Tensor:
    """Rows of the encoder's own embedding table: (*ids.shape, WIDTH)."""
    return torch.nn.functional.embedding(ids, encoder.load().weights["embeddings.word_embeddings.weight"])


def _visible(ids: Sequence[int]) -> list[int]:
    space = encoder.load().tokenizer.token_to_id("▁")
    return [index for index, token in enumerate(ids) if token != space]
