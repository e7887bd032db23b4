"""Joey NMT's half of translator_speed.py, which runs it in Joey NMT's own environment."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from joeynmt.config import parse_global_args
from joeynmt.prediction import predict, prepare
from joeynmt.training import TrainManager


def configuration(folder: Path, size: int, batch_tokens: int, beam: int, steps: int) -> dict[str, Any]:
    """Input feeding is off, as it is in Zhupi, which also makes Joey NMT faster."""
    sides = {
        side: {"lang": lang, "level": "word", "voc_file": str(folder / f"units.{lang}")}
        for side, lang in (("src", "zh"), ("trg", "en"))
    }
    shared = {"type": "recurrent", "rnn_type": "lstm", "embeddings": {"embedding_dim": size}, "dropout": 0.2}
    return {
        "name": "speed", "joeynmt_version": "2.3.0", "model_dir": str(folder), "use_cuda": False,
        "data": {"train": str(folder / "train"), "dev": str(folder / "test"), "dataset_type": "plain", **sides},
        "training": {
            "optimizer": "adam", "scheduling": "exponential",
            "batch_size": batch_tokens, "batch_type": "token", "epochs": 1,
            "label_smoothing": 0.1, "clip_grad_norm": 1.0, "validation_freq": 10**6, "logging_freq": 10**6,
        },
        "testing": {
            "beam_size": beam, "beam_alpha": 1.0, "batch_size": 96, "batch_type": "sentence", "eval_metrics": [],
            "min_output_length": steps, "max_output_length": steps,
        },
        "model": {
            "tied_softmax": True,
            "encoder": {**shared, "hidden_size": size // 2, "bidirectional": True, "num_layers": 1},
            "decoder": {**shared, "hidden_size": size, "num_layers": 2, "attention": "luong", "input_feeding": False},
        },
    }  # fmt: skip


def main(folder: Path, *settings: int) -> None:
    args = parse_global_args(configuration(folder, *settings), rank=0, mode="train")
    model, train, test, _ = prepare(args, rank=0, mode="train")
    manager = TrainManager(0, model, folder, args.device, autocast=args.autocast, train_args=args.train)
    manager._save_checkpoint = lambda *arguments: None  # Zhupi's figure leaves saving out too.
    start = time.perf_counter()
    manager.train_and_validate(train, test)
    trained = time.perf_counter()
    predict(model, test, args.device, 0, args=args.test, autocast=args.autocast)
    figures = {
        "parameters": sum(parameter.numel() for parameter in model.parameters()),
        "tokens a second": manager.stats.total_tokens / (trained - start),
        "sentences a second": len(test) / (time.perf_counter() - trained),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
