import json
import sys
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from grading.files import corpus, documents, sheets, tables
from grading.management.translating import TranslatorCommand, add_engine, chosen_engine

LINES_AT_ONCE = 2000


class Command(TranslatorCommand):
    help = "Translate standard input to standard output, line for line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_engine(parser)
        parser.add_argument("--glossary", type=Path, metavar="FILE", help="terms and their renderings, CSV or XLSX")
        parser.add_argument("--image", type=Path, metavar="FILE", help="translate a photo or scanned PDF instead")
        parser.add_argument("--json", action="store_true", help="add confidence, alternatives and word alignment")

    def handle(self, *args: Any, source_lang: str, target_lang: str, glossary: Path | None, **options: Any) -> None:
        terms = _read_glossary(glossary) if glossary else {}
        engine = chosen_engine(source_lang, target_lang, options)
        if options["image"]:
            lines = _read_image(options["image"], source_lang)
            self.stderr.write("\n".join(["Read as:", *lines]), str)
        else:
            lines = corpus.read_lines(sys.stdin.buffer.read(corpus.MAX_BYTES + 1))
        for start in range(0, len(lines), LINES_AT_ONCE):
            for draft in engine.draft(lines[start : start + LINES_AT_ONCE], terms):
                self.stdout.write(json.dumps(asdict(draft), ensure_ascii=False) if options["json"] else draft.text)


def _read_image(path: Path, lang: str) -> list[str]:
    from grading.files.photos.reading import read_paragraphs

    return read_paragraphs(documents.read_bytes(path), lang)


def _read_glossary(path: Path) -> dict[str, str]:
    terms = sheets.glossary(tables.read_tables(path.name, documents.read_bytes(path), sheets.GLOSSARY))
    return {term.source: term.accepted[0] for term in terms if term.accepted}
