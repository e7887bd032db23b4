from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from grading.files import documents
from grading.files.errors import FileError
from grading.files.photos.records import check_language
from language import languages


class Command(BaseCommand):
    help = "Print the text of photos or scanned PDFs, a paragraph a line. Doubtful words go to standard error."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="the pages of one text, in order")
        parser.add_argument("--lang", required=True, help="zh, en, ml or as")

    def handle(self, *args: Any, files: list[Path], lang: str, **options: Any) -> None:
        from grading.files.photos import pictures, reading

        try:
            check_language(lang := languages.code(lang))
        except ValueError as error:
            raise CommandError(error) from error
        pages = []
        for path in files:
            try:
                data = documents.read_bytes(path)
                for index in range(pictures.count_pages(data)):
                    pages.append(page := reading.read_page(data, index, lang))
                    if not (page.lines or page.typed):
                        self.stderr.write(f"{path}: No text was found on page {index + 1}.")
            except FileError as error:
                raise CommandError(f"{path}: {error}") from error
        try:
            found = reading.transcript(pages)
        except FileError as error:
            raise CommandError(error) from error
        self.stdout.write(found.text)
        if found.doubts:
            self.stderr.write("Doubtful: " + " ".join(found.text[start:end] for start, end in found.doubts))
