"""The stand-in scorer, which a script's own words can hold up or bring down."""

import os
import time

from django.conf import settings

from scoring.messages import MESSAGES
from tests.grading.school import FakeAnalyser, fake_mark, fake_mark_class

MESSAGES["fake"] = ("Check this word.", "请检查这个词。")

ARITHMETIC = os.environ.get("STAND_IN_ARITHMETIC", "int8")

mark_class = fake_mark_class


class Analyser(FakeAnalyser):
    def __init__(self, weights, speller):
        pass

    def analyse(self, passage, texts):
        for text in texts:
            if "SEGFAULT" in text:
                os._exit(139)
            if "SLOW" in text:
                with (settings.DATA_DIR / "held").open("a") as held:
                    held.write(f"{os.getpid()}\n")
                while not (settings.DATA_DIR / "go").exists():
                    time.sleep(0.05)
        return super().analyse(passage, texts)


def mark_late(analysis, frozen, scale):
    return fake_mark(analysis, scale)


def near_identical(analyses):
    return []
