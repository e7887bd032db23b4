"""Which examples each route learns from."""

import zlib
from pathlib import Path

from scoring.records import Route
from scoring.training import corpus, synthetic
from scoring.training.corpus import Example

# The multilingual model reads a third as fast as the English one, so it gets a sample of the larger sets.
SAMPLED_FOR_SOURCE = {"wmt20-news": 0.25, "wmt21-news": 0.3, "wmt21-ted": 0.3, "biomedical": 0.0, "students.en-ru": 0.4}
SYNTHETIC_ENGLISH_FOR_SOURCE = 0.3


def examples(folder: Path) -> dict[Route, list[Example]]:
    marked = [example for name in corpus.MQM_SETS for example in corpus.mqm(folder, name)]
    made = synthetic.examples(folder, marked)
    students = [*corpus.chinese_students(folder), *corpus.russian_students(folder)]
    return {
        "reference": marked + [example for example in made if example.target_lang == "en"],
        "source": [e for e in marked + students if _drawn(e.document, SAMPLED_FOR_SOURCE.get(e.corpus, 1))]
        + [e for e in made if e.target_lang != "en" or _drawn(e.source, SYNTHETIC_ENGLISH_FOR_SOURCE)],
    }


def _drawn(key: str, share: float) -> bool:
    return zlib.adler32(key.encode()) * 2_654_435_761 % 2**32 < share * 2**32
