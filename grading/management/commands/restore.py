from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from grading import backups
from grading.management import site


class Command(site.SiteCommand):
    help = "Fill a new data folder or database from a file that `backup` wrote."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        try:
            backups.check(file)
            site.prepare_folder()
            site.migrate()
            contents = backups.restore(file)
        except backups.BackupError as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"Cannot restore {file}: {error}") from error
        self.stdout.write(f"Restored {contents.rows} rows and {contents.files} files. Start the site with `serve`.")
