"""Microsoft's TrOCR in place of RapidOCR's reader, on English handwriting. It downloads 1.3 GB.

    python -m benchmarks.photos_trocr FOLDER    pictures, each with a .txt of its text

The test of misspellings needs Debian's fonts-dkg-handwriting.
"""

import argparse
import os
import time
from collections.abc import Sequence
from pathlib import Path

import django
import numpy as np
import regex
import torch
from PIL import Image
from rapidfuzz.distance import Levenshtein
from transformers import RobertaTokenizer, VisionEncoderDecoderModel

from benchmarks.photos import comparable
from grading.files.photos import pictures, rapid, reading, regions
from grading.files.photos.records import Line, Page, Word
from tests.photos import camera

MODEL = {
    "pretrained_model_name_or_path": "microsoft/trocr-base-handwritten",
    "revision": "eaacaf452b06415df8f10bb6fad3a4c11e609406",
}
MISSPELT = [
    "The *goverment will *recieve a *seperate report",
    "It is *definately *neccessary *becuase of the rain",
    "My *freind *beleives that the *enviroment matters",
    "They *finaly *arived at the *libary on *Wenesday",
    "We were *suprised by the *begining of the *bussiness",
    "I will wait *untill *tommorow for the *anwser *wich came",
]


class TrOCR:
    def __init__(self) -> None:
        self.tokenizer = RobertaTokenizer.from_pretrained(**MODEL)
        self.model = VisionEncoderDecoderModel.from_pretrained(**MODEL).eval()

    def __call__(self, strips: Sequence[np.ndarray]) -> list[tuple[Word, ...]]:
        squares = np.stack([Image.fromarray(strip).resize((384, 384), Image.Resampling.BILINEAR) for strip in strips])
        pixels = torch.tensor(squares)[:, None].expand(-1, 3, -1, -1) / 127.5 - 1
        tokens = self.model.generate(pixels, max_new_tokens=40, use_cache=True)
        lines = self.tokenizer.batch_decode(tokens, skip_special_tokens=True)
        # It learned from texts with a space before each mark of punctuation.
        words = (regex.findall(r" ?\S+", regex.sub(r" (?=[.,;:!?])", "", line).strip()) for line in lines)
        return [tuple(Word(word, 1) for word in line) for line in words]


def read(data: bytes, recognise: reading.Recogniser) -> str:
    """An upright page."""
    image = np.asarray(pictures.page(data, 0))
    boxes = regions.find(image)
    found = recognise([regions.strip(image, box) for box in boxes])
    lines = tuple(Line(words, tuple(map(tuple, box))) for words, box in zip(found, boxes, strict=True) if words)
    return reading.transcript([Page(lines)]).text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    paths = sorted(path for path in parser.parse_args().folder.iterdir() if path.suffix != ".txt")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "grading.settings")
    django.setup()
    trocr = TrOCR()
    truths = [comparable(path.with_suffix(".txt").read_text(encoding="utf-8"), "en") for path in paths]
    started = time.process_time()
    texts = [comparable(read(path.read_bytes(), trocr), "en") for path in paths]
    seconds = (time.process_time() - started) / len(paths)
    rate = sum(map(Levenshtein.distance, texts, truths)) / sum(map(len, truths))
    print(f"TrOCR: {rate:.1%} of characters wrong, {seconds:.0f} CPU s a page")

    sheet = camera.page([line.replace("*", "") for line in MISSPELT], "DkgHandwriting", 40, 1500)
    misspellings = set(regex.findall(r"\*(\w+)", " ".join(MISSPELT)))
    for name, recognise in (("TrOCR", trocr), ("RapidOCR", rapid.recognise)):
        text = read(camera.saved(sheet, "PNG"), recognise)
        print(f"{name} kept {len(misspellings & set(regex.split(r'[^A-Za-z]', text)))} of {len(misspellings)}:\n{text}")


if __name__ == "__main__":
    main()
