"""The calls that can reach a function, directly or through a method that it overrides."""

from collections.abc import Iterable

import polars as pl
from polars import Int32, col

from ...schema import Calls, Declarations
from ...snapshot import Snapshot, per_snapshot
from ...table import among

__all__ = ["calls_to", "possible_calls"]

_DEEPEST_HIERARCHY = 10  # also ends the search where classes seem to inherit in a circle


def calls_to(snapshot: Snapshot, functions: Iterable[str]) -> pl.DataFrame:
    """The Calls that can reach these functions, also by way of a method that they override."""
    calls = possible_calls(snapshot).filter(among("callee", functions))
    return calls.unique(["caller", "callee"], keep="first", maintain_order=True)


@per_snapshot
def possible_calls(snapshot: Snapshot) -> pl.DataFrame:
    """Calls, and then each call of a method once more for every method that overrides it.

    `targets` is the number of overriding methods that such a call may go to, and 1 for the rest.
    """
    overrides = snapshot.table(Declarations, "id", "overrides").drop_nulls()
    parts: list[pl.DataFrame] = [snapshot.table(Calls).with_columns(named="callee")]
    while parts[-1].height and len(parts) <= _DEEPEST_HIERARCHY:
        further = parts[-1].join(overrides, left_on="callee", right_on="overrides")
        parts.append(further.with_columns(callee="id").drop("id"))
    direct, indirect = parts[0], pl.concat([parts[0].clear(), *parts[1:]])
    targets = col("callee").n_unique().over("named").cast(Int32)
    calls = pl.concat([direct.with_columns(targets=1), indirect.with_columns(targets=targets)])
    return calls.drop("named")
