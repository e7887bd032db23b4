"""Finding the lines of text in a scene, and cutting each out straight, evenly lit and dark on white."""

import cv2
import numpy as np

from grading.files.photos import rapid

FIRST_SIDE, LARGEST_SIDE = 960, 2048
"""The longer side at which lines are looked for, in pixels. Small print gets a second look, at a larger size."""
SMALLEST_LINE, AMPLE_LINE = 13, 20
STRIP_HEIGHT = 48
LONGEST_STRIP = 100 * STRIP_HEIGHT


def find(image: np.ndarray) -> np.ndarray:
    """The corners of each line, as (lines, 4, 2), clockwise from the top left."""
    longer = max(image.shape[:2])
    boxes = _find_at(image, FIRST_SIDE)
    thickness = np.median(sizes(boxes).min(axis=1)) * FIRST_SIDE / longer if len(boxes) else 1
    if thickness < SMALLEST_LINE and longer > FIRST_SIDE:
        return _find_at(image, min(LARGEST_SIDE, longer, FIRST_SIDE * AMPLE_LINE / thickness))
    return boxes


def sizes(boxes: np.ndarray) -> np.ndarray:
    """Width and height, as (lines, 2)."""
    return np.linalg.norm(boxes[:, [1, 3]] - boxes[:, :1], axis=2)


def lies_sideways(boxes: np.ndarray) -> bool:
    widths, heights = sizes(boxes).T
    return bool(heights[heights > 1.5 * widths].sum() > widths[widths > 1.5 * heights].sum())


def inverted(image: np.ndarray, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both, after half a turn."""
    corner = np.array(image.shape[1::-1], np.float32) - 1
    return np.ascontiguousarray(image[::-1, ::-1]), np.roll(corner - boxes, 2, axis=1)


def strip(image: np.ndarray, box: np.ndarray) -> np.ndarray:
    """One line, in grey and STRIP_HEIGHT high."""
    width, height = np.maximum(sizes(box[None])[0].round().astype(int), 2)
    if height > 2 * width:  # A line that runs down the page.
        box, width, height = np.roll(box, -1, axis=0), height, width
    # A small line is enlarged as it is cut out, so that it is blurred only once.
    zoom = max(1, STRIP_HEIGHT / height)
    size = (round(width * zoom), round(height * zoom))
    corners = np.array([(0, 0), (size[0], 0), size, (0, size[1])], np.float32)
    transform = cv2.getPerspectiveTransform(np.ascontiguousarray(box, np.float32), corners)
    cut = cv2.warpPerspective(image, transform, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    length = int(np.clip(width * STRIP_HEIGHT / height, 8, LONGEST_STRIP))
    return _evenly_lit(_ink_on_paper(cv2.resize(cut, (length, STRIP_HEIGHT), interpolation=cv2.INTER_AREA)))


def unslanted(strip: np.ndarray) -> np.ndarray:
    """Sheared until its strokes stand upright, which they do not in a sign that is seen from one side."""
    height, width = strip.shape

    def sheared(slant: float) -> np.ndarray:
        shear = np.array([[1, slant, height / 4 - slant * height / 2], [0, 1, 0]])
        return cv2.warpAffine(strip, shear, (width + height // 2, height), flags=cv2.INTER_CUBIC, borderValue=(255,))

    return max(map(sheared, np.linspace(-0.5, 0.5, 11)), key=lambda each: np.var(np.diff(each.mean(axis=0))))


def stretched(strip: np.ndarray) -> np.ndarray:
    return cv2.resize(strip, None, fx=1.5, fy=1, interpolation=cv2.INTER_CUBIC)


def _find_at(image: np.ndarray, side: float) -> np.ndarray:
    height, width = image.shape[:2]
    size = [max(32, round(length * side / max(height, width) / 32) * 32) for length in (width, height)]
    shrinks = size[0] < width
    boxes = rapid.find(cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC))
    return _from_top_left(boxes * np.array([width / size[0], height / size[1]], np.float32))


def _from_top_left(boxes: np.ndarray) -> np.ndarray:
    """Start at the edge that points most nearly right. RapidOCR starts at another corner when a tall box leans."""
    edges = np.roll(boxes, -1, axis=1) - boxes
    first = np.abs(np.arctan2(edges[..., 1], edges[..., 0])).argmin(axis=1)
    return np.take_along_axis(boxes, ((first[:, None] + np.arange(4)) % 4)[..., None], axis=1)


def _ink_on_paper(cut: np.ndarray) -> np.ndarray:
    """Grey, with the letters darker than their ground whatever the colours of the two."""
    grey = cv2.cvtColor(cut, cv2.COLOR_RGB2GRAY)
    # Most of a line's box is ground, and so is nearly all of its edge.
    ground = cv2.blur(np.median(grey[[0, 1, 2, -3, -2, -1]], axis=0)[None], (STRIP_HEIGHT, 1))
    middle = grey[STRIP_HEIGHT // 4 : -STRIP_HEIGHT // 4]
    return 255 - grey if (middle - ground).mean() > 0 else grey


def _evenly_lit(grey: np.ndarray) -> np.ndarray:
    """Divide by the paper's own brightness, which a closing wider than any stroke gives, and stretch the contrast."""
    reach = STRIP_HEIGHT // 2 + 1
    paper = cv2.morphologyEx(cv2.GaussianBlur(grey, (5, 5), 0), cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    flat = grey / np.maximum(paper, 1)
    ink, white = np.percentile(flat, (1, 70))
    return (255 * np.clip((flat - ink) / max(white - ink, 0.05), 0, 1)).astype(np.uint8)
