"""Changing a graph's folder: one writer at a time, and one atomic swap at the end."""

import errno
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import portalocker

from ...graph.errors import CommitkgError
from ...graph.folder import LEASE, MANIFEST, MARK, is_graph
from ...graph.snapshot import FORMAT, schema_stamp
from .files import write_durably

__all__ = ["swap", "writing"]


@contextmanager
def writing(graph: Path, *, wait: bool = False) -> Iterator[None]:
    """Hold the folder's lock. A lack of memory or a failure of the disk becomes a message."""
    if graph.is_file() or (any(graph.glob("*")) and not is_graph(graph)):
        raise CommitkgError(
            f"{graph} holds other things than a graph. Name a new folder with --graph."
        )
    if re.search("[\ud800-\udfff]", str(graph)):  # Polars and Oxigraph cannot open it
        raise CommitkgError(f"The path {graph} is not UTF-8. Name another folder with --graph.")
    flags = portalocker.LockFlags.EXCLUSIVE
    if not wait:
        flags |= portalocker.LockFlags.NON_BLOCKING
    try:
        graph.mkdir(parents=True, exist_ok=True)
        (graph / MARK).touch()
        with (graph / "lock").open("ab") as lock:
            try:
                portalocker.lock(lock, flags)
            except portalocker.LockException:
                raise CommitkgError(
                    f"Another ingest is writing to {graph}. Run again when it has ended."
                ) from None
            if not os.path.lexists(graph / ".gitignore"):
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
    (snapshot / LEASE).touch()
    files = (
        path
        for path in snapshot.rglob("*")
        if path.suffix in {".parquet", ".sst", ".sqlite"} or path.name == "CURRENT"
    )
    sizes = {path.relative_to(snapshot).as_posix(): path.stat().st_size for path in files}
    manifest = {"format": FORMAT, "schema": schema_stamp(), "snapshot": snapshot.name}
    manifest |= {**entries, "sizes": sizes}
    write_durably(graph / MANIFEST, json.dumps(manifest, indent=1).encode())
