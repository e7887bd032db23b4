"""The cheap pass: from a class's stored analyses to its marks."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from scoring import calibration, classmates, storage, tariff
from scoring import network as bp
from scoring.records import Analysis, Calibration, Category, ClassMarks, Finding, FrozenClass, Parts, ScriptMark

NETWORK_FILE = "network.safetensors"
VERSION = 1
"""Raise it with any change to this pass that moves marks."""
NO_TRANSLATION = frozenset({"empty", "source_copied", "wrong_language", "off_topic"})
FLUENCY: frozenset[Category] = frozenset({"grammar", "spelling", "punctuation", "style"})
LEAST_CERTAIN = 10


@dataclass(frozen=True)
class Losses:
    """Out of 100, before calibration."""

    by_part: dict[str, float]
    by_finding: list[float]
    translated: float
    """The share of the source that was attempted."""

    @property
    def mark(self) -> float:
        return max(100 - sum(self.by_part.values()), 0)


def mark_class(
    analyses: Mapping[str, Analysis], manual: Mapping[str, float], scale: float, network: Path | None = None
) -> ClassMarks:
    """`manual` holds the teacher's marks on `scale`. They calibrate the others, and are not copied into the result."""
    stored = (network or storage.find(NETWORK_FILE)).read_bytes()
    networks = bp.from_bytes(stored)
    scripts = {id_: classmates.renderings(analysis) for id_, analysis in analyses.items()}
    agreement = classmates.Agreement(classmates.profile(scripts))
    found = {
        id_: losses(analyses[id_], features(analyses[id_], scripts[id_], agreement, 1), networks) for id_ in analyses
    }
    attempts = {id_: found[id_].mark for id_, analysis in analyses.items() if NO_TRANSLATION.isdisjoint(analysis.flags)}
    known = {id_: 100 * mark / scale for id_, mark in manual.items() if id_ in attempts}
    fitted = calibration.fit([attempts[id_] for id_ in known], list(known.values()))
    twins = _twins_marks(analyses, known)
    marks = {id_: _script_mark(analyses[id_], found[id_], fitted, scale, twins.get(id_)) for id_ in analyses}

    def certainty(id_: str) -> tuple[bool, float, str]:
        return not marks[id_].flags, marks[id_].interval[0] - marks[id_].interval[1], id_

    signatures = sorted({analysis.signature for analysis in analyses.values()})
    return ClassMarks(
        signature="+".join([*signatures, storage.digest(stored, str(VERSION).encode())]),
        marks=marks,
        suggested=calibration.suggest(attempts, manual),
        least_certain=tuple(sorted((id_ for id_ in attempts if id_ not in manual), key=certainty)[:LEAST_CERTAIN]),
        frozen=FrozenClass(profile=agreement.profile, calibration=fitted, network=stored),
    )


def mark_late(analysis: Analysis, frozen: FrozenClass, scale: float) -> ScriptMark:
    """Mark a script against a class that it is no part of."""
    rows = features(analysis, classmates.renderings(analysis), classmates.Agreement(frozen.profile), 0)
    return _script_mark(analysis, losses(analysis, rows, bp.from_bytes(frozen.network)), frozen.calibration, scale)


def near_identical(analyses: Mapping[str, Analysis]) -> list[list[str]]:
    scripts = {id_: classmates.renderings(analysis) for id_, analysis in analyses.items()}
    return [group for group in classmates.groups(scripts) if len(group) > 1]


def features(
    analysis: Analysis, script: classmates.Script, agreement: classmates.Agreement, own: int
) -> dict[int, dict[str, float]]:
    """The network's inputs, for each link that it marks."""
    return {
        place: link.features | agreement.features(script[place], own)
        for place, link in enumerate(analysis.links)
        if link.route
    }


