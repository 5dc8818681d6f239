"""Helpers for the paths and the manifests of packages."""

import posixpath
from collections.abc import Iterator
from typing import Any

from ..symbols import File

__all__ = ["as_table", "folders_above", "joined"]


def as_table(value: object) -> dict[str, Any]:
    """A manifest may hold anything where a table belongs."""
    return value if isinstance(value, dict) else {}


def joined(folder: str, path: str) -> str:
    """The top of a repository is the empty path."""
    whole = posixpath.normpath(posixpath.join(folder, path))
    return "" if whole == "." else whole


def folders_above(file: File) -> Iterator[str]:
    """Its own folder first."""
    folder = file.path
    while folder:
        folder = folder.rpartition("/")[0]
        yield folder
