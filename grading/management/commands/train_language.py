from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from grading.files import corpus, documents
from language import languages


class Command(BaseCommand):
    help = "Build a language's trigram model and CBOW vectors from your own text."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("text", type=Path, nargs="+", help="files with a sentence a line")
        parser.add_argument("--lang", required=True)
        parser.add_argument("--output", type=Path, required=True, metavar="FOLDER", help="set ZHUPI_WEIGHTS to it")

    def handle(self, *args: Any, text: list[Path], lang: str, output: Path, **options: Any) -> None:
        from scoring.training import language_models

        lines = []
        for path in text:
            try:
                lines += corpus.read_lines(documents.read_bytes(path, corpus.MAX_BYTES))
            except ValueError as error:
                raise CommandError(f"{path}: {error}") from error
        try:
            perplexity = language_models.train(lines, languages.code(lang), output)
        except (ValueError, OSError) as error:
            raise CommandError(error) from error
        self.stdout.write(f"Saved {output}: perplexity {perplexity:.0f} on held-out lines.")
