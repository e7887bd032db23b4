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
Route = Literal["reference", "source"]
"""What a translation is read against: an English reference where there is one, or else the source."""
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
    link: int = 0
    """Its place in the analysis's links."""
    penalty: float = 0
    exact: bool = False
    """An exact check's penalty is added to the network's. The error finder's is a part of it."""


class Link(Record):
    """Source segments and the stretch of a script that renders them.

    No `segments` means added text; no `target` means an omission.
    """

    segments: tuple[int, ...]
    source: Span | None
    target: Span | None
    references: tuple[str, ...] = ()
    """Each reference's rendering of the same segments, in the passage's order; empty where it has none."""
    text: str = ""
    worth: float = 0
    """The most that it can cost, in penalty points."""
    route: Route | None = None
    """The network that marks it. None for an omission, an addition, or the very words of a reference."""
    features: dict[str, float] = {}
    vector: bytes = b""
    """The text's meaning, as int8."""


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
    lost: dict[str, float] = {}
    """The points lost to each of the parts, on the mark's scale. They add up to the scale less the mark."""
    flags: tuple[Flag, ...]
    findings: tuple[Finding, ...]


class SegmentProfile(Record):
    """How a class rendered one source segment. All but `usual` are sums over its distinct scripts."""

    count: float
    size: float
    vector: tuple[float, ...]
    grams: dict[str, float]
    usual: tuple[float, ...] = ()
    """The class's mean of each measure of agreement."""


class ClassProfile(Record):
    count: float = 0
    grams: dict[str, float] = {}
    segments: dict[int, SegmentProfile] = {}


class Calibration(Record):
    """From the network's marks to the teacher's, both out of 100."""

    count: int
    centre: float
    level: float
    """The teacher's mark at `centre`."""
    slope: float
    slope_variance: float
    noise: float
    lowest: float
    """The lowest network mark among the scripts that the teacher marked."""


class FrozenClass(Record):
    """All that `scoring.marking.mark_late` needs to know of a class. Store it at release."""

    profile: ClassProfile = ClassProfile()
    calibration: Calibration | None = None
    network: bytes = b""


class ClassMarks(Record):
    signature: str
    marks: dict[str, ScriptMark]
    suggested: tuple[str, ...]
    """The scripts that the teacher should mark to calibrate the rest; with those already marked, ten."""
    least_certain: tuple[str, ...]
    """Scripts without a manual mark that most need a human look, the most doubtful first."""
    frozen: FrozenClass
