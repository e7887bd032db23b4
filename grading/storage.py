"""Files that web processes and workers on any host share, through Django's storage. Backups hold all of them."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage


def put(name: str, content: IO[bytes]) -> None:
    """Store under exactly this name, replacing what an interrupted attempt left."""
    default_storage.delete(name)
    default_storage.save(name, File(content))


def put_files(folder: str, paths: Iterable[Path]) -> None:
    for path in paths:
        with path.open("rb") as content:
            put(f"{folder}/{path.name}", content)


def names_in(folder: str = "") -> Iterator[str]:
    """Every file below a folder of the storage."""
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    prefix = f"{folder}/" if folder else ""
    yield from (prefix + name for name in sorted(files))
    for name in sorted(folders):
        yield from names_in(prefix + name)


def local_copy(folder: str) -> Path:
    """A stored folder on this computer's disk. It is fetched once, so it must never change after it is stored."""
    copy = _cached(folder)
    if copy.exists():
        return copy
    if not (names := list(names_in(folder))):
        raise FileNotFoundError(f"The site's storage has no {folder}. Do all hosts have the same ZHUPI_FILES?")
    copy.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=copy.parent) as scratch:
        for name in names:
            path = Path(scratch, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            with default_storage.open(name) as stored, path.open("wb") as target:
                shutil.copyfileobj(stored, target)
        with suppress(OSError):  # Another worker on this computer was first.
            Path(scratch, folder).rename(copy)
    return copy


def remove(folder: str) -> None:
    for name in list(names_in(folder)):
        default_storage.delete(name)
    shutil.rmtree(_cached(folder), ignore_errors=True)


def _cached(folder: str) -> Path:
    return settings.DATA_DIR / "cache" / folder
