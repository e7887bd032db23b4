"""The model-written passages of passages.toml, and a short way to mark against them."""

import tomllib
from pathlib import Path

import regex

from scoring import marking
from scoring.records import Passage

CASES = {
    case["id"]: case for case in tomllib.loads(Path(__file__).with_name("passages.toml").read_text("utf-8"))["passages"]
}


def passage(case, **changes):
    given = {
        "source_lang": case["from"],
        "target_lang": case["to"],
        "source": case["source"],
        "references": (case["reference"],),
    }
    return Passage(**given | changes)


def mark_alone(analyser, case, text, **changes):
    (analysis,) = analyser.analyse(passage(case, **changes), [text])
    return marking.mark_class({"script": analysis}, {}, 100).marks["script"]


def sentences_of(text):
    return regex.findall(r".+?(?:\. |\.$|。)", text)


def touching(mark, text, part, side="target"):
    start = text.index(part)
    return [f for f in mark.findings if f.side == side and f.start < start + len(part) and start < f.end]
