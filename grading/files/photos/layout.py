"""The order in which a page's lines are read: down each column, and across each row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from grading.files.photos.records import Line, Word

NARROWEST_COLUMN = 6
"""In line heights. What is narrower is a list's numbers, or the cells of a table, and is read across."""


@dataclass(frozen=True)
class Row:
    """A line, or several side by side, as it would lie on a level page."""

    words: tuple[Word, ...]
    left: float
    right: float
    middle: float
    height: float


def blocks(lines: Sequence[Line]) -> list[list[Row]]:
    """Each column, or stretch between columns, with its rows from the top down."""
    return _cut(_levelled(lines)) if lines else []


def _levelled(lines: Sequence[Line]) -> list[Row]:
    """Undo the page's skew, and then the fanning of lines and the leaning of margins that are seen from one side."""
    boxes = np.array([line.box for line in lines]) @ np.array([1, 1j])
    along, heights = boxes[:, 1] - boxes[:, 0], abs(boxes[:, 3] - boxes[:, 0])
    long = abs(along) >= 0.5 * abs(along).max()
    skew = np.exp(1j * np.median(np.angle(along[long])))
    centres, along = boxes.mean(axis=1) / skew, along / skew
    middles = centres.imag
    if np.ptp(middles[long]) > 2 * np.median(heights):
        fan = np.polyfit(middles[long], np.angle(along[long]), 1)
        middles = middles - np.polyval(fan, middles) * (centres.real - centres.real[long].mean())
    halves = abs(along) / 2
    across = centres.real - _lean(centres.real - halves, middles, np.median(heights)) * middles
    places = zip(across - halves, across + halves, middles, heights, strict=True)
    return [Row(line.words, *place) for line, place in zip(lines, places, strict=True)]


def _lean(lefts: np.ndarray, middles: np.ndarray, height: float) -> float:
    """How far the left margin moves to the right as it goes down, from near lines that start at it."""
    right, down = lefts - lefts[:, None], middles - middles[:, None]
    pairs = (down > 2 * height) & (down < 8 * height) & (abs(right) < 0.25 * down)
    return float(np.median(right[pairs] / down[pairs])) if pairs.sum() >= 10 else 0


def _cut(rows: list[Row]) -> list[list[Row]]:
    bands = _bands(rows)
    found: list[list[Row]] = [[]]
    start = 0
    while start < len(bands):
        end, gutter = _columns_from(bands, start)
        if gutter is None:
            found[-1].append(_joined(bands[start]))
        else:
            inside = [row for band in bands[start:end] for row in band]
            first, second = _sides(inside, gutter)
            if _is_aside(first, second):
                first, second = second, first
            found += [*_cut(first), *_cut(second), []]
        start = end
    return [block for block in found if block]


def _bands(rows: list[Row]) -> list[list[Row]]:
    """Rows that stand side by side."""
    bands: list[list[Row]] = []
    for row in sorted(rows, key=lambda row: row.middle):
        if bands and all(_beside(row, other) for other in bands[-1]):
            bands[-1].append(row)
        else:
            bands.append([row])
    return bands


def _beside(one: Row, other: Row) -> bool:
    overlap = min(one.right, other.right) - max(one.left, other.left)
    narrower = min(one.right - one.left, other.right - other.left)
    return abs(one.middle - other.middle) < 0.45 * max(one.height, other.height) and overlap < 0.6 * narrower


def _columns_from(bands: list[list[Row]], start: int) -> tuple[int, float | None]:
    """Where the longest run of bands that one gutter divides ends, and that gutter."""
    rows: list[Row] = []
    best: tuple[int, float | None] = (start + 1, None)
    everything = [row for band in bands for row in band]
    whole = _width(everything)
    centre = min(row.left for row in everything) + whole / 2
    if len(bands[start]) == 1 and abs(bands[start][0].left + bands[start][0].right - 2 * centre) < 0.1 * whole:
        return best  # A centred heading may fit within the gutter below it.
    for end, band in enumerate(bands[start:], start + 1):
        rows += band
        gutters = _gutters(rows)
        if not gutters and _width(rows) > 0.7 * whole:  # No room is left for a column to begin further down.
            break
        if (gutter := next((each for each in gutters if _divides_columns(rows, each)), None)) is not None:
            best = (end, gutter)
    return best


def _gutters(rows: list[Row]) -> list[float]:
    # A box is wider than its letters, so those of two columns may touch.
    spans = sorted((row.left + 0.2 * row.height, row.right - 0.2 * row.height) for row in rows)
    gutters, reach = [], spans[0][1]
    for left, right in spans[1:]:
        if left > reach:
            gutters.append((left + reach) / 2)
        reach = max(reach, right)
    return gutters


def _divides_columns(rows: list[Row], gutter: float) -> bool:
    def is_column(side: list[Row]) -> bool:
        wide = sum(row.right - row.left >= NARROWEST_COLUMN * row.height for row in side)
        return len(side) >= 2 and 3 * wide >= len(side)

    return all(map(is_column, _sides(rows, gutter)))


def _sides(rows: list[Row], gutter: float) -> tuple[list[Row], list[Row]]:
    left = [row for row in rows if row.left + row.right < 2 * gutter]
    return left, [row for row in rows if row.left + row.right >= 2 * gutter]


def _is_aside(left: list[Row], right: list[Row]) -> bool:
    """A caption or a note beside the text, which is read after it."""
    return 2 * len(left) < len(right) and left[0].middle > right[0].middle + 3 * right[0].height


def _width(rows: list[Row]) -> float:
    return max(row.right for row in rows) - min(row.left for row in rows)


def _joined(band: list[Row]) -> Row:
    first, *others = sorted(band, key=lambda row: row.left)
    words = list(first.words)
    for row in others:
        words += [replace(row.words[0], text=" " + row.words[0].text), *row.words[1:]]
    widest = max(band, key=lambda row: row.right - row.left)
    return replace(widest, words=tuple(words), left=first.left, right=max(row.right for row in band))
