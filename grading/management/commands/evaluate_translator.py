import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from grading.files import corpus, documents
from grading.management.translating import TranslatorCommand, add_corpus, add_engine, chosen_engine


class Command(TranslatorCommand):
    help = "Report BLEU, chrF, TER, METEOR, RIBES and word F-measure on a test set, overall and by length."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_corpus(parser)
        add_engine(parser)
        parser.add_argument("--translations", type=Path, metavar="FILE", help="score these lines, and run no model")
        parser.add_argument("--json", action="store_true", help="print the figures as JSON")

    def handle(self, *args: Any, source_lang: str, target_lang: str, translations: Path | None, **options: Any) -> None:
        from translator import evaluation

        sources, references = zip(*corpus.read_paths(options["corpus"], source_lang, target_lang), strict=True)
        if translations:
            hypotheses = corpus.read_lines(documents.read_bytes(translations, corpus.MAX_BYTES))
            if len(hypotheses) != len(references):
                raise CommandError(f"{translations} has {len(hypotheses)} lines, for {len(references)} sentence pairs.")
        else:
            engine = chosen_engine(source_lang, target_lang, options)
            hypotheses = [draft.text for draft in engine.draft(sources)]
        found = evaluation.report(hypotheses, references, target_lang)
        if options["json"]:
            self.stdout.write(json.dumps(found))
            return
        self.stdout.write(f"{'Words':<8}{'Sentences':>9}" + "".join(f"{name:>8}" for name in evaluation.METRICS))
        for band, row in found.items():
            self.stdout.write(
                f"{band:<8}{row['sentences']:>9}" + "".join(f"{row[m]:>8.1f}" for m in evaluation.METRICS)
            )
