"""A whole site in one ZIP: its rows as JSON lines, which either database can load, and every stored file."""

import io
import json
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from shutil import copyfileobj
from typing import IO, Any

from django.apps import apps
from django.core import serializers
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import FileField, Model
from django.utils import timezone

from grading import storage
from grading.models import Job, User, Worker

MANIFEST, ROWS, FILES = "zhupi-backup.json", "rows.jsonl", "files/"


class BackupError(Exception):
    pass


@dataclass
class Contents:
    rows: int
    files: int
    missing: list[str]
    """Files that rows name, and that the storage did not have."""


class _Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        # Django's own drops microseconds, and a deadline can fall between two of them.
        return o.isoformat() if isinstance(o, datetime) else super().default(o)


def back_up(target: Path) -> Contents:
    """The site may be running. `target` appears only when it is whole."""
    if target.exists():
        raise BackupError(f"{target} exists already. Choose another name.")
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        path = Path(scratch, target.name)
        path.touch(mode=0o600)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
            with zipped.open(ROWS, "w", force_zip64=True) as stream:
                rows, named = _write_rows(stream)
            # A file is stored before its row, so the files come second.
            stored = set(_write_files(zipped))
            manifest = {"made": timezone.now().isoformat(), "migrations": _migrations()}
            zipped.writestr(MANIFEST, json.dumps(manifest))
        path.rename(target)
    return Contents(rows, len(stored), sorted(named - stored))


def check(source: Path) -> None:
    """Before anything is written: is this a whole backup, of this version?"""
    try:
        with zipfile.ZipFile(source) as zipped:
            manifest = json.loads(zipped.read(MANIFEST))
            damaged = zipped.testzip()
        migrations = manifest["migrations"]
    except OSError:
        raise
    except Exception as error:  # zipfile passes on the errors of each decompressor.
        raise BackupError(f"{source} is not a Zhupi backup, or is damaged.") from error
    if damaged:
        raise BackupError(f"{source} is damaged, at {damaged}.")
    if migrations != _migrations():
        raise BackupError(
            f"{source} was made by another version of Zhupi, whose last migration is {', '.join(migrations)}. "
            "Restore it with that version, and then upgrade."
        )


@transaction.atomic
def restore(source: Path) -> Contents:
    """Into an empty, migrated site. Until the last step, no row is there."""
    if User.objects.exists():
        raise BackupError("This site is in use, and restoring never overwrites. Give it a new folder or database.")
    with zipfile.ZipFile(source) as zipped:
        files = [name for name in zipped.namelist() if name.startswith(FILES) and not name.endswith("/")]
        for name in files:
            with zipped.open(name) as content:
                storage.put(name.removeprefix(FILES), content)
        rows = 0
        with zipped.open(ROWS) as lines:
            for row in serializers.deserialize("jsonl", lines):
                row.save()
                rows += 1
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), _models()):
            cursor.execute(statement)
    Job.objects.update(woken_at=None, lease_until=timezone.now())
    return Contents(rows, len(files), [])


def _write_rows(stream: IO[bytes]) -> tuple[int, set[str]]:
    count = 0
    named: set[str] = set()
    with io.TextIOWrapper(stream, "utf-8", newline="") as text, _snapshot():
        for model in _models():
            rows = model._base_manager.order_by("pk")
            links = [field.name for field in model._meta.many_to_many]
            serializers.serialize("jsonl", rows.prefetch_related(*links).iterator(100), stream=text, cls=_Encoder)
            count += rows.count()
            for field in model._meta.fields:
                if isinstance(field, FileField):
                    named.update(filter(None, rows.values_list(field.name, flat=True)))
    return count, named


def _write_files(zipped: zipfile.ZipFile) -> Iterator[str]:
    for name in storage.names_in():
        try:
            with default_storage.open(name) as content, zipped.open(FILES + name, "w", force_zip64=True) as copy:
                copyfileobj(content, copy)
        except FileNotFoundError:  # Deleted since it was listed.
            continue
        yield name


@contextmanager
def _snapshot() -> Iterator[None]:
    """One moment's view of every table. `atomic` would take SQLite's write lock, and stop hand-ins."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _models() -> list[type[Model]]:
    return [model for model in apps.get_app_config("grading").get_models() if model is not Worker]


def _migrations() -> list[str]:
    return [name for _app, name in MigrationLoader(None).graph.leaf_nodes("grading")]
