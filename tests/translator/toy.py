"""A made-up language pair in which the translation is the source backwards, in other words."""

import random

from translator.config import Architecture, Regimen
from translator.training import Job

WORDS = dict(zip("一二三四五", ["red", "green", "blue", "black", "white"], strict=True))


def pairs(count=400, seed=0):
    chance = random.Random(seed)
    sources = [chance.choices(list(WORDS), k=chance.randint(2, 4)) for _ in range(count)]
    return [(" ".join(source), " ".join(WORDS[word] for word in reversed(source))) for source in sources]


def job(folder, corpus=None, regimen=(), **architecture):
    design = {"size": 32, "heads": 2, "decoder_layers": 1, "dropout": 0, "units": "words", "beam": 3}
    settings = {"epochs": 12, "batch_size": 160, "learning_rate": 0.02, "validations": 3, "precision": "float32"}
    return Job(
        corpus or pairs(),
        "zh",
        "en",
        folder,
        Architecture(**design | architecture),
        Regimen(**settings | dict(regimen)),
    )
