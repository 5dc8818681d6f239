"""What the last run linked, from which a costly step may take the results that still hold."""

from dataclasses import dataclass
from typing import TypeVar

from ...graph.errors import DamagedSnapshotError
from ...graph.snapshot import Snapshot
from ...graph.table import Table

__all__ = ["Earlier"]

T = TypeVar("T", bound=Table)


@dataclass(frozen=True)
class Earlier:
    """`earlier[Commits]` gives a table of the last snapshot.

    Every table is empty unless the same code and settings linked that snapshot. A step that reads
    one must give exactly what it would give without it. Commits may have left since, and `seq`
    may have shifted.
    """

    snapshot: Snapshot | None = None

    def __getitem__(self, table: type[T]) -> T:
        try:
            return self.snapshot.table(table) if self.snapshot else table.empty()
        except DamagedSnapshotError:
            return table.empty()
