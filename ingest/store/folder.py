"""Changing a graph's folder: one writer at a time, and one atomic swap at the end."""

import errno
import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import portalocker

from ...graph.errors import CommitkgError
from ...graph.snapshot import FORMAT, MANIFEST
from .sources import write_durably

__all__ = ["sweep", "swap", "writing"]

_NOW = portalocker.LockFlags.EXCLUSIVE | portalocker.LockFlags.NON_BLOCKING


@contextmanager
def writing(graph: Path) -> Iterator[None]:
    """Hold the folder's lock. A lack of memory or a failure of the disk becomes a message."""
    marked = (graph / "lock").is_file() or (
        (graph / MANIFEST).exists() and (graph / "facts").exists()
    )
    if graph.is_file() or (not marked and any(graph.glob("*"))):
        raise CommitkgError(
            f"{graph} holds other things than a graph. Name a new folder with --graph."
        )
    if re.search("[\ud800-\udfff]", str(graph)):  # Polars and Oxigraph cannot open it
        raise CommitkgError(f"The path {graph} is not UTF-8. Name another folder with --graph.")
    try:
        graph.mkdir(parents=True, exist_ok=True)
        with (graph / "lock").open("ab") as lock:
            try:
                portalocker.lock(lock, _NOW)
            except portalocker.LockException:
                raise CommitkgError(
                    f"Another ingest is writing to {graph}. Run again when it has ended."
                ) from None
            if not (graph / ".gitignore").exists():
                write_durably(graph / ".gitignore", b"*\n")
            yield
    except MemoryError:
        raise CommitkgError(
            "There is not enough memory. The graph is as it was. Free some and run again."
        ) from None
    except OSError as error:
        full = error.errno == errno.ENOSPC or "No space left" in str(error)
        step = "Free some space" if full else "Put that right"
        raise CommitkgError(f"{error}. The graph is as it was. {step} and run again.") from error


def swap(graph: Path, snapshot: Path, **entries: Any) -> None:
    """Make a finished snapshot the current one."""
    (snapshot / "lease").touch()
    files = (
        path
        for path in snapshot.rglob("*")
        if path.suffix in {".parquet", ".sst"} or path.name == "CURRENT"
    )
    sizes = {path.relative_to(snapshot).as_posix(): path.stat().st_size for path in files}
    manifest = {"format": FORMAT, "snapshot": snapshot.name, **entries, "sizes": sizes}
    write_durably(graph / MANIFEST, json.dumps(manifest, indent=1).encode())


def sweep(folder: Path, keep: set[str]) -> None:
    """Remove what the folder holds besides `keep`, except snapshots that a reader still holds."""
    for path in folder.glob("*"):
        if path.name in keep:
            continue
        try:
            with (path / "lease").open("rb") as lease:
                portalocker.lock(lease, _NOW)
                shutil.rmtree(path, ignore_errors=True)
        except portalocker.LockException:
            continue
        except FileNotFoundError:
            pass
        shutil.rmtree(path, ignore_errors=True)
