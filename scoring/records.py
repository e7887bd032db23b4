"""What goes into scoring and what comes out. Offsets count characters of the text as given."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_TEXT_CHARACTERS = 50_000

Span = tuple[int, int]
Side = Literal["source", "target"]
Severity = Literal["minor", "major"]
Category = Literal[
    "mistranslation",
    "omission",
    "addition",
    "untranslated",
    "number",
    "name",
    "negation",
    "terminology",
    "grammar",
    "spelling",
    "punctuation",
    "style",
]
Flag = Literal["empty", "source_copied", "wrong_language", "off_topic", "incomplete", "repeated"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, ser_json_bytes="base64", val_json_bytes="base64")


class Term(Record):
    """A glossary entry: a source phrase with its accepted and known-wrong renderings."""

    source: str = Field(min_length=1)
    accepted: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()
    weight: float = Field(1, ge=0)


class Passage(Record):
    """What a class was asked to translate, and all that its scripts are marked against."""

    source_lang: str
    target_lang: str
    source: str = Field(max_length=MAX_TEXT_CHARACTERS)
    references: tuple[str, ...] = ()
    glossary: tuple[Term, ...] = ()
    segments: tuple[Span, ...] = ()
    """The teacher's own split of the source. Empty means `language.sentences.split`."""


class Finding(Record):
    """One suspected error. No message quotes a reference or an accepted rendering, so a student may see any of them."""

    side: Side
    start: int
    end: int
    category: Category
    severity: Severity
    code: str
    """Names the message: see `scoring.messages.render`."""
    details: dict[str, str] = {}
    points: float = 0
    """This finding's share of the points lost, on the mark's scale. Set in a `ScriptMark`."""


class Link(Record):
    """Source segments and the stretch of a script that renders them.

    No `segments` means added text; no `target` means an omission.
    """

    segments: tuple[int, ...]
    source: Span | None
    target: Span | None
    references: tuple[str, ...] = ()
    """Each reference's rendering of the same segments, in the passage's order."""


class Analysis(Record):
    """The costly pass over one script. Store it with `model_dump_json`; it holds while `signature` does."""

    signature: str
    flags: tuple[Flag, ...] = ()
    links: tuple[Link, ...] = ()
    findings: tuple[Finding, ...] = ()


class Parts(Record):
    """Each out of 100, whatever the mark's scale."""

    meaning: float
    fluency: float
    completeness: float


class ScriptMark(Record):
    mark: float
    interval: tuple[float, float]
    """Where a human's mark should fall nine times in ten."""
    parts: Parts
    flags: tuple[Flag, ...]
    findings: tuple[Finding, ...]


class FrozenClass(Record):
    """All that `scoring.marking.mark_late` needs to know of a class. Store it at release."""


class ClassMarks(Record):
    signature: str
    marks: dict[str, ScriptMark]
    suggested: tuple[str, ...]
    """The scripts that the teacher should mark to calibrate the rest; with those already marked, ten."""
    least_certain: tuple[str, ...]
    """Scripts without a manual mark that most need a human look, the most doubtful first."""
    frozen: FrozenClass
