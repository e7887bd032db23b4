"""Where the scorer's own weights are."""

import hashlib
import os
from pathlib import Path

SHIPPED = Path(__file__).with_name("weights")


def find(name: str) -> Path:
    """A file in the folder ZHUPI_WEIGHTS stands in for the shipped one of the same name."""
    own = Path(os.environ.get("ZHUPI_WEIGHTS") or SHIPPED, name)
    return own if own.exists() else SHIPPED / name


def names(pattern: str) -> list[str]:
    return sorted({path.name for folder in (SHIPPED, find("")) for path in folder.glob(pattern)})


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]
