import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from grading.files import corpus
from grading.management.translating import TranslatorCommand


class Command(TranslatorCommand):
    help = "Spell the words of standard input in another script, line for line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--model", type=Path, metavar="FOLDER", help="one trained with --preset transliteration")

    def handle(self, *args: Any, source_lang: str, target_lang: str, model: Path | None, **options: Any) -> None:
        from translator import transliteration

        transliterator = transliteration.load(source_lang, target_lang, model)
        for line in transliterator.transliterate(corpus.read_lines(sys.stdin.buffer.read(corpus.MAX_BYTES + 1))):
            self.stdout.write(line)
