"""The folder of each source's state. Each run replaces a state, but only adds to the facts."""

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import asdict, fields
from pathlib import Path

from ...graph.errors import CommitkgError
from ...graph.folder import STATE, next_number, own_folders
from ..sources.git.source import GitSource
from ..sources.source import Source
from ..sources.texts.source import TextSource
from .files import write_durably

__all__ = [
    "damaged_source", "free_name", "load_sources", "recover_sources", "save_source",
    "start_state", "state_folder",
]  # fmt: skip


def state_folder(graph: Path, source: Source) -> Path:
    return graph / "sources" / source.state


def start_state(graph: Path, source: Source) -> Path:
    """Give a source a new folder. It counts for nothing until the source is saved."""
    source.state = f"{source.name}.{next_number(graph / 'sources')}"
    state_folder(graph, source).mkdir(parents=True)
    return state_folder(graph, source)


def save_source(graph: Path, source: Source) -> None:
    write_durably(state_folder(graph, source) / "source.json", json.dumps(asdict(source)).encode())


def load_sources(graph: Path, states: Iterable[str]) -> list[Source]:
    return [_load(graph / "sources" / state) for state in states]


def _load(folder: Path) -> Source:
    """Format 1 stored the fields of every kind for each source, so others are passed over."""
    try:
        stored = json.loads((folder / "source.json").read_bytes())
        kind = GitSource if stored["format"] == "git" else TextSource
        return kind(**{f.name: stored[f.name] for f in fields(kind) if f.name in stored})
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        raise damaged_source(folder) from None


def damaged_source(folder: Path) -> CommitkgError:
    return CommitkgError(
        f"{folder} is damaged. Restore it, or move it away, run `commitkg ingest --rebuild` and "
        "ingest that source again."
    )


def recover_sources(graph: Path) -> list[Source]:
    """The newest saved state of each source, for when the manifest is lost."""
    folders = own_folders(graph / "sources", STATE)
    states = [folder.name for folder in folders if (folder / "source.json").exists()]
    return list({source.name: source for source in load_sources(graph, states)}.values())


def free_name(wanted: str, taken: Collection[str]) -> str:
    """A name that is safe in a path and an IRI, and that no other source has in any case."""
    name = stem = re.sub(r"[^\w.+-]+", "-", wanted).strip(".-")[:60] or "source"
    number = 1
    while name.lower() in {other.lower() for other in taken}:
        number += 1
        name = f"{stem}-{number}"
    return name
