"""The repositories and texts that a user's arguments name."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..graph.errors import CommitkgError
from ..graph.folder import is_graph
from .sources.git.repository import is_repository
from .sources.git.urls import is_url, redact
from .sources.texts import MAX_BYTES
from .sources.texts.source import Pasted, TextPlan

__all__ = ["Given", "Place", "expand", "read_file"]

Given = str | os.PathLike[str] | Pasted


@dataclass(frozen=True)
class Place:
    """Where a repository is."""

    where: str  # a path, or a URL that may hold credentials
    named: bool = True  # if not, it was found inside a folder that the user named


def expand(item: Given) -> Iterator[Place | TextPlan]:
    """What one argument names."""
    if isinstance(item, Pasted):
        yield TextPlan(item.name, None, item.data)
    elif (name := os.fspath(item)) == "-":
        yield TextPlan("standard input", None, sys.stdin.buffer.read(MAX_BYTES + 1))
    elif is_url(name):
        yield Place(name)
    elif not name or not (path := Path(os.path.expanduser(name))).exists():
        raise CommitkgError(
            f"There is no file or folder {redact(name, name)!r}. "
            "Name a repository, its URL, a text file or a folder of them."
        )
    elif not path.is_dir():
        yield read_file(path)
    elif found := list(_walk(path.resolve(), path.resolve())):
        yield from found
    else:
        raise CommitkgError(
            f"{name} is no repository and holds no file. Name a repository's top folder."
        )


def read_file(path: Path) -> TextPlan:
    with path.open("rb") as file:
        location = str(path.resolve()) if path.is_file() else None  # a pipe has no lasting place
        return TextPlan(path.name, location, file.read(MAX_BYTES + 1))


def _walk(path: Path, top: Path) -> Iterator[Place | TextPlan]:
    if is_repository(path):
        yield Place(str(path.parent if path.name == ".git" else path), named=path == top)
        return
    for child in sorted(path.iterdir()):
        if child.name.startswith("."):
            continue
        if child.is_file():
            yield replace(read_file(child), folder=top)
        elif child.is_dir() and not child.is_symlink() and not is_graph(child):
            yield from _walk(child, top)
