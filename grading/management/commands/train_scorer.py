import logging
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from language.pretrained import ModelUnavailableError


class Command(BaseCommand):
    help = "Rebuild the error finders and the network from the public data sets. Run it again to resume."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("data", type=Path, help="a folder with marked/, parallel/ and words/")
        parser.add_argument("--output", type=Path, required=True, metavar="FOLDER", help="set ZHUPI_WEIGHTS to it")
        parser.add_argument(
            "--work", type=Path, required=True, metavar="FOLDER", help="for about 35 GB of interim results"
        )
        parser.add_argument(
            "--without", action="append", default=[], metavar="DOCUMENT", help="keep it from the network"
        )

    def handle(self, *args: Any, data: Path, output: Path, work: Path, without: list[str], **options: Any) -> None:
        from scoring.training import scorer

        progress = logging.getLogger("scoring")
        progress.setLevel(logging.INFO)
        progress.addHandler(logging.StreamHandler())
        try:
            scorer.train(data, output, work, without)
        except (OSError, ModelUnavailableError) as error:
            raise CommandError(error) from error
        self.stdout.write(f"Saved {output}.")
