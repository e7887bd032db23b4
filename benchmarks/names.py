"""The share of names that a model's drafts get right, as it writes them and once they are mended.

    python -m benchmarks.names SOURCE_LANG TARGET_LANG PAIRS.tsv.gz [MODEL]

Names are the words that the English recogniser finds on the English side. In Assamese or Malayalam, the right form is
the reference's word that is most like the name's sound, less its ending; a name with no such word is not counted.
"""

import sys
from pathlib import Path

from django.conf import settings
from rapidfuzz import fuzz, process
from sacrebleu import CHRF

from grading.files import corpus
from language import words
from language.cleaning import clean
from translator import drafting, entities, names, transliteration

ALIKE = 60


def expected(pairs: list[corpus.Pair], target_lang: str) -> list[list[str]]:
    found = entities.find([pair[target_lang == "en"] for pair in pairs], "en")
    parts = [
        [word.text for name in own for word in words.words(name.text, "en") if word.text.istitle()] for own in found
    ]
    if target_lang == "en":
        return parts
    sounds = transliteration.load("en", target_lang).spellings([part for own in parts for part in own])
    stems = ([names.stem(w.text, target_lang) for w in words.words(clean(text).text, target_lang)] for _, text in pairs)
    return [
        [
            best[0]
            for part in own
            if (best := process.extractOne(sounds[part][0], written, scorer=fuzz.ratio, score_cutoff=ALIKE))
        ]
        for own, written in zip(parts, stems, strict=True)
    ]


def main(source_lang: str, target_lang: str, path: str, model: str | None = None) -> None:
    pairs = corpus.read_paths([Path(path)], source_lang, target_lang)
    right = expected(pairs, target_lang)
    for mend in False, True:
        engine = drafting.load(source_lang, target_lang, model, mend=mend)
        texts = [draft.text for draft in engine.draft([source for source, _ in pairs])]
        hits = [name in clean(text).text for own, text in zip(right, texts, strict=True) for name in own]
        chrf = CHRF().corpus_score(texts, [[target for _, target in pairs]]).score
        print(f"{'Mended' if mend else 'Plain'}: {sum(hits) / len(hits):.1%} of {len(hits)} names; chrF {chrf:.1f}")


if __name__ == "__main__":
    settings.configure(USE_I18N=False)
    main(*sys.argv[1:])
