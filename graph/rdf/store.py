"""Writing a snapshot's RDF store: whole, or as a patched copy of the last one."""

import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
from pyoxigraph import RdfFormat, Store, parse

from ..errors import DamagedSnapshotError
from ..schema import TABLES, Origins, Refs, Sources
from ..snapshot import Snapshot
from ..table import TableSet
from .triples import ntriples, statements

__all__ = ["load_store", "update_store"]

MAX_BATCH = 400_000  # triples that one thread holds in memory
MAX_PATCH = 0.1  # of all triples; a larger difference loads faster whole


def load_store(tables: TableSet, path: Path, progress: Callable[[int, int], None]) -> None:
    frames = list(_statements(tables))
    total, threads = sum(frame.height for frame in frames), min(os.cpu_count() or 1, 8)
    rounds = -(-total // (threads * MAX_BATCH))
    store = Store(str(path))

    def load(batch: list[pl.DataFrame]) -> int:
        store.bulk_load(b"".join(map(ntriples, batch)), RdfFormat.N_TRIPLES, lenient=True)
        return sum(frame.height for frame in batch)

    done = 0
    with ThreadPoolExecutor(threads) as pool:
        for count in pool.map(load, _batches(frames, max(rounds * threads, 1))):
            progress(done := done + count, total)
    store.flush()


def _batches(frames: list[pl.DataFrame], count: int) -> Iterator[list[pl.DataFrame]]:
    """Like shares of the work: each batch takes one slice of every frame."""
    for n in range(count):
        yield [
            frame[frame.height * n // count : frame.height * (n + 1) // count] for frame in frames
        ]


def update_store(previous: Snapshot, tables: TableSet, path: Path) -> bool:
    """Copy the previous store by hard links and apply the difference. False if that will not do."""
    try:
        if _loses_text(previous, tables):
            return False
        pairs = list(zip(statements(previous.table), _statements(tables), strict=True))
        gone, new = zip(*(_difference(old, now) for old, now in pairs), strict=True)
        if sum(f.height for f in gone + new) > MAX_PATCH * sum(now.height for _, now in pairs):
            return False
        previous.store.backup(str(path))
        store = Store(str(path))
        removed, added = (
            b"".join(ntriples(f) for f in frames if f.height) for frames in (gone, new)
        )
        for quad in parse(removed, RdfFormat.N_TRIPLES, lenient=True):
            store.remove(quad)
        store.load(added, RdfFormat.N_TRIPLES, lenient=True)
        store.flush()
    except (DamagedSnapshotError, OSError, RuntimeError):
        store = None
        shutil.rmtree(path, ignore_errors=True)
        return False
    return True


def _loses_text(previous: Snapshot, tables: TableSet) -> bool:
    """Whether a commit, a ref or a source left. Oxigraph never deletes a stored string."""
    names = {Origins: ["commit", "source"], Refs: ["id"], Sources: ["id", "url"]}
    return any(
        previous.table(table).join(tables[table], on=columns, how="anti", nulls_equal=True).height
        for table, columns in names.items()
    )


def _statements(tables: TableSet) -> Iterator[pl.DataFrame]:
    return statements(lambda name: tables[TABLES[name]])


def _difference(old: pl.DataFrame, new: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    if old.equals(new):
        return old.clear(), new.clear()
    olds, news = old.hash_rows(), new.hash_rows()
    return old.filter(~olds.is_in(news.implode())), new.filter(~news.is_in(olds.implode()))
