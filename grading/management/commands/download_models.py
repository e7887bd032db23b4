from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from language.pretrained import INDIC, USUAL, ModelUnavailableError


class Command(BaseCommand):
    help = "Download the pretrained models now, or into a folder to carry to a computer that is offline."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, nargs="?", help="set ZHUPI_MODELS to it afterwards")
        parser.add_argument("--indic", action="store_true", help="also those for Assamese and Malayalam (2.1 GB)")

    def handle(self, *args: Any, folder: Path | None, indic: bool, **options: Any) -> None:
        for model in (*USUAL, *INDIC) if indic else USUAL:
            try:
                self.stdout.write(f"{model.name}: {model.download(folder / model.short_name if folder else None)}")
            except ModelUnavailableError as error:
                raise CommandError(error) from error