def losses(analysis: Analysis, rows: Mapping[int, Mapping[str, float]], networks: bp.Networks) -> Losses:
    """A sentence loses what the network says and what the exact checks found, up to its worth."""
    by_part, by_finding = dict.fromkeys(Parts.model_fields, 0.0), [0.0] * len(analysis.findings)
    whole = sum(link.worth for link in analysis.links if link.segments)
    if not whole or not NO_TRANSLATION.isdisjoint(analysis.flags):
        return Losses(by_part | {"completeness": 100}, by_finding, 0)
    added = sum(link.worth for link in analysis.links if not link.segments)
    omitted = sum(link.worth for link in analysis.links if not link.target)
    findings_of: dict[int, dict[int, Finding]] = defaultdict(dict)
    for index, finding in enumerate(analysis.findings):
        findings_of[finding.link][index] = finding
    for place, link in enumerate(analysis.links):
        if link.route:
            judged = float(networks[link.route]([rows[place]])[0]) * link.worth
            fluency = judged * link.features["fluency_share"]
            parts = {"meaning": judged - fluency, "fluency": fluency, "completeness": 0.0}
            # Each finding explains up to its own penalty of the network's. An exact one adds its penalty besides.
            share = judged / max(judged, sum(finding.penalty for finding in findings_of[place].values()), 1e-9)
            costs = {index: f.penalty * (share + f.exact) for index, f in findings_of[place].items()}
            for finding in findings_of[place].values():
                parts[_part(finding.category)] += finding.penalty * finding.exact
            allowed = link.worth
        else:
            costs = dict.fromkeys(findings_of[place], link.worth)
            parts = {"meaning" if link.target else "completeness": link.worth * bool(costs)}
            allowed = link.worth * (1 if link.segments else tariff.MOST_LOST_TO_ADDITIONS * (whole - omitted) / added)
        factor = 100 / whole * min(allowed / (sum(parts.values()) or 1), 1)
        for part, penalty in parts.items():
            by_part[part] += penalty * factor
        for index, penalty in costs.items():
            by_finding[index] = penalty * factor
    return Losses(by_part, by_finding, 1 - omitted / whole)


def _twins_marks(analyses: Mapping[str, Analysis], manual: Mapping[str, float]) -> dict[str, float]:
    """For each unmarked script with the very words of a marked one, the teacher's mark: equal work gets equal marks."""
    wording = {id_: tuple(link.text for link in analysis.links) for id_, analysis in analyses.items()}
    given = defaultdict(list)
    for id_, mark in manual.items():
        given[wording[id_]].append(mark)
    return {id_: fmean(given[words]) for id_, words in wording.items() if words in given and id_ not in manual}


def _part(category: Category) -> str:
    return "fluency" if category in FLUENCY else "completeness" if category == "omission" else "meaning"


def _script_mark(
    analysis: Analysis, found: Losses, fitted: Calibration | None, scale: float, given: float | None = None
) -> ScriptMark:
    attempted = found.translated > 0
    mark = given if given is not None else calibration.apply(fitted, found.mark) if attempted else 0
    margin = calibration.margin(fitted, found.mark) if attempted else 0
    total, digits = sum(found.by_part.values()), 1 if scale > 20 else 2
    # Where the network found no fault and the teacher gives less than full marks, meaning stands for the rest.
    shares = {part: lost / total if total else float(part == "meaning") for part, lost in found.by_part.items()}

    def on_scale(value: float) -> float:
        return round(min(max(value, 0), 100) * scale / 100, digits)

    lost = {part: share * (100 - mark) for part, share in shares.items()}
    # Meaning and fluency are judged on what was written.
    left = {
        part: 100 - lost[part] / (1 if part == "completeness" else found.translated) if attempted else 0
        for part in lost
    }
    return ScriptMark(
        mark=on_scale(mark),
        interval=(on_scale(mark - margin), on_scale(mark + margin)),
        parts=Parts(**{part: round(max(value, 0), 1) for part, value in left.items()}),
        lost={part: on_scale(value) for part, value in lost.items()},
        flags=analysis.flags,
        findings=tuple(
            finding.model_copy(update={"points": on_scale(points * (100 - mark) / (total or 1))})
            for finding, points in zip(analysis.findings, found.by_finding, strict=True)
        ),
    )
