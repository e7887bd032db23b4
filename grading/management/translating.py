"""What the translator's commands share."""

import io
import sys
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from grading.files import corpus
from grading.files.errors import FileError
from language import languages
from language.pretrained import ModelUnavailableError
from translator import drafting
from translator.errors import TranslatorError


class TranslatorCommand(BaseCommand):
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--from", dest="source_lang", type=language, required=True, metavar="LANG")
        parser.add_argument("--to", dest="target_lang", type=language, required=True, metavar="LANG")

    def execute(self, *args: Any, **options: Any) -> str | None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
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
    parser.add_argument("--dictionary", type=Path, metavar="FILE", help="a table of words, for those the model lacks")
    parser.add_argument("--plain", action="store_true", help="leave names and unknown words as the model writes them")
    parser.add_argument("--phrase-based", action="store_true", help="use the phrase pairs of --model, not its network")


def chosen_engine(source_lang: str, target_lang: str, options: dict[str, Any]) -> drafting.Engine:
    """By the options of `add_engine`."""
    if options["phrase_based"]:
        return phrase_based(
            Path(options["model"] or drafting.shipped(source_lang, target_lang)), source_lang, target_lang
        )
    entries = corpus.read_paths([options["dictionary"]], source_lang, target_lang) if options["dictionary"] else []
    dictionary = dict(reversed(entries))  # A word's first entry counts.
    return drafting.load(source_lang, target_lang, options["model"], options["beam"], not options["plain"], dictionary)


def phrase_based(folder: Path, source_lang: str, target_lang: str) -> drafting.Engine:
    """The translator has the phrase pairs, and the scorer the trigram model."""
    from scoring import classic
    from translator.model import Model
    from translator.phrase_engine import PhraseEngine

    model, trigrams = Model.load(folder), classic.trigram_model(target_lang)
    model.card.expect(source_lang, target_lang)
    if not model.phrases:
        raise TranslatorError("This model has no phrase pairs. Train one with --phrases.")
    if not trigrams:
        raise TranslatorError(
            f"There is no trigram model of {target_lang}. Put one from train_language in ZHUPI_WEIGHTS."
        )
    return PhraseEngine(
        model.phrases,
        lambda written: trigrams.probabilities(classic.units(" ".join(written), target_lang)).tolist(),
        (source_lang, target_lang),
    )
