"""A translator's network with its vocabularies, and its folder on disk."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from translator import features, vocabulary
from translator.config import Card
from translator.decoders import Decoder, PerLayer
from translator.encoders import Encoder, Source
from translator.errors import TranslatorError
from translator.phrases import Phrase
from translator.vocabulary import Tokens, Vocabulary

SCALES = ".scales"
PHRASES = "phrases.json"


class Output(NamedTuple):
    states: Tensor
    attention: Tensor
    """(sentences, heads, target units, source tokens)."""
    redundancy: Tensor


class Model(nn.Module):
    def __init__(self, card: Card, source: Vocabulary | None, target: Vocabulary) -> None:
        """`source` is None where the pretrained encoder reads the source."""
        super().__init__()
        self.card, self.source, self.target = card, source, target
        self.phrases: list[Phrase] = []
        """Those of its corpus, if it was trained on them."""
        self.encoder = Encoder(card.architecture, len(source or ()))
        self.decoder = Decoder(card.architecture, len(target))

    @property
    def device(self) -> torch.device:
        return self.decoder.bias.device

    def tokenise(self, sources: Sequence[str]) -> list[Tokens]:
        return self.source.tokenise(sources) if self.source else features.tokenise(sources)

    def read(self, source: Source) -> PerLayer:
        return self.decoder.prepare(self.encoder(source)[0], source.padding)

    def forward(self, source: Source, previous: Tensor) -> Output:
        memory, redundancy = self.encoder(source)
        states, attention = self.decoder(previous, self.decoder.prepare(memory, source.padding))
        return Output(states, attention, redundancy)

    def save(self, folder: Path) -> None:
        """Matrices are stored as int8 with a scale for each row, a quarter of their size."""
        folder.mkdir(parents=True, exist_ok=True)
        stored = {}
        for name, tensor in self.state_dict().items():
            stored[name] = tensor = tensor.to("cpu", torch.float32, copy=True)
            if tensor.dim() == 2:
                stored[name + SCALES] = scales = tensor.abs().amax(1, keepdim=True).clamp_min(1e-12) / 127
                stored[name] = (tensor / scales).round().to(torch.int8)
        if self.source:
            self.source.save(folder / "source")
        self.target.save(folder / "target")
        if self.phrases:
            (folder / PHRASES).write_text(json.dumps(self.phrases, ensure_ascii=False), encoding="utf-8")
        (folder / "card.json").write_text(self.card.model_dump_json(indent=2) + "\n", encoding="utf-8")
        (folder / "weights.partial").write_bytes(save(stored))
        (folder / "weights.partial").replace(folder / "weights.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "Model":
        try:
            card = Card.model_validate_json((folder / "card.json").read_bytes())
            design = card.architecture
            units = design.source_units or design.units
            source = None if design.pretrained else vocabulary.load(folder / "source", units, card.source_lang)
            model = cls(card, source, vocabulary.load(folder / "target", design.units, card.target_lang))
            if (folder / PHRASES).exists():
                model.phrases = [Phrase(*row) for row in json.loads((folder / PHRASES).read_bytes())]
            stored = load_file(folder / "weights.safetensors")
            model.load_state_dict({name: stored[name] * stored.get(name + SCALES, 1) for name in model.state_dict()})
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise TranslatorError(f"{folder} does not hold a usable trained translator: {error}") from error
        return model.eval()
