"""All the class's renderings of one source sentence."""

from dataclasses import dataclass, field
from typing import Any

from rapidfuzz import fuzz, process, utils

from grading.models import Assignment, Script

ALIKE = 80
"""The similarity, out of 100, from which two renderings are shown together."""


@dataclass
class Rendering:
    """One wording, and where it starts in each script that has it. No text means that the sentence was left out."""

    text: str
    link: dict[str, Any]
    """As it stands in the first of those scripts."""
    starts: dict[int, int] = field(default_factory=dict)
    family: int = 0

    @property
    def script_id(self) -> int:
        return next(iter(self.starts))


def renderings_of(assignment: Assignment, segment: int) -> list[Rendering]:
    found: dict[tuple[str, tuple[int, ...]], Rendering] = {}
    scripts = assignment.scripts.filter(current=True, analysis__isnull=False).order_by("pk")
    for pk, text, links in scripts.values_list("pk", "text", "analysis__links"):
        if link := next((link for link in links if segment in link["segments"]), None):
            start, end = link["target"] or (0, 0)
            key = (text[start:end], tuple(link["segments"]) if link["target"] else ())
            found.setdefault(key, Rendering(key[0], link)).starts[pk] = start
    return list(found.values())


def in_families(renderings: list[Rendering]) -> list[Rendering]:
    """Number the families of alike renderings, and sort by them: the family of most students first."""
    heads: list[str] = []
    sizes: list[int] = []
    for rendering in sorted(renderings, key=lambda each: -len(each.starts)):
        text = utils.default_process(rendering.text)
        if match := process.extractOne(text, heads, scorer=fuzz.ratio, score_cutoff=ALIKE):
            rendering.family = match[2]
        else:
            rendering.family = len(heads)
            heads.append(text)
            sizes.append(0)
        sizes[rendering.family] += len(rendering.starts)
    return sorted(renderings, key=lambda each: (-sizes[each.family], each.family, -len(each.starts), each.text))


def rendering_in(script: Script, segment: int) -> Rendering | None:
    return next((each for each in renderings_of(script.assignment, segment) if script.pk in each.starts), None)


def twins_of(script: Script, segment: int | None) -> dict[int, int]:
    """The other scripts that render this sentence in the same words, each with how much later it starts there."""
    rendering = None if segment is None else rendering_in(script, segment)
    if rendering is None:
        return {}
    return {pk: start - rendering.starts[script.pk] for pk, start in rendering.starts.items() if pk != script.pk}
