"""Reading a graph's folder: the manifest, and the immutable snapshot that it names."""

from __future__ import annotations

import json
import weakref
from collections.abc import Callable
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

import portalocker

from .errors import CommitkgError, DamagedSnapshotError, NoGraphError

if TYPE_CHECKING:
    import polars as pl
    import pyoxigraph

    from .table import Table

__all__ = ["BASE", "DEFAULT_GRAPH", "FORMAT", "NS", "Snapshot", "per_snapshot", "read_manifest"]

FORMAT = 1
DEFAULT_GRAPH = ".commitkg"
MANIFEST = "manifest.json"
BASE = "urn:commitkg:"
NS = BASE + "ns#"

_ENTRIES = {"snapshot", "sizes", "sources", "commits", "stamp"}

T = TypeVar("T")
Declared = TypeVar("Declared", bound="Table")


def read_manifest(graph: Path) -> dict[str, Any]:
    """The folder's format version, its sources and its current snapshot."""
    try:
        manifest = json.loads((graph / MANIFEST).read_bytes())
        version = int(manifest["format"])
        if version == FORMAT and not manifest.keys() >= _ENTRIES:
            raise KeyError("an entry")
    except (FileNotFoundError, NotADirectoryError):
        if any(graph.glob("sources/*/source.json")):
            raise DamagedSnapshotError(graph, f"{MANIFEST} is missing") from None
        raise NoGraphError(
            f"There is no graph in {graph} yet. Run `commitkg ingest SOURCE` first, "
            "or name another folder with --graph."
        ) from None
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedSnapshotError(graph, f"{MANIFEST} cannot be read") from error
    if version > FORMAT:
        raise CommitkgError(
            f"The graph in {graph} has format {version}, and this commitkg reads up to {FORMAT}. "
            "Upgrade commitkg."
        )
    return manifest


class Snapshot:
    """One state of a graph. It stays on disk for as long as this object lives."""

    def __init__(self, graph: str | Path = DEFAULT_GRAPH) -> None:
        self.graph = Path(graph).absolute()
        self.cache: dict[object, Any] = {}
        while True:
            self.manifest = read_manifest(Path(graph))
            self.path: Path = self.graph / "snapshots" / self.manifest["snapshot"]
            try:
                self._hold()
                return
            except OSError as error:
                if self.is_current():  # otherwise a run replaced it just now
                    raise DamagedSnapshotError(self.graph, error) from error

    def _hold(self) -> None:
        lease = (self.path / "lease").open("rb")
        weakref.finalize(self, lease.close)
        portalocker.lock(lease, portalocker.LockFlags.SHARED)
        for name, size in self.manifest["sizes"].items():
            if (self.path / name).stat().st_size != size:
                raise OSError(f"{name} has the wrong size")

    def is_current(self) -> bool:
        """False once a later run has replaced this snapshot."""
        return read_manifest(self.graph)["snapshot"] == self.manifest["snapshot"]

    @overload
    def table(self, table: type[Declared]) -> Declared: ...
    @overload
    def table(self, table: type[Table] | str, *columns: str) -> pl.DataFrame: ...
    def table(self, table: type[Table] | str, *columns: str) -> pl.DataFrame:
        """A table of the schema, or only some of its columns. Each is read once."""
        import polars as pl

        from .schema import TABLES

        table = TABLES[table] if isinstance(table, str) else table
        if (table, columns) not in self.cache:
            try:
                frame = pl.read_parquet(
                    self.path / f"{table.NAME}.parquet", columns=list(columns) or None, glob=False
                )
            except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
                raise DamagedSnapshotError(
                    self.graph, f"the {table.NAME} table cannot be read"
                ) from error
            self.cache[table, columns] = frame
        return self.cache[table, columns]

    @property
    def rdf_path(self) -> Path:
        return self.path / "rdf"

    @cached_property
    def store(self) -> pyoxigraph.Store:
        """The RDF store, read-only."""
        import pyoxigraph

        try:
            return pyoxigraph.Store.read_only(str(self.rdf_path))
        except (OSError, RuntimeError) as error:
            raise DamagedSnapshotError(self.graph, error) from error


def per_snapshot(build: Callable[[Snapshot], T]) -> Callable[[Snapshot], T]:
    """Compute something once for each open snapshot."""

    @wraps(build)
    def cached(snapshot: Snapshot) -> T:
        if build not in snapshot.cache:
            snapshot.cache[build] = build(snapshot)
        return snapshot.cache[build]

    return cached
