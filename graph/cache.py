"""Tables that an answer read from a repository, kept for the next answer.

They lie in the snapshot's folder and go with it, so nothing outlasts the history that it came from.
"""

import secrets
from contextlib import suppress
from hashlib import sha1
from pathlib import Path
from typing import TypeVar

import polars as pl

from .table import Table
from .version import code_stamp

__all__ = ["Cache"]

T = TypeVar("T", bound=Table)

_LETTERS = str.maketrans("0123456789", "ghijklmnop")  # graph/folder.py knows no digits in a name


class Cache:
    """A folder that cannot be written, or a damaged file, only makes answers slower."""

    def __init__(self, snapshot: Path) -> None:
        self.folder = snapshot

    def get(self, table: type[T], key: str = "") -> T | None:
        """All the rows that were added under a key, or None if none ever were."""
        parts = []
        for file in sorted(self.folder.glob(f"{_stem(table, key)}_*.parquet")):
            with suppress(OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
                parts.append(pl.read_parquet(file, glob=False))
        return table.of(pl.concat(parts).unique(maintain_order=True)) if parts else None

    def add(self, table: type[T], rows: T, key: str = "") -> None:
        own = secrets.token_hex(6).translate(_LETTERS)
        draft = self.folder / f"{_stem(table, key)}_{own}.parquet.new"
        with suppress(OSError, pl.exceptions.PolarsError):
            rows.write_parquet(draft, statistics=False)
            draft.rename(draft.with_suffix(""))


def _stem(table: type[Table], key: str) -> str:
    digest = sha1(f"{code_stamp()} {key}".encode()).hexdigest()[:20]
    return f"cached_{table.NAME}_{digest.translate(_LETTERS)}"
