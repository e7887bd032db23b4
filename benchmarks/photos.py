"""Character error rate and seconds a page of the photo reader.

python -m benchmarks.photos pages FOLDER       FOLDER/LANG-KIND/ holds pictures, each with a .txt of its text
python -m benchmarks.photos signs ml FILE      synthetic signs, from a TSV of sentences headed mal, asm, eng or zho
python -m benchmarks.photos sheets en FILE     synthetic photographs of printed pages, from the same kind of file
"""

import argparse
import gzip
import os
import random
import time
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import django
import numpy as np
import regex
from rapidfuzz.distance import Levenshtein

from grading.files.errors import FileError
from grading.files.photos import reading
from grading.files.photos.records import Transcript
from tests.photos import camera

FONTS = {
    "ml": ("Noto Sans Malayalam", "Noto Serif Malayalam", "Noto Sans Malayalam:bold", "Rachana", "Meera", "Manjari"),
    "as": ("Noto Sans Bengali", "Noto Serif Bengali", "Noto Sans Bengali:bold", "Lohit Assamese"),
    "en": ("Noto Serif", "Noto Sans", "Noto Serif:italic"),
    "zh": ("Noto Serif CJK SC", "Noto Sans CJK SC"),
}
COLUMNS = {"ml": "mal", "as": "asm", "en": "eng", "zh": "zho"}
SCRIPTS = {"ml": r"\p{Malayalam}", "as": r"\p{Bengali}।", "en": r"A-Za-z\d'", "zh": r"\p{Han}\d，。、"}
COLOURS = [("black", "white"), ("white", "#174a8b"), ("black", "#f2c80f"), ("white", "#1d6b3a"), ("#b3261e", "white")]
LOOK_ALIKES = str.maketrans("‘’“”—–\u09f7", "''\"\"--\u0964", "\u200c\u200d")
OLD_CHILLUS = dict(zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True))


@dataclass
class Sample:
    group: str
    name: str
    lang: str
    data: bytes
    text: str


def comparable(text: str, lang: str) -> str:
    """Case and punctuation count. Line breaks, character width, the style of a quote or dash, and joiners do not."""
    text = regex.sub("([ണനരലളക])്\u200d", lambda match: OLD_CHILLUS[match[1]], text)
    return ("" if lang == "zh" else " ").join(unicodedata.normalize("NFKC", text).translate(LOOK_ALIKES).split())


def pages(folder: Path) -> Iterator[Sample]:
    for path in sorted(folder.glob("*/*")):
        if path.suffix != ".txt":
            group, text = path.parent.name, path.with_suffix(".txt").read_text(encoding="utf-8")
            yield Sample(group, path.name, group.partition("-")[0], path.read_bytes(), text)


