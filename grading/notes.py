"""Findings as they are shown: the machine's and the teacher's in one form. Released feedback is stored in it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from django.utils.translation import get_language, pgettext_lazy
from django.utils.translation import gettext_lazy as _

CATEGORIES = {
    "mistranslation": _("Mistranslation"),
    "omission": _("Omission"),
    "addition": _("Addition"),
    "untranslated": _("Untranslated"),
    "number": pgettext_lazy("kind of error", "Number"),
    "name": pgettext_lazy("kind of error", "Name"),
    "negation": _("Negation"),
    "terminology": _("Terminology"),
    "grammar": _("Grammar"),
    "spelling": _("Spelling"),
    "punctuation": _("Punctuation"),
    "style": _("Style"),
}
PRAISE = "praise"
SEVERITIES = {"minor": _("Minor"), "major": _("Major"), "critical": _("Critical"), PRAISE: _("Praise")}
FLAGS = {
    "empty": _("Empty"),
    "source_copied": _("Source copied"),
    "wrong_language": _("Wrong language"),
    "off_topic": _("Off topic"),
    "incomplete": _("Incomplete"),
    "repeated": _("Repeated text"),
}
PARTS = {"meaning": _("Meaning"), "fluency": _("Fluency"), "completeness": _("Completeness")}


@dataclass
class Note:
    key: str
    side: str
    start: int
    end: int
    category: str
    severity: str
    message: str = ""
    translations: dict[str, str] = field(default_factory=dict)
    replacement: str = ""
    points: float = 0
    state: Literal["machine", "offered", "teacher", "dismissed"] = "machine"

    @property
    def counts(self) -> bool:
        """A correction offered from another script counts only once the teacher accepts it."""
        return self.state in ("machine", "teacher")

    @property
    def is_error(self) -> bool:
        return self.counts and self.severity != PRAISE

    @property
    def text(self) -> str:
        return self.translations.get((get_language() or "").partition("-")[0], self.message)

    @property
    def label(self) -> str:
        return str(SEVERITIES[PRAISE] if self.severity == PRAISE else CATEGORIES.get(self.category, self.category))

    @property
    def severity_label(self) -> str:
        return str(SEVERITIES[self.severity])


@dataclass
class Feedback:
    """All that is said about one script, apart from its mark."""

    source: str
    links: list[dict[str, Any]]
    notes: list[Note]
    parts: dict[str, float]
    flags: list[str]
    comment: str
    lost: dict[str, float] = field(default_factory=dict)

    @property
    def breakdown(self) -> list[tuple[str, float, float]]:
        """Each part's name, its percentage, and the points that the machine took off for it."""
        return [(str(PARTS[name]), self.parts[name], self.lost.get(name, 0)) for name in PARTS if name in self.parts]

    @property
    def unplaced(self) -> float:
        """The points that the machine took off beyond those of the findings. A flag is its own explanation."""
        return 0 if self.flags else max(0, round(sum(self.lost.values()) - sum(note.points for note in self.notes), 1))

    def quote(self, note: Note, text: str) -> str:
        """The words that a finding is about, in this script's text or in the source."""
        return (text if note.side == "target" else self.source)[note.start : note.end]

    @classmethod
    def load(cls, data: dict[str, Any]) -> "Feedback":
        return cls(**{**data, "notes": [Note(**note) for note in data["notes"]]})
