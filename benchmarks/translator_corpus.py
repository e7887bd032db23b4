"""Assemble the training corpus of the shipped Chinese-English model from the public sets in docs/models.md.

python benchmarks/translator_corpus.py DATA OUTPUT

DATA holds parallel/zh-en, words and marked. OUTPUT receives train.tsv and valid.tsv.
"""

import gzip
import json
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

import regex

Pair = tuple[str, str]
SENTENCE_START = regex.compile(r"(?<=^\W*|[.?!] )[a-z]")
STAGE_DIRECTION = regex.compile(
    r"[(（](?:Laughter|Applause|Music|Cheers|Video|笑声?|掌声|鼓掌|音乐|观众笑声?|众笑)[)）]"
)
HELD_OUT = {"tatoeba": 500, "ntrex": 100}
REPEATS = {"tatoeba": 2, "ntrex": 2}


def read(path: Path) -> list[Pair]:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
        rows = [line.rstrip("\n").split("\t") for line in file]
    return [(row[0], row[1]) for row in rows[1:]]


def references(path: Path) -> list[Pair]:
    """The professional translations in a file of marked segments."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = map(json.loads, file)
        return list(dict.fromkeys((row["source"], text) for row in rows for text in row["references"].values()))


def usual_cases(pairs: list[Pair]) -> dict[str, str]:
    """The commonest spelling of each word, counted away from the start of a sentence."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for _, english in pairs:
        for word in regex.findall(r"(?<=[a-z,] )[A-Za-z]+", english):
            counts[word.lower()][word] += 1
    return {word: spellings.most_common(1)[0][0] for word, spellings in counts.items()}


def restore(english: str, cases: dict[str, str]) -> str:
    """Undo lower-casing and tokenisation."""
    english = regex.sub(r" (?=[,.?!;:%)]|'(?:s|t|d|m|re|ve|ll)\b|n't)|(?<=[$(]) ", "", english)
    english = regex.sub(r'" (.*?) "', r'"\1"', english)
    english = regex.sub(r"(?<!')\b[a-z]+\b(?!'t)", lambda word: cases.get(word[0], word[0]), english)
    return SENTENCE_START.sub(lambda letter: letter[0].upper(), english)


def first_sense(senses: str) -> str | None:
    """The first sense of a CC-CEDICT entry that is a translation, and not a definition or cross-reference."""
    for sense in regex.split(r"[/;]", regex.sub(r"\([^)]*\)", "", senses)):
        sense = " ".join(sense.split(",")[0].split()).removeprefix("to ")
        if regex.search(r"\b(variant|see|abbr|surname|sb|sth|classifier|used in)\b", sense):
            continue
        if regex.fullmatch(r"[A-Za-z][A-Za-z' -]*", sense) and len(sense.split()) <= 4:
            return sense
    return None


def plausible(pair: Pair) -> bool:
    """Whether the lengths could be those of a sentence and its translation."""
    chinese, english = map(len, pair)
    return chinese > 0 and english > 0 and 1.3 * chinese - 12 <= english <= 5.5 * chinese + 15


def main(data: Path, output: Path) -> None:
    parallel = data / "parallel" / "zh-en"
    sets = {name: read(parallel / f"{name}.train.tsv.gz") for name in ("ted", "tatoeba", "3am", "ntrex", "tico19")}
    cases = usual_cases(sets["ted"] + sets["tatoeba"] + sets["ntrex"])
    sets["msctd"] = [(zh, restore(en, cases)) for zh, en in read(parallel / "msctd.train.tsv.gz")]
    sets["ted"] = [(STAGE_DIRECTION.sub("", zh), STAGE_DIRECTION.sub("", en)) for zh, en in sets["ted"]]

    chance = random.Random(0)
    valid = [pair for pair in read(parallel / "ted.dev.tsv.gz") if len(pair[1].split()) <= 40][::2]
    for name, size in HELD_OUT.items():
        valid += chance.sample(sets[name], size)
    unseen = {zh for zh, _ in valid}

    train = []
    for name, pairs in sets.items():
        kept = [pair for pair in dict.fromkeys(pairs) if plausible(pair) and pair[0] not in unseen]
        train += kept * REPEATS.get(name, 1)
        print(f"{name}: {len(kept)} of {len(pairs)}", file=sys.stderr)
    train += [(zh, sense) for zh, en in read(data / "words" / "cedict.zh-en.tsv.gz") if (sense := first_sense(en))]
    train += [(zh, en.title()) for zh, en in read(data / "words" / "names.zh-en.train.tsv.gz") if en.isascii()]
    train += filter(plausible, references(data / "marked" / "wmt20-news.zh-en.jsonl.gz"))

    output.mkdir(parents=True, exist_ok=True)
    for name, pairs in ("train", train), ("valid", valid):
        lines = (f"{' '.join(zh.split())}\t{' '.join(en.split())}\n" for zh, en in [("zh", "en"), *pairs])
        (output / f"{name}.tsv").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
