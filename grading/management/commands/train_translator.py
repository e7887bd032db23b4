from argparse import ArgumentParser
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from django.core.management.base import CommandError
from pydantic import ValidationError
from tqdm import tqdm

from grading.files import corpus, documents
from grading.management.translating import TranslatorCommand, add_corpus
from language.languages import NAMES, is_foreign
from translator import drafting
from translator.config import PRESETS, Architecture, Record, Regimen

Settings = TypeVar("Settings", bound=Record)


class Command(TranslatorCommand):
    help = "Train a translator on your own sentence pairs. Run the same command again to resume."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_corpus(parser)
        parser.add_argument("--output", type=Path, required=True, metavar="FOLDER")
        parser.add_argument("--valid", type=Path, nargs="+", help="validation pairs (default: held out of the corpus)")
        parser.add_argument("--preset", choices=PRESETS, help="default: attention-lstm, or fine-tune with --start")
        parser.add_argument("--start", metavar="FOLDER", help="continue from this trained model, or from 'shipped'")
        parser.add_argument(
            "--back-translate", type=Path, metavar="FILE", help="target-language text, a sentence a line"
        )
        parser.add_argument("--reverse", type=Path, metavar="FOLDER", help="the trained model that translates it back")
        parser.add_argument("--language-model", type=Path, metavar="FILE", help="such text, to start the decoder on")
        parser.add_argument(
            "--lexicon", type=Path, metavar="FILE", help="such text, whose words transliteration prefers"
        )
        for record in Architecture, Regimen:
            group = parser.add_argument_group(f"{record.__name__.lower()} (each overrides the preset)")
            for name, field in record.model_fields.items():
                kinds = field.annotation, *get_args(field.annotation)
                choices = next((get_args(kind) for kind in kinds if get_origin(kind) is Literal), None)
                switch: dict[str, Any] = {"nargs": "?", "const": True} if field.annotation is bool else {}
                group.add_argument(f"--{name.replace('_', '-')}", choices=choices, help=field.description, **switch)

    def handle(self, *args: Any, source_lang: str, target_lang: str, start: str | None, **options: Any) -> None:
        architecture, regimen = PRESETS[options["preset"] or ("fine-tune" if start else "attention-lstm")]
        if start and any(options[name] for name in Architecture.model_fields):
            raise CommandError("--start keeps that model's architecture. Leave the architecture's options out.")
        if bool(options["back_translate"]) != bool(options["reverse"]):
            raise CommandError("--back-translate and --reverse go together.")
        architecture, regimen = _overridden(architecture, options), _overridden(regimen, options)
        pairs = corpus.read_paths(options["corpus"], source_lang, target_lang)
        validation = corpus.read_paths(options["valid"], source_lang, target_lang) if options["valid"] else []
        self.stderr.write(f"Read {len(pairs):,} sentence pairs.", str)
        first = drafting.shipped(source_lang, target_lang) if start == "shipped" else Path(start) if start else None

        from translator import lexicon
        from translator.training import Job, Status, train

        known = _lines(options["lexicon"], target_lang) if options["lexicon"] else []
        monolingual = _lines(options["language_model"], target_lang) if options["language_model"] else []
        synthetic = (
            _synthetic(source_lang, target_lang, options["back_translate"], options["reverse"])
            if options["reverse"]
            else []
        )

        layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
        with tqdm(total=1, bar_format=layout, miniters=0, mininterval=0.2 if self.stderr.isatty() else 30) as bar:

            def watch(status: Status) -> None:
                bar.set_description_str(status.stage, refresh=False)
                if status.tokens:
                    checked = f", validation {status.curve[-1][2]:.3f}" if status.curve else ""
                    speed = status.tokens / status.seconds
                    bar.set_postfix_str(f"loss {status.loss:.3f}{checked}, {speed:,.0f} tokens/s", refresh=False)
                bar.update(status.progress - bar.n)

            job = Job(
                pairs,
                source_lang,
                target_lang,
                options["output"],
                architecture,
                regimen,
                validation,
                first,
                synthetic,
                monolingual,
            )
            try:
                status = train(job, watch)
            except KeyboardInterrupt:
                raise CommandError("Stopped. The same command resumes from the last checkpoint.") from None
        if known:
            lexicon.save(known, target_lang, job.folder)
        best = min(loss for _, _, loss in status.curve)
        early = " Validation had stopped improving." if status.progress < 1 else ""
        self.stdout.write(f"Saved {job.folder}: validation loss {best:.3f} after {status.tokens:,} tokens.{early}")


def _lines(path: Path, lang: str) -> list[str]:
    lines = [" ".join(line.split()) for line in corpus.read_lines(documents.read_bytes(path, corpus.MAX_BYTES))]
    if not any(lines) or is_foreign(corpus.sample(lines), lang):
        raise CommandError(f"{path} has no {NAMES[lang]} text.")
    return list(dict.fromkeys(filter(None, lines)))


def _synthetic(source_lang: str, target_lang: str, text: Path, reverse: Path) -> list[corpus.Pair]:
    from translator.engine import back_translated
    from translator.model import Model

    model = Model.load(reverse)
    model.card.expect(target_lang, source_lang)
    return back_translated(_lines(text, target_lang), model)


def _overridden(preset: Settings, options: dict[str, Any]) -> Settings:
    given = {name: options[name] for name in type(preset).model_fields if options[name] is not None}
    try:
        return preset.model_validate(preset.model_dump() | given)
    except ValidationError as error:
        problems = ("".join(f"--{str(n).replace('_', '-')}: " for n in e["loc"]) + e["msg"] for e in error.errors())
        raise CommandError("; ".join(problems)) from error
