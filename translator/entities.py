"""Finding the names of people, places and institutions, with pretrained recognisers."""

import os
from collections.abc import Sequence
from functools import cache
from typing import Any

from language.linear import DEVICE
from language.pretrained import ENGLISH_NER
from language.words import Word, tagged

RECOGNISED = ("en", "zh")
SURE = 0.7
FOREIGN_NAME = "nrt"


def find(texts: Sequence[str], lang: str) -> list[list[Word]]:
    """Each text is at most a sentence. In Chinese, only the names that are written by their sound."""
    if lang == "zh":
        return [[word for word, tag in tagged(text) if tag == FOREIGN_NAME and len(word.text) > 1] for text in texts]
    order = sorted(set(filter(str.strip, texts)), key=len)
    found = dict(zip(order, _recogniser()(order, batch_size=16), strict=True)) if order else {}
    return [
        [
            Word(text[entity["start"] : entity["end"]], entity["start"], entity["end"])
            for entity in found.get(text, [])
            if entity["entity_group"] != "MISC" and entity["score"] > SURE
        ]
        for text in texts
    ]


@cache
def _recogniser() -> Any:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from transformers import AutoModelForTokenClassification, PreTrainedTokenizerFast, logging, pipeline

    logging.disable_progress_bar()
    folder = ENGLISH_NER.folder()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), pad_token="[PAD]", model_max_length=512
    )
    model = AutoModelForTokenClassification.from_pretrained(folder)
    return pipeline("token-classification", model, tokenizer=tokenizer, aggregation_strategy="first", device=DEVICE)
