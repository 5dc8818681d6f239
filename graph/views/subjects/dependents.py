"""What depends on code at the tip: its callers and importers, direct and further out."""

from collections.abc import Iterable

import polars as pl
from polars import Int32, col

from ...model import DeclarationKind
from ...schema import Calls, Declarations, Imports
from ...snapshot import Snapshot, per_snapshot
from ...table import Id, Table, among

__all__ = ["Dependents", "callers", "calls_to", "importers"]

# A call that may go to more methods than this says too little about any one to follow further.
FEW_TARGETS = 3
_DEEPEST_HIERARCHY = 10  # also ends the search where classes seem to inherit in a circle


class Dependents(Table):
    """Functions or files, nearest first. Those that were asked about have the `distance` 0."""

    DECLARED = {
        "id": Id,
        "file": Id,
        "distance": Int32,
        "through": Id,  # the next step towards what was asked about
        "ties": Int32,  # how many such steps there are
    }


def calls_to(snapshot: Snapshot, functions: Iterable[str]) -> pl.DataFrame:
    """The Calls that can reach these functions, also by way of a method that they override."""
    return _possible_calls(snapshot).filter(among("callee", functions))


def callers(snapshot: Snapshot, functions: Iterable[str]) -> Dependents:
    """All that calls these functions, at any distance. Code outside any function is its file."""
    start = snapshot.table(Declarations).filter(among("id", functions)).select("id", "file")
    edges = _call_edges(snapshot).filter(
        (col("targets") <= FEW_TARGETS) | among("through", start["id"])
    )
    return _spread(start, edges)


def importers(snapshot: Snapshot, files: Iterable[str]) -> Dependents:
    """All the files that include or import these, at any distance."""
    start = pl.DataFrame({"id": list(files)}, {"id": Id}).with_columns(file="id")
    edges = snapshot.table(Imports).select(id="file", file="file", through="target")
    return _spread(start, edges)


@per_snapshot
def _possible_calls(snapshot: Snapshot) -> pl.DataFrame:
    """Calls, with each call of a method once more for every method that overrides it.

    `targets` is the number of overriding methods that such a call may go to, and 1 for the rest.
    """
    overrides = snapshot.table(Declarations).select("id", "overrides").drop_nulls()
    parts: list[pl.DataFrame] = [snapshot.table(Calls).with_columns(named="callee")]
    while parts[-1].height and len(parts) <= _DEEPEST_HIERARCHY:
        further = parts[-1].join(overrides, left_on="callee", right_on="overrides")
        parts.append(further.with_columns(callee="id").drop("id"))
    calls = pl.concat(parts)
    targets = (
        pl.when(col("named") == col("callee"))
        .then(1)
        .otherwise(col("callee").n_unique().over("named") - 1)
    )
    calls = calls.with_columns(targets=targets).drop("named")
    return calls.unique(["caller", "callee"], keep="first", maintain_order=True)


@per_snapshot
def _call_edges(snapshot: Snapshot) -> pl.DataFrame:
    """A function also depends on those that are written inside it, which it may pass on."""
    declarations = snapshot.table(Declarations)
    functions = declarations.filter(col("kind") != DeclarationKind.CLASS)
    nested = functions.filter(among("parent", functions["id"]))
    nested = nested.select(id="parent", file="file", through="id", targets=1)
    calls = _possible_calls(snapshot).select(
        id="caller", file="file", through="callee", targets="targets"
    )
    return pl.concat([calls, nested], how="vertical_relaxed").unique(
        ["id", "through"], keep="first"
    )


def _spread(start: pl.DataFrame, edges: pl.DataFrame) -> Dependents:
    """A breadth-first search along `edges`, each of which leads from `through` to `id`."""
    levels = [Dependents.of(start.unique().sort("id").with_columns(distance=0))]
    while levels[-1].height:
        reached = levels[-1]["id"]
        edges = edges.filter(~among("id", reached))
        level = edges.filter(among("through", reached)).group_by("id", "file")
        level = level.agg(col("through").min(), ties=pl.len())
        level = level.sort("ties", "id", descending=[True, False])
        levels.append(Dependents.of(level.with_columns(distance=len(levels))))
    return Dependents.of(pl.concat(levels))
