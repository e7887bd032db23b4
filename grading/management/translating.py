"""What the translator's three commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from grading.files.errors import FileError
from language import languages
from language.pretrained import ModelUnavailableError
from translator.errors import TranslatorError


class TranslatorCommand(BaseCommand):
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--from", dest="source_lang", type=language, required=True, metavar="LANG")
        parser.add_argument("--to", dest="target_lang", type=language, required=True, metavar="LANG")

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (FileError, TranslatorError, ModelUnavailableError, OSError) as error:
            raise CommandError(error) from error


def language(typed: str) -> str:
    try:
        return languages.code(typed)
    except ValueError as error:
        raise ArgumentTypeError(error) from error


def add_corpus(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, nargs="+", help="a table of sentence pairs, or two text files")


def add_engine(parser: ArgumentParser) -> None:
    parser.add_argument("--model", help="a trained folder, or a pretrained model's folder or hub name")
    parser.add_argument("--beam", type=int, choices=range(1, 33), metavar="WIDTH", help="beam width, 1 to 32")
