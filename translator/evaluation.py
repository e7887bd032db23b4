"""How close translations are to references, overall and by length."""

import bisect
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean

from nltk.stem import PorterStemmer
from nltk.translate.meteor_score import single_meteor_score
from nltk.translate.ribes_score import sentence_ribes
from sacrebleu import BLEU, CHRF, TER

from language import words

LENGTH_BOUNDS = (10, 20, 30, 40)
"""In words of the reference."""
METRICS = ("BLEU", "chrF", "TER", "METEOR", "RIBES", "word F")


class _NoSynonyms:
    """WordNet is a separate download, so METEOR matches exact forms and stems only."""

    def synsets(self, word: str) -> list[str]:
        return []


class _Stemmer:
    def __init__(self, lang: str) -> None:
        self.stem: Callable[[str], str] = cache(PorterStemmer().stem) if lang == "en" else str


def score(
    hypotheses: Sequence[str], references: Sequence[str], lang: str, metrics: Sequence[str] = METRICS
) -> dict[str, float]:
    """Each from 0 to 100. TER counts edits, so lower is better."""
    tokens = [
        [[token.text for token in words.tokens(text, lang)] for text in pair]
        for pair in zip(hypotheses, references, strict=True)
    ]
    dense, stemmer = lang in ("zh", "ja", "th"), _Stemmer(lang)
    bleu = BLEU(tokenize="zh" if lang == "zh" else "char" if dense else "13a")
    measures: dict[str, Callable[[], float]] = {
        "BLEU": lambda: bleu.corpus_score(hypotheses, [references]).score,
        "chrF": lambda: CHRF().corpus_score(hypotheses, [references]).score,
        "TER": lambda: TER(normalized=dense, asian_support=dense).corpus_score(hypotheses, [references]).score,
        "METEOR": lambda: (
            100 * fmean(single_meteor_score(ref, hyp, stemmer=stemmer, wordnet=_NoSynonyms()) for hyp, ref in tokens)
        ),
        "RIBES": lambda: 100 * fmean(sentence_ribes([ref], hyp) if hyp else 0 for hyp, ref in tokens),
        "word F": lambda: 100 * _f_measure(tokens),
    }
    return {name: measures[name]() for name in metrics}


def report(
    hypotheses: Sequence[str],
    references: Sequence[str],
    lang: str,
    metrics: Sequence[str] = METRICS,
    bounds: Sequence[int] = LENGTH_BOUNDS,
) -> dict[str, dict[str, float]]:
    """The scores and count of "all" sentences, then of each band of length that has any."""
    bands = [bisect.bisect_left(bounds, len(words.words(reference, lang))) for reference in references]
    groups = {"all": list(range(len(bands)))}
    for band in sorted(set(bands)):
        low = (0, *bounds)[band] + 1
        name = f"{low}-{bounds[band]}" if band < len(bounds) else f"{low}+"
        groups[name] = [row for row, own in enumerate(bands) if own == band]
    return {
        name: {
            "sentences": len(rows),
            **score([hypotheses[r] for r in rows], [references[r] for r in rows], lang, metrics),
        }
        for name, rows in groups.items()
    }


def _f_measure(tokens: list[list[list[str]]]) -> float:
    """The harmonic mean of word precision and recall, with matches counted within each sentence."""
    matched = sum((Counter(hyp) & Counter(ref)).total() for hyp, ref in tokens)
    return 2 * matched / (sum(len(hyp) + len(ref) for hyp, ref in tokens) or 1)
