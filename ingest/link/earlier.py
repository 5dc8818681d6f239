"""What the last run linked, from which a costly step may take the results that still hold."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import polars as pl

from ...graph.errors import DamagedSnapshotError
from ...graph.snapshot import Snapshot, write_table
from ...graph.table import Table, among

__all__ = ["Earlier"]

MAX_BATCH = 20_000  # rows that a step takes at once, which bounds its memory

T = TypeVar("T", bound=Table)


class Earlier:
    """`earlier[Commits]` gives a table of the last snapshot.

    Every table is empty unless the same code and settings linked that snapshot. A step that reads
    one must give exactly what it would give without it. Commits may have left since, and `seq`
    may have shifted.
    """

    def __init__(self, snapshot: Snapshot | None = None) -> None:
        self.snapshot = snapshot
        self._results: dict[type[Table], pl.DataFrame] = {}

    def __getitem__(self, table: type[T]) -> T:
        try:
            return self.snapshot.table(table) if self.snapshot else table.empty()
        except DamagedSnapshotError:
            return table.empty()

    def recall(self, table: type[T], rows: pl.DataFrame, step: Callable[[pl.DataFrame], T]) -> T:
        """What `step(rows)` gives, though the step runs only on rows that the last run lacked.

        The step must give one row for each, in order, and work it out from that row alone. Both
        have a `seq`, which takes no part in the work.
        """
        digests = rows.drop("seq").hash_rows().to_frame("digest")
        known = self._last_results(table)
        is_new = digests.select(~among("digest", known["digest"])).to_series()
        new = rows.filter(is_new)
        batches = list(new.iter_slices(MAX_BATCH)) or [new]
        results = digests.filter(is_new).hstack(pl.concat(map(step, batches)).drop("seq"))
        if not is_new.all():
            results = pl.concat([known, results]).unique("digest")
            results = digests.join(results, on="digest", how="left", maintain_order="left")
        self._results[table] = results
        return table.of(results.with_columns(rows["seq"]))

    def save(self, snapshot: Path) -> None:
        """Keep this run's results of `recall` in its snapshot, for the next run."""
        for table, rows in self._results.items():
            write_table(_file(snapshot, table), rows)

    def _last_results(self, table: type[Table]) -> pl.DataFrame:
        if self.snapshot:
            with suppress(OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
                return pl.read_parquet(_file(self.snapshot.path, table), glob=False)
        return pl.DataFrame(schema={"digest": pl.UInt64})


def _file(snapshot: Path, table: type[Table]) -> Path:
    return snapshot / f"recalled_{table.NAME}.parquet"
