"""Making ready the data folder, the database and the broker, for the commands that need them."""

import os
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from grading.cli import add_folder_options
from grading.models import Job

MIGRATION_LOCK = int.from_bytes(b"zhupi")


class SiteCommand(BaseCommand):
    """A command that works on a site's data."""

    requires_system_checks = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        # A shortened --data-dir would be accepted here, though it has not chosen the folder.
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_folder_options(parser)


def prepare_folder() -> None:
    os.umask(0o077)  # Other users of this computer read nothing, even in a folder that was there before.
    try:
        settings.DATA_DIR.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(error) from error


def keep_secret_key() -> None:
    if settings.KEPT_SECRET_KEY:
        return
    try:
        with tempfile.NamedTemporaryFile("w", dir=settings.DATA_DIR, delete=False) as file:
            file.write(settings.SECRET_KEY)
        Path(file.name).replace(settings.SECRET_KEY_FILE)
    except OSError as error:
        raise _unusable(error) from error


def migrate() -> None:
    """Web processes that start together on PostgreSQL take turns."""
    with _database_errors():
        if connection.vendor == "postgresql":
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        if not _is_migrated():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        connection.close()


def require_site() -> None:
    with _database_errors():
        if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
            raise CommandError(f"There is no site in {settings.DATA_DIR}. Name its folder with --data-dir.")
        if not _is_migrated():
            raise CommandError("The database is not ready for this version of Zhupi. Run `zhupi serve` first.")


def prepare_broker() -> None:
    """Two processes that open a new broker file together fail, so its tables are made before workers start."""
    from grading.jobs.app import app

    if settings.CELERY_BROKER_URL.startswith("sqla+"):
        with app.connection_for_write() as broker:
            for queue in Job.Queue.values:
                app.amqp.queues[queue].bind(broker.default_channel).declare()


def _is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def _unusable(error: OSError) -> CommandError:
    return CommandError(f"Cannot keep data in {settings.DATA_DIR}: {error.strerror}.")


@contextmanager
def _database_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise CommandError(f"Cannot use the database {connection.settings_dict['NAME']}: {error}") from error
