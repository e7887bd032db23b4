"""Where, word by word, the rendering of one source sentence ends and the next begins.

A missing full stop, or one that the splitter took for an abbreviation's, would otherwise have a script marked in other
units than its classmates, and a sentence given to the wrong neighbour would count against both. Every score and cost
here is in well-matched content words.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from language.cleaning import Cleaned
from language.sentences import is_finished
from language.words import is_content
from scoring.alignment import Bead
from scoring.passages import Prepared
from scoring.pieces import Piece, embed, join

Scores = NDArray[np.floating]

UNRELATED = 0.3
"""The cosine up to which two words are no match at all."""
FUNCTION_WORD = 0.3
SKEW = 5.0
"""The most that a cut loses for leaving its two sides' lengths out of proportion."""
NEAR_BEST, UNSTOPPED = 2.5, 2.0
"""How far a cut may fall short of the best place by words alone, and further where the source has no stop either."""
PLAIN, CAPITAL, AMONG_CAPITALS, LOWER_CASE = 0.3, 1.8, 2.8, 4.0
"""What a cut costs where the splitter made none, by how the next sentence would open."""
CROSSING, CROSSING_SHARE = 2.0, 0.08
"""What dividing a link may lose by parting words from their matches: so much, and this share of the whole."""
MOVED = 1.0
"""What a cut must gain to replace the one that sentence alignment chose."""
FOUND = 0.36
"""What it must gain for each word of a sentence that would otherwise be missing."""
JOINERS = frozenset(
    """, ; - – — ( a an the and but or so that while whereas because as if when where which who with of to for in on at
    by from than then said says""".split()
)
"""No sentence ends with one, unless the next plainly begins."""
_OPENING = regex.compile(r"""["'(]?([\p{L}\p{N}]\w*)""")


@dataclass
class _Stretch:
    """Source sentences, and the script's tokens that render them. An omission starts and ends at 0."""

    sources: list[int]
    start: int = 0
    end: int = 0


def refined(beads: Sequence[Bead], targets: Sequence[Piece], prepared: Prepared) -> tuple[list[Bead], list[Piece]]:
    """The beads, as small as the references allow, and the script's sentences, some of them now divided."""
    script = _Script(targets, prepared)
    stretches = list(map(script.stretch, beads))
    for _ in range(2):  # A move may bring in what a division needs.
        stretches = [part for stretch in stretches for part in script.divided(stretch)]
        if not sum(script.move(*neighbours) for neighbours in pairwise(each for each in stretches if each.sources)):
            break
    cuts = sorted({*script.starts, *(cut for stretch in stretches for cut in (stretch.start, stretch.end))})
    places = {cut: place for place, cut in enumerate(cuts)}
    beads = [Bead(each.sources, list(range(places[each.start], places[each.end]))) for each in stretches]
    return beads, script.sentences(cuts)


