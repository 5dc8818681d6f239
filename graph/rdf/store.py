"""Writing a snapshot's RDF store: whole, or as a patched copy of the last one."""

import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Self

import polars as pl
from pyoxigraph import RdfFormat, Store, parse

from ..errors import DamagedSnapshotError
from ..schema import TABLES, Commits, Origins, Refs, Sources
from ..snapshot import Snapshot
from ..table import TableSet
from .triples import ntriples, statements

__all__ = ["StoreWriter"]

MAX_BATCH = 400_000  # triples that one thread holds in memory
MAX_PATCH = 0.1  # of all triples; a larger difference loads faster whole
THREADS = min(os.cpu_count() or 1, 8)

_Frames = list[pl.DataFrame]  # of statements


class StoreWriter:
    """Takes a snapshot's tables as they are linked, and stores their triples in other threads.

    With a `previous` snapshot, it copies that store by hard links and applies the difference.
    """

    def __init__(self, path: Path, previous: Snapshot | None) -> None:
        self._path, self._previous = path, previous
        self._tables = TableSet({})
        self._frames: _Frames = []
        self._store: Store | None = None
        self._threads = ThreadPoolExecutor(THREADS)
        self._loads: list[Future[int]] = []
        self._differences: list[Future[tuple[_Frames, _Frames]]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._store = None  # which closes it

    def add(self, tables: TableSet) -> None:
        """A table may not come before one that its rules in data/mapping.toml also read."""
        self._tables |= tables
        names = {table.NAME for table, _ in tables.items()}
        frames = list(statements(lambda name: self._tables[TABLES[name]], names))
        self._frames += frames
        if self._previous:
            self._differences.append(self._threads.submit(_compare, self._previous, names, frames))
        else:
            # Until the commits come, linking has much left to do, and a core of its own.
            self._load(frames, THREADS if Commits in self._tables else max(THREADS - 1, 1))

    def finish(self, progress: Callable[[int, int], None]) -> None:
        """Wait until the store has every triple."""
        if self._previous:
            if self._patch(self._previous):
                return
            self._load(self._frames, THREADS)
        done = 0
        for load in self._loads:
            progress(done := done + load.result(), _count(self._frames))
        self._opened().flush()

    def _opened(self) -> Store:
        if self._store is None:
            self._store = Store(str(self._path))
        return self._store

    def _load(self, frames: _Frames, threads: int) -> None:
        store, rounds = self._opened(), max(-(-_count(frames) // (threads * MAX_BATCH)), 1)

        def load(batch: _Frames) -> int:
            store.bulk_load(_text(batch), RdfFormat.N_TRIPLES, lenient=True)
            return _count(batch)

        self._loads += [self._threads.submit(load, b) for b in _batches(frames, rounds * threads)]

    def _patch(self, previous: Snapshot) -> bool:
        """False if the store must be loaded whole."""
        try:
            differences = [difference.result() for difference in self._differences]
            gone = [frame for frames, _ in differences for frame in frames]
            new = [frame for _, frames in differences for frame in frames]
            too_large = _count(gone + new) > MAX_PATCH * _count(self._frames)
            if too_large or _loses_text(previous, self._tables):
                return False
            previous.store.backup(str(self._path))
            for quad in parse(_text(gone), RdfFormat.N_TRIPLES, lenient=True):
                self._opened().remove(quad)
            self._opened().load(_text(new), RdfFormat.N_TRIPLES, lenient=True)
            self._opened().flush()
        except (DamagedSnapshotError, OSError, RuntimeError):
            self._store = None
            shutil.rmtree(self._path, ignore_errors=True)
            return False
        return True


def _count(frames: _Frames) -> int:
    return sum(frame.height for frame in frames)


def _text(frames: _Frames) -> bytes:
    return b"".join(ntriples(frame) for frame in frames if frame.height)


def _batches(frames: _Frames, count: int) -> Iterator[_Frames]:
    """Equal shares of the work: each batch takes one slice of every frame."""
    for n in range(count):
        yield [
            frame[frame.height * n // count : frame.height * (n + 1) // count] for frame in frames
        ]


def _loses_text(previous: Snapshot, tables: TableSet) -> bool:
    """Whether a commit, a ref or a source left. Oxigraph never deletes a stored string."""
    names = {Origins: ["commit", "source"], Refs: ["id"], Sources: ["id", "url"]}
    return any(
        previous.table(table).join(tables[table], on=columns, how="anti", nulls_equal=True).height
        for table, columns in names.items()
    )


def _compare(previous: Snapshot, tables: set[str], frames: _Frames) -> tuple[_Frames, _Frames]:
    """The statements that these tables have lost, and those that they have gained."""
    gone, new = [], []
    for old, now in zip(statements(previous.table, tables), frames, strict=True):
        if old.equals(now.head(old.height)):  # most tables only grow at their end
            new.append(now[old.height :])
        else:
            olds, nows = old.hash_rows(), now.hash_rows()
            gone.append(old.filter(~olds.is_in(nows.implode())))
            new.append(now.filter(~nows.is_in(olds.implode())))
    return gone, new
