"""Training and search speed beside Joey NMT, and the time to draft a passage with the shipped model.

    python -m venv JOEY && JOEY/bin/pip install joeynmt==2.3.0 torch==2.13.0 'setuptools<80' importlib_metadata
    python benchmarks/translator_speed.py CORPUS.tsv JOEY/bin/python

Both toolkits get the same subwords, pairs, widths and depths, and train for one pass. Models so briefly trained would
write translations of different lengths, so in search both are made to write exactly STEPS units.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import torch

from translator import drafting, precision, search, vocabulary
from translator.batches import Examples, Pair
from translator.config import Architecture, Card, Regimen
from translator.engine import TrainedEngine
from translator.model import Model
from translator.trainer import Trainer

SIZE, UNITS, BATCH_TOKENS, BEAM, STEPS = 384, 8000, 2048, 3, 20
TRAINING_PAIRS, SEARCHED = 3000, 384
PASSAGE = [
    "中国是茶的故乡，也是茶文化的发源地。",
    "几千年来，喝茶一直是中国人日常生活的一部分。",
    "无论是在城市还是在农村，人们都喜欢用茶来招待客人。",
    "随着经济的发展，越来越多的年轻人开始关注健康的生活方式。",
    "他们认为，喝茶不仅对身体有好处，还能让人放松心情。",
    "去年，这个城市新开了120家茶馆。",
    "有些茶馆还提供图书和音乐，吸引了许多大学生。",
    "政府希望通过发展旅游业来帮助农民增加收入。",
    "如今，中国的茶叶已经出口到世界上一百多个国家和地区。",
    "茶已经成为连接不同文化的一座桥梁。",
]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def training_speed(model: Model, pairs: list[Pair], regimen: Regimen) -> float:
    """As for Joey NMT, loading the pairs and building the optimiser are left out."""
    trainer = Trainer(model, Examples(model, [(source, {}, target) for source, target in pairs]), regimen)
    taken = seconds(lambda: [trainer.step(0) for _ in range(trainer.total_steps)])
    return trainer.tokens / taken


def search_speed(model: Model, sources: list[str]) -> float:
    """From text to drafts, with their alternatives and alignment."""
    search.LENGTH_RATIO, search.LENGTH_MARGIN = 0, STEPS
    model.decoder.bias.data[vocabulary.END] = -1000
    engine = TrainedEngine(model, BEAM)
    return len(sources) / seconds(lambda: engine.translate(sources, {}))


def joey(python: str, model: Model, sets: dict[str, list[Pair]]) -> dict[str, float]:
    """Joey NMT is given its text already cut into subwords."""
    assert model.source
    with tempfile.TemporaryDirectory() as folder:
        for side, (lang, units) in enumerate((("zh", model.source), ("en", model.target))):
            Path(folder, f"units.{lang}").write_text("\n".join(units.pieces), encoding="utf-8")
            for name, pairs in sets.items():
                encoded = units.encode([pair[side] for pair in pairs])
                lines = (" ".join(units.pieces[unit] for unit in row) + "\n" for row in encoded)
                Path(folder, f"{name}.{lang}").write_text("".join(lines), encoding="utf-8")
        script = Path(__file__).with_name("translator_joey.py")
        command = [python, str(script), folder, *map(str, (SIZE, BATCH_TOKENS, BEAM, STEPS))]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def main(corpus: Path, python: str) -> None:
    engine = drafting.load("zh", "en")
    times = [seconds(lambda: engine.draft(PASSAGE)) for _ in range(6)]
    print(f"{torch.get_num_threads()} threads. A passage of 10 sentences, warm: {median(times[1:]):.2f} s", flush=True)

    rows = [line.split("\t") for line in corpus.read_text(encoding="utf-8").split("\n")[1:-1]]
    pairs = random.Random(0).sample([(zh, en) for zh, en in rows if 4 < len(en.split()) <= 40], 30_000)
    sets = {"train": pairs[:TRAINING_PAIRS], "test": pairs[-SEARCHED:]}
    card = Card(source_lang="zh", target_lang="en", architecture=Architecture(size=SIZE, heads=6), carries=False)
    source, target = (vocabulary.Subwords.learn(side, UNITS) for side in zip(*pairs, strict=True))
    regimen = Regimen(epochs=1, batch_size=BATCH_TOKENS)
    plain = regimen.model_copy(update={"precision": "float32", "negatives": 0, "optimiser": "adam"})
    precision.keep_freed_memory()
    model = Model(card, source, target)
    ours = {
        "parameters": sum(parameter.numel() for parameter in model.parameters()),
        "tokens a second": training_speed(model, sets["train"], regimen),
        "tokens a second, float32, Adam, full softmax": training_speed(
            Model(card, source, target), sets["train"], plain
        ),
        "sentences a second": search_speed(model, [source for source, _ in sets["test"]]),
    }
    theirs = joey(python, model, sets)
    print(f"{'':46}{'Zhupi':>12}{'Joey NMT':>12}{'ratio':>7}")
    for name, figure in ours.items():
        other = theirs[name.split(",")[0]]
        print(f"{name:46}{figure:12,.0f}{other:12,.0f}{figure / other:7.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