class _Script:
    def __init__(self, targets: Sequence[Piece], prepared: Prepared) -> None:
        self.prepared, self.whole = prepared, join(targets)
        self.starts = list(accumulate((len(target.tokens) for target in targets), initial=0))
        self.targets = dict(zip(pairwise(self.starts), targets, strict=True))
        self.weights = np.concatenate([_weights(target) for target in targets])

    def stretch(self, bead: Bead) -> _Stretch:
        if not bead.targets:
            return _Stretch(bead.sources)
        return _Stretch(bead.sources, self.starts[bead.targets[0]], self.starts[bead.targets[-1] + 1])

    def sentences(self, cuts: Sequence[int]) -> list[Piece]:
        tokens, cleaned = self.whole.tokens, self.whole.cleaned
        new = [span for span in pairwise(cuts) if span not in self.targets]
        extents = (slice(tokens[start].start, tokens[end - 1].end) for start, end in new)
        parts = [Cleaned(cleaned.text[extent], cleaned.origins[extent]) for extent in extents]
        found = self.targets | dict(zip(new, embed(self.prepared.encoder, parts, self.whole.lang), strict=True))
        return [found[span] for span in pairwise(cuts)]

    def divided(self, stretch: _Stretch) -> list[_Stretch]:
        """In two wherever the words allow, and so on. Sentences that a script really weaves together stay together."""
        best, halves = -np.inf, []
        for count in range(1, len(stretch.sources)):
            left, right = stretch.sources[:count], stretch.sources[count:]
            if self._reference(stretch.sources) and not (self._reference(left) and self._reference(right)):
                continue
            scores, together = self._scores(left, right, stretch.start, stretch.end)
            cut, score = self._best(scores, left, stretch.start)
            if score > max(best, together * (1 - CROSSING_SHARE) - CROSSING):
                best, halves = score, [_Stretch(left, stretch.start, cut), _Stretch(right, cut, stretch.end)]
        return [part for half in halves for part in self.divided(half)] or [stretch]

    def move(self, left: _Stretch, right: _Stretch) -> bool:
        """Choose the cut between two neighbours afresh. One of them may have no rendering yet."""
        written = [each for each in (left, right) if each.end]
        if not written or (len(written) == 2 and left.end != right.start):
            return False
        start, end = written[0].start, written[-1].end
        scores, _ = self._scores(left.sources, right.sources, start, end)
        cut, score = self._best(scores, left.sources, start)
        missing = sum(_weights(self._model(each.sources)).sum() for each in (left, right) if not each.end)
        if score < scores[max(left.end - start, 0)] + max(MOVED, FOUND * missing):
            return False
        left.start, left.end, right.start, right.end = start, cut, cut, end
        return True

    def _reference(self, sources: list[int]) -> Piece | None:
        return next(filter(None, self.prepared.renderings(sources)), None)

    def _model(self, sources: list[int]) -> Piece:
        return self._reference(sources) or join([self.prepared.sources[place] for place in sources])

    def _matches(self, model: Piece, start: int, end: int) -> Scores:
        """(the script's tokens, the model's), from 0 to 1."""
        return (self.whole.vectors[start:end] @ model.vectors.T - UNRELATED).clip(0) / (1 - UNRELATED)

    def _scores(self, left: list[int], right: list[int], start: int, end: int) -> tuple[Scores, float]:
        """For each cut from `start` to `end`, how well both sides match their models; and how well with no cut."""
        models, weights = (self._model(left), self._model(right)), self.weights[start:end]
        first, second = (self._matches(model, start, end) for model in models)
        given = [_weights(model) for model in models]
        before, after = _running(first, weights, given[0]), _running(second[::-1], weights[::-1], given[1])[::-1]
        together = before[-1] + after[0] - np.minimum(first.max(1), second.max(1)) @ weights
        written = np.append(0, weights.cumsum())
        expected = written[-1] * given[0].sum() / (given[0].sum() + given[1].sum())
        skew = np.log((written + 2) / (expected + 2) * (written[-1] - expected + 2) / (written[-1] - written + 2))
        return before + after - SKEW * np.minimum(skew**2, 1), float(together)

    def _best(self, scores: Scores, left: list[int], start: int) -> tuple[int, float]:
        """The best place where a sentence could end, and its score: minus infinity if none will do."""
        unstopped = not is_finished(self.prepared.sources[left[-1]].text)
        enough = scores[1:-1].max(initial=0) - NEAR_BEST - UNSTOPPED * unstopped
        near = (np.flatnonzero(scores[1:-1] > enough) + 1).tolist()
        score, cut = max(((scores[at] - self._doubt(start + at), start + at) for at in near), default=(enough, 0))
        return cut, float(score) if score > enough else -np.inf

    def _doubt(self, place: int) -> float:
        """What it costs to have a sentence begin at this token."""
        if place in self.starts:
            return 0
        previous, token = self.whole.tokens[place - 1 : place + 1]
        if previous.end == token.start or not (opening := _OPENING.match(self.whole.text, token.start)):
            return np.inf
        word = opening[1]
        if is_finished(self.whole.text[max(previous.end - 3, 0) : previous.end]):
            return PLAIN if word[0].isupper() else CAPITAL
        if word.istitle() and word != "I" and not is_content(word, self.whole.lang):
            return PLAIN
        if previous.text in JOINERS:
            return np.inf
        return LOWER_CASE if not word[0].isupper() else AMONG_CAPITALS if previous.text.istitle() else CAPITAL


def _weights(piece: Piece) -> Scores:
    return np.maximum(piece.content, FUNCTION_WORD)


def _running(matches: Scores, weights: Scores, models_weights: Scores) -> Scores:
    """For each count of the first tokens: their best matches in the model, and the model's among them."""
    return np.append(0, (matches.max(1) * weights).cumsum() + np.maximum.accumulate(matches) @ models_weights)
