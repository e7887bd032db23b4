"""The text that the transliterators learn from besides their word pairs, and their exact matches on a split.

python -m benchmarks.transliteration texts DATA FOLDER
python -m benchmarks.transliteration dev|test DATA [FOLDER_OF_MODELS]
"""

import sys
from collections import Counter
from pathlib import Path

import regex

from benchmarks.translator_corpus import read
from language.cleaning import clean
from translator import transliteration

SETS = {"as": "translit.en-as", "ml": "translit.en-ml", "zh": "names.zh-en"}
SCRIPTS = {"as": "Bengali", "ml": "Malayalam", "en": "Latin"}
COMMONEST = 25_000


def texts(data: Path, folder: Path) -> None:
    """For each language, all the words of the training sets, and the commonest of them."""
    paths = *data.glob("parallel/*/*.train.tsv.gz"), *data.glob("words/[dg]*"), data / "words/names.zh-en.train.tsv.gz"
    everything = "\n".join(cell for path in paths for pair in read(path) for cell in pair).lower()
    for lang, script in SCRIPTS.items():
        counts: Counter[str] = Counter()
        for word, count in Counter(regex.findall(rf"(?V1)[\p{{{script}}}\p{{Cf}}--\d]{{2,}}", everything)).items():
            counts[clean(word).text] += count
        (folder / f"words.{lang}.txt").write_text("\n".join(counts), encoding="utf-8")
        common = (word for word, _ in counts.most_common(COMMONEST))
        (folder / f"common.{lang}.txt").write_text("\n".join(common), encoding="utf-8")


def measure(split: str, data: Path, folder: Path) -> None:
    print("| | Words | Exact | Among the best 4 |\n|---|---|---|---|")
    for model in sorted(path.parent for path in folder.glob("??-??/card.json")):
        source, target = model.name.split("-")
        pairs = read(data / f"words/{SETS[target if source == 'en' else source]}.{split}.tsv.gz")
        pairs = [(word, latin) for latin, word in pairs] if source in ("as", "ml") else pairs
        found = transliteration.load(source, target, model).spellings([word for word, _ in pairs])
        shares = (sum(right in found[word][:count] for word, right in pairs) / len(pairs) for count in (1, 4))
        print(f"| {model.name} | {len(pairs):,} |" + "".join(f" {share:.1%} |" for share in shares), flush=True)


if __name__ == "__main__":
    task, *places = sys.argv[1:]
    if task == "texts":
        texts(*map(Path, places))
    else:
        measure(task, Path(places[0]), Path(places[1]) if places[1:] else transliteration.WEIGHTS)
