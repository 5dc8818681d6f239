"""What depends on code at the tip: its callers and importers, direct and further out."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from polars import Int32, col

from ...model import DeclarationKind
from ...schema import Declarations, Imports
from ...snapshot import Snapshot, per_snapshot
from ...table import Id, Table, among
from .calls import possible_calls

__all__ = ["Dependents", "callers", "importers"]

# A call that may go to more methods than this says too little about any one to follow further.
FEW_TARGETS = 3


class Dependents(Table):
    """Functions or files, nearest first. Those that were asked about have the `distance` 0."""

    DECLARED = {
        "id": Id,
        "file": Id,
        "distance": Int32,
        "through": Id,  # the next step towards what was asked about
        "ties": Int32,  # how many such steps there are
    }


def callers(snapshot: Snapshot, functions: Iterable[str]) -> Dependents:
    """All that calls these functions, at any distance. Code outside any function is its file."""
    start = snapshot.table(Declarations, "id", "file").filter(among("id", functions))
    return _call_edges(snapshot).dependents(start)


def importers(snapshot: Snapshot, files: Iterable[str]) -> Dependents:
    """All the files that include or import these, at any distance."""
    start = pl.DataFrame({"id": list(files)}, {"id": Id}).with_columns(file="id")
    return _import_edges(snapshot).dependents(start)


class _Edges:
    """Each leads from `through` to an `id` in `file` that depends on it, among so many `targets`.

    Ids are numbered in their order, since a search over numbers is many times as fast.
    """

    def __init__(self, edges: pl.DataFrame) -> None:
        self._ids = pl.concat([edges["id"], edges["through"]]).unique().sort()
        source, target = (
            edges[name].cast(pl.Enum(self._ids)).to_physical().to_numpy().astype(np.intp)
            for name in ("through", "id")
        )
        # Equal edges count once, and those that lead to one id are in the order of their sources.
        rows = np.unique(target * len(self._ids) + source, return_index=True)[1]
        self._source, self._target, self._files = source[rows], target[rows], edges["file"][rows]
        self._sure = edges["targets"].to_numpy()[rows] <= FEW_TARGETS

    def dependents(self, start: pl.DataFrame) -> Dependents:
        """A breadth-first search from each `id` of `start`."""
        latest = self._ids.is_in(start["id"].implode()).to_numpy()
        reached, usable = latest.copy(), self._sure | latest[self._source]
        levels = [np.empty((3, 0), dtype=np.intp)]
        while len(edges := np.flatnonzero(usable & latest[self._source] & ~reached[self._target])):
            ids, first, ties = np.unique(self._target[edges], return_index=True, return_counts=True)
            level = np.array([edges[first], ties, np.full(len(ids), len(levels))])
            levels.append(level[:, np.argsort(-ties, kind="stable")])
            latest = np.bincount(ids, minlength=len(self._ids)) > 0
            reached |= latest
        edges, ties, distance = np.hstack(levels)
        found = {
            "id": self._ids[self._target[edges]],
            "file": self._files[edges],
            "distance": distance,
            "through": self._ids[self._source[edges]],
            "ties": ties,
        }
        parts = start.unique().sort("id").with_columns(distance=0), pl.DataFrame(found)
        return Dependents.of(pl.concat(map(Dependents.of, parts)))


@per_snapshot
def _call_edges(snapshot: Snapshot) -> _Edges:
    """A function also depends on those that are written inside it, which it may pass on."""
    declarations = snapshot.table(Declarations, "id", "file", "kind", "parent")
    functions = declarations.filter(col("kind") != DeclarationKind.CLASS)
    nested = functions.filter(among("parent", functions["id"]))
    nested = nested.select(id="parent", file="file", through="id", targets=1)
    calls = possible_calls(snapshot).select(
        id="caller", file="file", through="callee", targets="targets"
    )
    return _Edges(pl.concat([calls, nested]))


@per_snapshot
def _import_edges(snapshot: Snapshot) -> _Edges:
    return _Edges(
        snapshot.table(Imports).select(id="file", file="file", through="target", targets=1)
    )
