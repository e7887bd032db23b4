"""RapidOCR's two networks: one finds lines in any script, and one reads Chinese and English."""

import os
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import regex

from grading.files.photos.records import Word

SURE = 0.9
"""A word is doubtful if any of its characters has less confidence than this."""

_WORD = regex.compile(r"\s*(?:[\p{Han}\u3000-\u303f\uff00-\uffef]|[^\s\p{Han}\u3000-\u303f\uff00-\uffef]+)")


def find(image: np.ndarray) -> np.ndarray:
    """The corners of each line, as (lines, 4, 2). The picture is taken at the size that it has."""
    boxes = _networks()[0](np.ascontiguousarray(image[..., ::-1])).boxes
    return np.zeros((0, 4, 2), np.float32) if boxes is None else boxes.astype(np.float32)


def recognise(strips: Sequence[np.ndarray]) -> list[tuple[Word, ...]]:
    """The words of each grey strip. The likeliest character is taken at each step, with no dictionary."""
    if not strips:
        return []
    reader = _networks()[1]
    from rapidocr.ch_ppocr_rec import TextRecInput

    read = reader(TextRecInput([np.dstack([strip] * 3) for strip in strips], return_word_box=True))
    return [_words(text, info.confs) for text, info in zip(read.txts, read.word_results, strict=True)]


def _words(text: str, confidences: list[float]) -> tuple[Word, ...]:
    # A picture does not show whether a comma was typed wide or narrow, so after Chinese it is the proper one.
    text = regex.sub(r"(?<=\p{Han})[,;:?!]", lambda match: chr(ord(match[0]) + 0xFEE0), text)
    words: list[Word] = []
    for match in _WORD.finditer(text):
        spaced = match[0][0].isspace() and bool(words)
        confidence = min(confidences[match.end() - len(match[0].lstrip()) : match.end()], default=0)
        words.append(Word(" " * spaced + match[0].lstrip(), confidence, confidence < SURE))
    return tuple(words)


@cache
def _networks() -> tuple[Any, Any]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR
    from rapidocr.ch_ppocr_det import TextDetector
    from rapidocr.ch_ppocr_rec import TextRecognizer

    models, threads = files("rapidocr") / "models", os.environ.get("OMP_NUM_THREADS", "")
    settings = RapidOCR(
        params={
            "Global.log_level": "error",
            "EngineConfig.onnxruntime.intra_op_num_threads": int(threads) if threads.isdecimal() else -1,
            # The wheel holds these files. Given no path, RapidOCR would download whatever it missed.
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Det.limit_type": "max",
            "Det.limit_side_len": 4096,
            "Rec.rec_batch_num": 1,  # A batch is padded to its longest line, and is no faster on a processor.
        }
    ).cfg
    settings.Det.engine_cfg = settings.Rec.engine_cfg = settings.EngineConfig.onnxruntime
    settings.Rec.font_path = None
    return TextDetector(settings.Det), TextRecognizer(settings.Rec)
