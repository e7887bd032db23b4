"""What a check is given, and what it gives back."""

from dataclasses import dataclass, field

import numpy as np

from scoring.finder import KINDS, Judgement
from scoring.pieces import Piece
from scoring.reading import Pair
from scoring.records import Category, Severity, Side, Span, Term
from scoring.tariff import MAJOR, MINOR


@dataclass(frozen=True)
class Suspect:
    """A suspected error, with offsets in the cleaned text of one side of a pair."""

    start: int
    end: int
    category: Category
    code: str
    penalty: float = MINOR
    side: Side = "target"
    details: dict[str, str] = field(default_factory=dict)
    exact: bool = True
    grave: bool = False
    """Major, whatever its penalty."""

    @property
    def severity(self) -> Severity:
        return "major" if self.grave or self.penalty >= MAJOR else "minor"


@dataclass(frozen=True)
class Case:
    pair: Pair
    judgement: Judgement
    glossary: tuple[Term, ...] = ()
    context: str = ""
    """The whole source and every reference: a word or number found there may have moved in from a neighbour."""
    names: tuple[Span, ...] = ()
    """Where the target has a fair spelling of one of the source's names."""

    @property
    def source(self) -> Piece:
        return self.pair.source

    @property
    def target(self) -> Piece:
        return self.pair.target

    @property
    def references(self) -> tuple[Piece, ...]:
        return self.pair.references

    @property
    def entailment(self) -> float:
        return float(self.judgement.verdict[0])

    @property
    def contradiction(self) -> float:
        return float(self.judgement.verdict[2])

    def doubt(self, start: int, end: int, kind: Category | None = None) -> float:
        """The error finder's highest probability of an error, or of one of this kind, in a stretch of the target."""
        touched = [start < token.end and token.start < end for token in self.target.tokens]
        share = self.judgement.kind[:, KINDS.index(kind)] if kind else 1
        return float(np.max(self.judgement.error * share, where=touched, initial=0))
