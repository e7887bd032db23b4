"""The admin's report. The page and its exports all take their figures from here."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from grading.evidence import plots, wording
from grading.evidence.pairs import REASONS, Category, Pair, pairs_of
from grading.models import Assignment
from scoring.agreement import Agreement, judge, measure, standardised_differences
from scoring.agreement.verdict import SUBGROUP_THRESHOLDS

BREAKDOWN_FIGURES = ("qwk", "pearson", "mae", "smd", "dsm")
DISAGREEMENTS_SHOWN = 15


@dataclass(frozen=True)
class Subgroup:
    label: str
    agreement: Agreement

    @property
    def size(self) -> int:
        return self.agreement.n

    @property
    def cells(self) -> list[str]:
        return [wording.show(self.agreement[name]) for name in BREAKDOWN_FIGURES]

    @cached_property
    def outcome(self) -> str:
        return judge(self.agreement).outcome

    @property
    def outcome_text(self) -> str:
        return str(wording.OUTCOMES[self.outcome])

    @property
    def treated_differently(self) -> bool:
        return judge(self.agreement, SUBGROUP_THRESHOLDS).outcome == "fails"


class Report:
    """The verdict rests on `counted` alone. The rest shows those marks too or, if asked or if there are none, all."""

    def __init__(self, assignments: QuerySet[Assignment], everything: bool = False) -> None:
        pairs = pairs_of(assignments)
        reasons = Counter(pair.left_out for pair in pairs)
        self.left_out = [(str(label), reasons[key]) for key, label in REASONS.items() if reasons[key]]
        self.left_out_count = len(pairs) - reasons[""]
        self.counted = _on_one_scale([pair for pair in pairs if not pair.left_out])
        self.everything = everything or not self.counted
        usable = [
            pair
            for pair in pairs
            if pair.left_out not in ("unmarked", "blank") and (self.everything or not pair.left_out)
        ]
        self.rescaled = len({pair.scale for pair in usable}) > 1
        self.pairs = _on_one_scale(usable)
        self.scale = self.pairs[0].scale if self.pairs else 100
        self.agreement = _measure(self.pairs)
        self.double_marked = self.agreement.n_double
        evidence = _measure(self.counted) if self.everything else self.agreement
        self.verdict = judge(evidence)
        self.verdict_text = str(wording.OUTCOMES[self.verdict.outcome])
        self.reasons = wording.reasons(evidence, self.verdict)
        self.figures = wording.figures(self.agreement)

    @cached_property
    def by_disagreement(self) -> list[Pair]:
        return sorted(self.pairs, key=lambda pair: -abs(pair.difference))

    @property
    def disagreements(self) -> list[Pair]:
        return self.by_disagreement[:DISAGREEMENTS_SHOWN]

    @property
    def plots(self) -> list[plots.Plot]:
        return plots.of([pair.machine for pair in self.pairs], [pair.human for pair in self.pairs], self.scale)

    def groups(self, dimension: str) -> list[tuple[Category, list[int]]]:
        """Places in `pairs`, the largest group first."""
        places = defaultdict(list)
        for place, pair in enumerate(self.pairs):
            places[pair.categories[dimension]].append(place)
        return sorted(places.items(), key=lambda group: (-len(group[1]), group[0]))

    def breakdown(self, groups: Sequence[tuple[Category, list[int]]]) -> list[Subgroup]:
        differences = standardised_differences([p.machine for p in self.pairs], [p.human for p in self.pairs])
        return [
            Subgroup(label or "–", _measure([self.pairs[at] for at in places], [differences[at] for at in places]))
            for (label, _id), places in groups
        ]


def _on_one_scale(pairs: list[Pair]) -> list[Pair]:
    return [pair.on(100) for pair in pairs] if len({pair.scale for pair in pairs}) > 1 else pairs


def _measure(pairs: Sequence[Pair], differences: Sequence[float] | None = None) -> Agreement:
    return measure(
        [pair.machine for pair in pairs],
        [pair.human for pair in pairs],
        [pair.human2 for pair in pairs],
        scale=pairs[0].scale if pairs else None,
        differences=differences,
    )
