"""Where the scorer's own weights are."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

SHIPPED = Path(__file__).with_name("weights")
_preferred: list[Path] = []


def prefer(folders: Iterable[Path]) -> None:
    """From now on, this process looks in these folders first."""
    _preferred[:] = folders


def find(name: str) -> Path:
    """A file in a preferred folder, or in the folder ZHUPI_WEIGHTS, stands in for the shipped one of that name."""
    return next((path for folder in _folders() if (path := folder / name).exists()), SHIPPED / name)


def names(pattern: str) -> list[str]:
    return sorted({path.name for folder in _folders() for path in folder.glob(pattern)})


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def _folders() -> list[Path]:
    return [*_preferred, *map(Path, filter(None, [os.environ.get("ZHUPI_WEIGHTS")])), SHIPPED]
