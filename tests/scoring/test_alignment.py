import random

import numpy as np
import pytest

from language.cleaning import clean
from language.vectors import unit
from language.words import tokens
from scoring.alignment import Bead, align
from scoring.pieces import Piece, join


def sentence(seed, size=8):
    """Made-up vectors: sentences with different seeds are unrelated."""
    vectors = unit(np.random.default_rng(seed).normal(size=(size, 256)).astype(np.float32))
    cleaned = clean(" ".join(["word"] * size))
    return Piece(cleaned, "en", tokens(cleaned.text, "en"), vectors, unit(vectors.sum(0)) * size, size)


SOURCES = [sentence(seed) for seed in range(6)]
BLOCKS = [[source] for source in SOURCES]


def test_joined_split_and_moved_sentences_find_their_sources():
    first, second, third, *rest = SOURCES
    assert align(BLOCKS[:3], [join([first, second]), third]) == [Bead([0, 1], [0]), Bead([2], [1])]
    assert align([[join([first, second])], [third]], [first, second, third]) == [Bead([0], [0, 1]), Bead([1], [2])]
    assert [bead.targets for bead in align(BLOCKS, [*rest, first, second, third])] == [[3], [4], [5], [0], [1], [2]]


@pytest.mark.parametrize("seed", range(40))
def test_exactly_the_skipped_sentences_are_omissions(seed):
    rng = random.Random(seed)
    kept = sorted(rng.sample(range(6), rng.randint(1, 6)))
    if rng.random() < 0.3:
        rng.shuffle(kept)
    beads = align(BLOCKS, [SOURCES[index] for index in kept])
    assert {bead.sources[0] for bead in beads if not bead.targets} == set(range(6)) - set(kept)
    assert all([kept[place] for place in bead.targets] in ([], bead.sources) for bead in beads)


@pytest.mark.parametrize("seed", range(60))
def test_every_sentence_is_in_exactly_one_bead(seed):
    rng = random.Random(seed)
    pool = [*SOURCES, sentence(10), sentence(11, size=1), sentence(12, size=30)]
    targets = [join(rng.choices(pool, k=rng.randint(1, 3))) for _ in range(rng.randint(0, 8))]
    beads = align(BLOCKS, targets)
    assert [index for bead in beads for index in bead.sources] == list(range(6))
    assert sorted(index for bead in beads for index in bead.targets) == list(range(len(targets)))
    for members in (side for bead in beads for side in (bead.sources, bead.targets) if side):
        assert members == list(range(members[0], members[-1] + 1))
