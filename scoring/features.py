"""The network's inputs that one script gives on its own."""

import math

import numpy as np

from scoring import classic
from scoring.finder import KINDS, Judgement
from scoring.marking import FLUENCY
from scoring.pieces import Piece, cosine
from scoring.reading import Pair
from scoring.tariff import worth

_FLUENCY_KINDS = [kind in FLUENCY for kind in KINDS]


def features(pair: Pair, judgement: Judgement) -> dict[str, float]:
    return of_texts(pair) | of_judgement(judgement, worth(pair.source.size))


def of_texts(pair: Pair) -> dict[str, float]:
    reference = pair.reference
    found = classic.features(pair.target.text, reference.text if reference else None, pair.target.lang)
    found |= {"size": math.log(pair.source.size / pair.sentences + 2), "has_reference": float(bool(reference))}
    for name, other in ("source", pair.source), ("reference", reference):
        if other:
            precision, recall = matching(pair.target, other)
            length = math.log((pair.target.size + 2) / (other.size + 2))
            found |= {
                f"{name}_precision": precision,
                f"{name}_recall": recall,
                f"{name}_cosine": -math.log(1.02 - cosine(pair.target, other)),
                f"{name}_length": length,
            }
    return found


def of_judgement(judgement: Judgement, most: float) -> dict[str, float]:
    entailment, _, contradiction = judgement.verdict.tolist()
    cost = float(judgement.cost.sum()) + judgement.other_cost
    fluency = float(judgement.cost @ judgement.kind[:, _FLUENCY_KINDS].sum(1))
    return {
        "entailment": _logit(entailment),
        "contradiction": _logit(contradiction),
        "finder_cost": _logit(min(cost / most, 0.98)),
        "finder_other_cost": math.log(judgement.other_cost / most + 0.005),
        "finder_errors": _logit(float(judgement.error.mean())),
        "finder_majors": _logit(float(judgement.major.mean())),
        "finder_worst": _logit(float(judgement.major.max())),
        "fluency_share": fluency / (cost or 1),
    }


def matching(target: Piece, other: Piece) -> tuple[float, float]:
    """Precision and recall of greedy token matching (Zhang et al. 2020), with content words counting most."""
    similarity = target.vectors @ other.vectors.T
    precision = np.average(similarity.max(1), weights=target.content + 0.3)
    return float(precision), float(np.average(similarity.max(0), weights=other.content + 0.3))


def _logit(share: float) -> float:
    return math.log((share + 0.002) / (1.002 - share))