def sentences(path: Path, lang: str) -> list[str]:
    """Those that the language's fonts can show."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        header, *rows = (line.rstrip("\n").split("\t") for line in file)
    plain = regex.compile(rf"[{SCRIPTS[lang]}\u200c\u200d .,?!]{{20,140}}")
    return [text for row in rows if plain.fullmatch(text := row[header.index(COLUMNS[lang])].strip())]


def synthetic(kind: str, lang: str, path: Path, count: int, seed: int) -> Iterator[Sample]:
    texts, fonts = sentences(path, lang), [family for family in FONTS[lang] if camera.font_file(family)]
    chance = random.Random(seed)
    for number in range(count):
        family = fonts[number % len(fonts)]
        if kind == "signs":
            paragraphs, (ink, paper) = [chance.choice(texts)], chance.choice(COLOURS)
            size = chance.randint(32, 56)
            sheet = camera.page(paragraphs, family, size, 20 * size, ink=ink, paper=paper, centred=True)
            lens = {"slant": 0.1, "skew": 10, "blur": chance.uniform(0.8, 2), "noise": chance.uniform(4, 12)}
        else:
            paragraphs = [("" if lang == "zh" else " ").join(chance.sample(texts, 5)) for _paragraph in range(5)]
            sheet = camera.page(paragraphs, family, 30, 1400, columns=1 + number % 2)
            lens = {"blur": chance.uniform(0.8, 1.4)}
        photo = camera.photograph(sheet, chance.getrandbits(32), **lens).rotate(chance.randrange(4) * 90, expand=True)
        data = camera.saved(photo, quality=70)
        yield Sample(f"{lang} {kind}", f"{number} {family}", lang, data, "\n".join(paragraphs))


def distance_within(part: str, whole: str) -> int:
    """The edit distance from `part` to the stretch of `whole` that is most like it."""
    codes, steps = np.array(list(map(ord, whole)), int), np.arange(len(whole) + 1)
    costs = np.zeros(len(whole) + 1, int)
    for character in part:
        costs = np.concatenate([costs[:1] + 1, np.minimum(costs[1:] + 1, costs[:-1] + (codes != ord(character)))])
        costs = np.minimum.accumulate(costs - steps) + steps
    return int(costs.min())


def doubts_on_errors(found: Transcript, truth: str, lang: str) -> tuple[int, int, int, int]:
    """Words read, those marked doubtful, those misread, and those both."""
    word = regex.compile(r"\p{Han}|[^\s\p{Han}]+")
    matches = list(word.finditer(found.text))
    read, right = ([comparable(each, lang) for each in word.findall(text)] for text in (found.text, truth))
    wrong = {edit.src_pos for edit in Levenshtein.editops(read, right) if edit.tag != "insert"}
    marked = {
        i for i, match in enumerate(matches) if any(a < match.end() and match.start() < b for a, b in found.doubts)
    }
    return len(read), len(marked), len(wrong), len(wrong & marked)


def measure(sample: Sample, verbose: bool) -> list[float]:
    started, used = time.perf_counter(), sum(os.times()[:4])
    try:
        found = reading.read(sample.data, sample.lang)
    except FileError as error:
        print(f"{sample.name}: {error}")
        found = Transcript("", ())
    wall, processor = time.perf_counter() - started, sum(os.times()[:4]) - used
    truth = comparable(sample.text, sample.lang)
    read = comparable(found.text, sample.lang)
    errors = Levenshtein.distance(read, truth)
    # For references that leave out a table, or list headings last. Text that the reader adds between lines is free.
    by_line = sum(distance_within(comparable(line, sample.lang), read) for line in sample.text.split("\n"))
    if verbose:
        print(f"--- {sample.group} {sample.name}: {errors} / {len(truth)}, {processor:.1f} s\n{found.text}")
    return [errors, by_line, len(truth), processor, wall, *doubts_on_errors(found, sample.text, sample.lang)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=("pages", "signs", "sheets"))
    parser.add_argument("lang", nargs="?", choices=FONTS)
    parser.add_argument("path", type=Path)
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="print each reading")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "grading.settings")
    django.setup()
    if options.kind == "pages":
        samples = pages(options.path)
    else:
        samples = synthetic(options.kind, options.lang, options.path, options.count, options.seed)
    reading.read(camera.saved(camera.page(["Load the networks."], "Noto Serif")), "en")
    groups: dict[str, list[list[float]]] = {}
    for sample in samples:
        groups.setdefault(sample.group, []).append(measure(sample, options.verbose))
    print("| Set | Pages | Characters | Errors | By line | CPU s | Wall s | Slowest | Words marked | Misread words |")
    for group, rows in groups.items():
        errors, by_line, length, processor, wall, words, marked, wrong, caught = map(sum, zip(*rows, strict=True))
        print(
            f"| {group} | {len(rows)} | {length} | {errors / length:.1%} | {by_line / length:.1%} "
            f"| {processor / len(rows):.1f} "
            f"| {wall / len(rows):.1f} | {max(row[4] for row in rows):.1f} | {marked / max(words, 1):.0%} "
            f"| {wrong}, of which {caught} marked |"
        )


if __name__ == "__main__":
    main()
