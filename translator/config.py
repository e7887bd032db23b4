"""What to build and how to train it. Nothing here imports torch."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from translator.errors import TranslatorError

Cell = Literal["lstm", "gru", "rnn", "transformer"]
Units = Literal["subwords", "words", "characters"]
Direction = Literal["symmetrised", "reverse"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Architecture(Record):
    cell: Cell = "lstm"
    attention: Literal["multiplicative", "additive", "hybrid", "none"] = "multiplicative"
    size: PositiveInt = Field(default=256, description="width of embeddings and states")
    heads: PositiveInt = Field(default=4, description="attention heads")
    encoder_layers: PositiveInt = 1
    decoder_layers: PositiveInt = 2
    hops: NonNegativeInt = Field(default=0, description="hops of self-attention over the encoder's states")
    dropout: float = Field(default=0.2, ge=0, lt=1)
    units: Units = "subwords"
    source_units: Units | None = Field(default=None, description="if they differ from the target's")
    vocabulary: int = Field(default=8000, ge=64, description="most units of each language")
    pretrained: bool = Field(default=False, description="read the source through the frozen multilingual encoder")
    beam: PositiveInt = Field(default=5, description="beam width for drafts")

    @model_validator(mode="after")
    def _divisible(self) -> Self:
        if self.size % (2 * self.heads):
            raise ValueError("size must be a multiple of twice the number of heads")
        return self


class Regimen(Record):
    epochs: PositiveFloat = Field(default=20, description="passes over the corpus")
    minutes: PositiveFloat | None = Field(
        default=None, description="finish within this time, in fewer passes if need be"
    )
    tokens: PositiveInt | None = Field(default=None, description="finish after this many target units, likewise")
    batch_size: PositiveInt = 1024
    batch_unit: Literal["tokens", "sentences"] = "tokens"
    accumulation: PositiveInt = Field(default=1, description="batches to a step")
    optimiser: Literal["muon", "adam"] = "muon"
    learning_rate: PositiveFloat = 0.003
    label_smoothing: float = Field(default=0.1, ge=0, lt=1)
    negatives: NonNegativeInt = Field(
        default=1024, description="units drawn for the sampled softmax; 0 for the full one"
    )
    longest: PositiveInt = Field(default=100, description="pairs with more units on either side are not trained on")
    validations: PositiveInt = Field(default=20, description="validations and checkpoints in a full run")
    patience: PositiveInt = Field(default=5, description="stop after this many validations without progress")
    vectors: str | None = Field(
        default=None, description="start embeddings from 'cbow' or from a file of GloVe vectors"
    )
    phrases: bool = Field(default=False, description="also train on the corpus's phrase pairs, and keep them")
    guide: Direction | None = Field(default=None, description="guide one attention head by these word alignments")
    precision: Literal["auto", "float32"] = "auto"
    seed: NonNegativeInt = 0


class Card(Record):
    """Stored beside a model's weights."""

    format: Literal[1] = 1
    source_lang: str
    target_lang: str
    architecture: Architecture
    carries: bool = Field(description="whether the corpus taught the model to carry names and numbers over")

    def expect(self, source_lang: str, target_lang: str) -> None:
        if (self.source_lang, self.target_lang) != (source_lang, target_lang):
            raise TranslatorError(f"This model translates {self.source_lang} to {self.target_lang}.")


PRESETS: dict[str, tuple[Architecture, Regimen]] = {
    "attention-lstm": (Architecture(), Regimen()),
    "attention-gru": (Architecture(cell="gru"), Regimen()),
    "lstm": (Architecture(attention="none"), Regimen()),
    "rnn": (Architecture(cell="rnn", attention="none"), Regimen()),
    "transformer": (Architecture(cell="transformer", encoder_layers=2), Regimen()),
    "classic": (
        Architecture(size=512, heads=1, encoder_layers=2, dropout=0.5, units="words", vocabulary=30_000, beam=3),
        Regimen(batch_size=128, batch_unit="sentences", optimiser="adam", learning_rate=0.001),
    ),
    "fine-tune": (Architecture(), Regimen(epochs=5, learning_rate=0.0003)),
    "transliteration": (
        Architecture(size=192, encoder_layers=2, decoder_layers=1, dropout=0.1, units="characters", beam=4),
        Regimen(epochs=4, batch_size=2048, learning_rate=0.005, validations=4),
    ),
    "pretrained": (
        Architecture(size=384, heads=6, dropout=0.05, vocabulary=12_000, pretrained=True),
        Regimen(epochs=8, batch_size=2048, accumulation=2, learning_rate=0.002),
    ),
}
