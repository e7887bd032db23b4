"""Malayalam and Assamese, read by the Tesseract program."""

import io
import os
import shutil
import subprocess
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import regex
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from grading.files.errors import FileError
from grading.files.photos import regions
from grading.files.photos.records import TESSERACT_LANGUAGES, Word

SURE = 0.75
"""A word with less confidence than this is doubtful."""
TIMEOUT_SECONDS = 300
CONFIG = Path(__file__).with_name("tesseract.config")
RAW_LINE = ("--psm", "13")

_CHILLUS = dict(zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True))


def check_installed(lang: str) -> None:
    name = TESSERACT_LANGUAGES[lang]
    command = {"command": f"sudo apt install tesseract-ocr tesseract-ocr-{name}", "file": f"{name}.traineddata"}
    if not shutil.which("tesseract"):
        message = _("This language is read by Tesseract, which is not installed. On Debian or Ubuntu, run: %(command)s")
        raise FileError(message % command)
    if name not in _run("--list-langs").split():
        message = _("Tesseract lacks its data for this language, %(file)s. On Debian or Ubuntu, run: %(command)s")
        raise FileError(message % command)


def recognise(strips: Sequence[np.ndarray], lang: str) -> list[tuple[Word, ...]]:
    """The words of each grey strip. They go as the pages of one TIFF, since starting Tesseract is slow."""
    if not strips:
        return []
    first, *others = (
        ImageOps.expand(Image.fromarray(_trimmed(regions.unslanted(strip))), (8, 0), fill=255) for strip in strips
    )
    tiff = io.BytesIO()
    first.save(tiff, "TIFF", save_all=True, append_images=others, dpi=(300, 300))
    table = _run("stdin", "stdout", "-l", TESSERACT_LANGUAGES[lang], *RAW_LINE, str(CONFIG), given=tiff.getvalue())
    lines: list[list[Word]] = [[] for _strip in strips]
    for row in table.split("\n")[1:]:
        cells = row.split("\t")
        if len(cells) == 12 and (text := _standard(cells[11].strip())):
            words, confidence = lines[int(cells[1]) - 1], float(cells[10]) / 100
            words.append(Word(" " * bool(words) + text, confidence, confidence < SURE))
    return list(map(tuple, lines))


def _trimmed(strip: np.ndarray) -> np.ndarray:
    """Tesseract reads a stray mark into a wide margin."""
    inked = np.flatnonzero(strip.min(axis=0) < 140)
    return strip[:, max(0, inked[0] - 2) : inked[-1] + 3] if len(inked) else strip


def _standard(word: str) -> str:
    """As keyboards now type it. Tesseract builds a chillu from three characters, scatters invisible non-joiners, and
    ends an Assamese sentence with a currency sign that looks like the full stop."""
    word = word.replace("\u09f7", "\u0964")
    word = regex.sub("([ണനരലളക])്\u200d", lambda match: _CHILLUS[match[1]], word)
    return unicodedata.normalize("NFC", regex.sub(r"^[\u200c\u200d]+|[\u200c\u200d]+(?!\p{L})", "", word))


def _run(*arguments: str, given: bytes = b"") -> str:
    # Its threads cost more than they save on single lines.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    done = subprocess.run(
        ["tesseract", *arguments], input=given, capture_output=True, env=environment, timeout=TIMEOUT_SECONDS
    )
    if done.returncode:
        raise FileError(_("Tesseract failed: %(reason)s") % {"reason": done.stderr.decode(errors="replace")[-300:]})
    return done.stdout.decode()
