"""Reading a graph's folder: the manifest, and the immutable snapshot that it names."""

from __future__ import annotations

import json
import os
import shutil
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, cached_property, wraps
from hashlib import sha1
from pathlib import Path
from threading import Lock
from typing import IO, TYPE_CHECKING, Any, TypeVar, overload

import portalocker

from .errors import CommitkgError, DamagedSnapshotError, NoGraphError, OutdatedSnapshotError
from .folder import LEASE, MANIFEST, NUMBERED, delete_snapshot, is_graph, own_folders

if TYPE_CHECKING:
    import polars as pl
    import pyoxigraph

    from .table import Table

__all__ = [
    "BASE", "DEFAULT_GRAPH", "FORMAT", "NS", "Snapshot", "is_outdated", "per_snapshot",
    "read_manifest", "schema_stamp", "write_table",
]  # fmt: skip

FORMAT = 2
DEFAULT_GRAPH = ".commitkg"
BASE = "urn:commitkg:"
NS = BASE + "ns#"

_ENTRIES = {"snapshot", "sizes", "sources", "commits", "stamp"}
# What declares a snapshot's tables, triples and search index.
_SCHEMA_FILES = (
    "graph/model.py", "graph/schema.py", "graph/rdf/triples.py", "data/mapping.toml",
    "graph/search/indexing.py", "graph/impact_tables.py",
)  # fmt: skip

T = TypeVar("T")
Declared = TypeVar("Declared", bound="Table")


def read_manifest(graph: Path) -> dict[str, Any]:
    """The folder's format version, its sources and its current snapshot."""
    try:
        manifest = json.loads((graph / MANIFEST).read_bytes())
        version = int(manifest["format"])
        if version <= FORMAT and not manifest.keys() >= _ENTRIES:
            raise KeyError("an entry")
    except (FileNotFoundError, NotADirectoryError):
        if is_graph(graph) and any(graph.glob("sources/*/source.json")):
            raise DamagedSnapshotError(graph, f"{MANIFEST} is missing") from None
        raise _no_graph(graph) from None
    except (ValueError, KeyError, TypeError) as error:
        if not is_graph(graph):
            raise _no_graph(graph) from None
        raise DamagedSnapshotError(graph, f"{MANIFEST} cannot be read") from error
    if version > FORMAT:
        raise CommitkgError(
            f"The graph in {graph} has format {version}, and this commitkg reads up to {FORMAT}. "
            "Upgrade commitkg."
        )
    return manifest


def _no_graph(graph: Path) -> NoGraphError:
    return NoGraphError(
        f"There is no graph in {graph} yet. Run `commitkg ingest SOURCE` first, "
        "or name another folder with --graph."
    )


@cache
def schema_stamp() -> str:
    """Changes with the tables and triples of a snapshot. It reads files, to import no Polars."""
    root = Path(__file__).parent.parent
    return sha1(b"".join((root / name).read_bytes() for name in _SCHEMA_FILES)).hexdigest()


def is_outdated(manifest: dict[str, Any]) -> bool:
    """Whether the snapshot must be linked again before this commitkg can read it."""
    return (manifest["format"], manifest.get("schema")) != (FORMAT, schema_stamp())


class Snapshot:
    """One state of a graph. It stays on disk for as long as this object lives, and no longer."""

    def __init__(self, graph: str | Path = DEFAULT_GRAPH, *, any_schema: bool = False) -> None:
        self.graph = Path(graph).absolute()
        self.cache: dict[object, Any] = {}
        self._reading: dict[type[Table], Lock] = {}
        while True:
            self.manifest = read_manifest(Path(graph))
            if is_outdated(self.manifest) and not any_schema:
                raise OutdatedSnapshotError(self.graph, "another commitkg stored it")
            self.path: Path = self.graph / "snapshots" / self.manifest["snapshot"]
            self._name = self.path.name  # in the manifest, for as long as this is current
            try:
                self._hold()
                return
            except OSError as error:
                if self.is_current():  # otherwise a run replaced it just now
                    raise DamagedSnapshotError(self.graph, error) from error

    def _hold(self) -> None:
        lease = (self.path / LEASE).open("rb")
        weakref.finalize(self, _let_go, lease, self.graph)
        portalocker.lock(lease, portalocker.LockFlags.SHARED)
        for name, size in self.manifest["sizes"].items():
            if (self.path / name).stat().st_size != size:
                raise OSError(f"{name} has the wrong size")

    def stand_in_for(self, original: Snapshot) -> None:
        """Count as the state of another graph, of which this one's folder is a temporary copy."""
        weakref.finalize(self, _delete_copy, self.graph, os.getpid())
        self.graph, self._name = original.graph, original._name

    def is_current(self) -> bool:
        """False once a later run has replaced this snapshot."""
        return read_manifest(self.graph)["snapshot"] == self._name

    @overload
    def table(self, table: type[Declared]) -> Declared: ...
    @overload
    def table(self, table: type[Table] | str, *columns: str) -> pl.DataFrame: ...
    def table(self, table: type[Table] | str, *columns: str) -> pl.DataFrame:
        """A table of the schema, or only some of its columns. Each column is read once."""
        from .schema import TABLES

        table = TABLES[table] if isinstance(table, str) else table
        if (table, columns) not in self.cache:
            with self._reading.setdefault(table, Lock()):
                self.cache[table, columns] = self._read(table, columns)
        return self.cache[table, columns]

    @contextmanager
    def reading_ahead(self, *tables: type[Table]) -> Iterator[None]:
        """Read tables in another thread, while this one works towards needing them."""
        with ThreadPoolExecutor(1) as aside:
            for table in tables:
                if (table, ()) not in self.cache:
                    aside.submit(self.table, table)  # an error recurs when the table is asked for
            yield

    def _read(self, table: type[Table], columns: Sequence[str]) -> pl.DataFrame:
        import polars as pl

        path, read = self.path / f"{table.NAME}.parquet", self.cache.setdefault(table, {})
        try:
            names = columns or pl.scan_parquet(path, glob=False).collect_schema()
            if unread := [name for name in names if name not in read]:
                read |= pl.read_parquet(path, columns=unread, glob=False).to_dict()
        except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise DamagedSnapshotError(
                self.graph, f"the {table.NAME} table cannot be read"
            ) from error
        return pl.DataFrame([read[name] for name in names])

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


def write_table(file: Path, rows: pl.DataFrame) -> None:
    """Every update writes a snapshot's tables again, and compressing them would double the time."""
    rows.write_parquet(file, compression="uncompressed", statistics=False)


def _let_go(lease: IO[bytes], graph: Path) -> None:
    """Delete the replaced snapshots that no reader holds. A later one is still being written."""
    lease.close()
    with suppress(CommitkgError, OSError):
        current = read_manifest(graph)["snapshot"]
        for snapshot in own_folders(graph / "snapshots", NUMBERED):
            if snapshot.name < current:
                delete_snapshot(snapshot)


def _delete_copy(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # and not a fork of it
        shutil.rmtree(folder, ignore_errors=True)


def per_snapshot(build: Callable[[Snapshot], T]) -> Callable[[Snapshot], T]:
    """Compute something once for each open snapshot."""

    @wraps(build)
    def cached(snapshot: Snapshot) -> T:
        if build not in snapshot.cache:
            snapshot.cache[build] = build(snapshot)
        return snapshot.cache[build]

    return cached
