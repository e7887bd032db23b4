"""Starting values for a new model: word vectors, the pretrained encoder's space, and the units' frequencies."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from language import encoder
from translator import features
from translator.batches import Examples, Ragged
from translator.config import Regimen
from translator.encoders import Embedding, Projection
from translator.errors import TranslatorError
from translator.model import Model
from translator.vocabulary import END, FIRST_SLOT, RESERVED, SPACE, Vocabulary


@torch.no_grad()
def initialise(model: Model, examples: Examples, regimen: Regimen) -> None:
    if isinstance(model.encoder.embedding, Projection):
        _standardise(model.encoder.embedding, examples)
        _fill(model.decoder.embedding, _encoder_vectors(model.target))
    sides = [(model.decoder.embedding, model.target, examples.targets)]
    if isinstance(model.encoder.embedding, Embedding) and model.source:
        sides.append((model.encoder.embedding, model.source, examples.sources.ids))
    if regimen.vectors:
        found = [
            _cbow(sentences, embedding.embedding_dim, regimen.seed)
            if regimen.vectors == "cbow"
            else _glove(Path(regimen.vectors), units)
            for embedding, units, sentences in sides
        ]
        if not any(found):
            raise TranslatorError(f"{regimen.vectors} has a vector for no word of the corpus.")
        for (embedding, _, _), vectors in zip(sides, found, strict=True):
            _fill(embedding, vectors)
    # A slot's tag starts as its mark, so that attending to the one already predicts the other.
    model.encoder.tags.weight[1:] = model.decoder.embedding.weight[FIRST_SLOT : len(RESERVED)]
    counts = np.bincount(examples.targets.values, minlength=len(model.target)) + 1.0
    counts[END] = len(examples.lengths)
    model.decoder.bias.copy_(torch.from_numpy(np.log(counts) - np.log(counts).mean()))


def _fill(embedding: nn.Embedding, vectors: Mapping[int, Tensor]) -> None:
    """Centred, turned to the embedding's width if theirs differs, and of unit length."""
    if len(vectors) < 2:
        return
    rows = torch.stack(list(vectors.values()))
    rows = rows - rows.mean(0)
    if rows.shape[1] != embedding.embedding_dim:
        rows = rows @ nn.init.orthogonal_(torch.empty(rows.shape[1], embedding.embedding_dim))
    embedding.weight[list(vectors)] = nn.functional.normalize(rows, dim=1)


def _standardise(projection: Projection, examples: Examples) -> None:
    rows = np.flatnonzero(examples.lengths <= 64)
    source = examples.sources.batch(rows[:: len(rows) // 1000 + 1])
    tokens = source.tokens[:, :-1][~source.padding[:, 1:]]
    projection.mean, projection.deviation = tokens.mean(0), tokens.std(0).nan_to_num(1).clamp_min(1e-3)


def _encoder_vectors(units: Vocabulary) -> dict[int, Tensor]:
    """Each unit read alone. The encoder puts it near the source words that it translates."""
    texts = {index: piece.strip(SPACE) for index, piece in enumerate(units.pieces) if index >= len(RESERVED)}
    read = zip(texts, encoder.load().states(list(texts.values()), [features.LAYER]), strict=True)
    found = {index: text for index, text in read if text.ids}
    states = torch.stack([text.states[0].mean(0) for text in found.values()])
    table = torch.stack([features.embeddings(torch.tensor(text.ids)).mean(0) for text in found.values()])
    states, table = ((part - part.mean(0)) / part.std(0) for part in (states, table))
    return dict(zip(found, states + table, strict=True))


def _cbow(sentences: Ragged, size: int, seed: int) -> dict[int, Tensor]:
    from gensim.models import Word2Vec

    rows = [row.tolist() for row in np.split(sentences.values, sentences.starts[1:])]
    vectors = Word2Vec(rows, vector_size=size, sg=0, min_count=1, workers=1, seed=seed).wv
    return {unit: torch.tensor(vectors[vectors.key_to_index[unit]]) for unit in vectors.index_to_key}


def _glove(path: Path, units: Vocabulary) -> dict[int, Tensor]:
    """A word and its numbers on each line. Only the vocabulary's words are kept in memory."""
    words = [piece.strip(SPACE) for piece in units.pieces]
    wanted, found = {*words, *map(str.lower, words)}, {}
    try:
        with path.open(encoding="utf-8-sig") as file:
            for line in file:
                word, *numbers = line.split() or [""]
                # word2vec's header is two numbers, and a few of GloVe's own words hold spaces.
                if word in wanted and len(numbers) > 1 and numbers[0][-1].isdigit():
                    found[word] = torch.tensor([float(number) for number in numbers])
        if len({len(vector) for vector in found.values()}) > 1:
            raise ValueError("its vectors differ in length")
    except (OSError, ValueError) as error:
        raise TranslatorError(f"{path} could not be read as GloVe vectors: {error}") from error
    matches = ((index, found.get(word, found.get(word.lower()))) for index, word in enumerate(words))
    return {index: vector for index, vector in matches if vector is not None}
