from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from grading import backups
from grading.management import site


class Command(site.SiteCommand):
    help = "Write the whole site to one ZIP file: accounts, scripts, marks, uploads and models. It may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path, help="a new file")

    def handle(self, file: Path, **options: Any) -> None:
        site.require_site()
        try:
            contents = backups.back_up(file)
        except backups.BackupError as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {contents.rows} rows and {contents.files} files to {file}.")
        if contents.missing:
            raise CommandError(
                f"The backup lacks {len(contents.missing)} files that are not in the site's storage, such as "
                f"{contents.missing[0]}. Check ZHUPI_FILES."
            )
