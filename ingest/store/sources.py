"""Sources, and their state: what a run replaces, where facts are only ever added to."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ...graph.errors import CommitkgError

__all__ = [
    "Pasted",
    "Source",
    "damaged_source",
    "free_name",
    "load_sources",
    "recover_sources",
    "write_durably",
]


@dataclass(frozen=True)
class Pasted:
    """A text that is in no file."""

    name: str
    data: bytes


@dataclass
class Source:
    name: str
    format: str  # git, or the form of a text
    location: str | None  # a path, or a URL with no credentials
    fingerprint: str = ""  # if this is unchanged, there is nothing to read
    state: str = ""  # the name of the folder that holds its tables
    commits: int = 0
    notes: list[str] = field(default_factory=list)
    url: str | None = None  # the forge's page
    # Of a repository.
    root: str | None = None
    objects: str | None = None  # the git directory
    tips: list[str] = field(default_factory=list)  # empty for a shallow clone
    revs: list[str] = field(default_factory=list)
    diffs: bool = True
    depth: int = 0  # how far its commits' changes are read
    boundary: list[str] = field(default_factory=list)  # a shallow clone's oldest commits
    incomplete: bool = False  # objects were missing
    mailmap: str = ""
    # Of a text: the project that it is about, where it says so.
    project: str | None = None

    @property
    def is_text(self) -> bool:
        return self.format != "git"

    @property
    def id(self) -> str:
        return f"{'source' if self.is_text else 'repository'}/{self.name}"

    def folder(self, graph: Path) -> Path:
        return graph / "sources" / self.state

    def start_state(self, graph: Path) -> Path:
        """A new folder for its tables. It counts for nothing until `save` has been called."""
        self.state = f"{self.name}.{time.time_ns()}"
        self.folder(graph).mkdir(parents=True)
        return self.folder(graph)

    def save(self, graph: Path) -> None:
        write_durably(self.folder(graph) / "source.json", json.dumps(asdict(self)).encode())


def load_sources(graph: Path, states: Iterable[str]) -> list[Source]:
    sources = []
    for folder in (graph / "sources" / state for state in states):
        try:
            sources.append(Source(**json.loads((folder / "source.json").read_bytes())))
        except (FileNotFoundError, ValueError, TypeError):
            raise damaged_source(folder) from None
    return sources


def damaged_source(folder: Path) -> CommitkgError:
    return CommitkgError(
        f"{folder} is damaged. Restore it, or move it away, run `commitkg ingest --rebuild` and "
        "ingest that source again."
    )


def recover_sources(graph: Path) -> list[Source]:
    """The newest saved state of each source, for when the manifest is lost."""
    states = sorted(path.parent.name for path in graph.glob("sources/*/source.json"))
    return list({source.name: source for source in load_sources(graph, states)}.values())


def free_name(wanted: str, taken: Collection[str]) -> str:
    """A name that is safe in a path and an IRI, and that no other source has in any case."""
    name = stem = re.sub(r"[^\w.+-]+", "-", wanted).strip(".-")[:60] or "source"
    number = 1
    while name.lower() in {other.lower() for other in taken}:
        number += 1
        name = f"{stem}-{number}"
    return name


def write_durably(path: Path, data: bytes) -> None:
    """Replace a file in one step, which a crash either completes or leaves undone."""
    draft = path.with_name(path.name + ".new")
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
