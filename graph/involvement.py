"""The nodes that each commit involves: its files, people, tickets, symbols and release."""

from collections.abc import Callable

import polars as pl

from .schema import Commits, Events, Mentions, Origins, Roles, Touches, Work
from .table import Table

__all__ = ["involvement"]


def involvement(read: Callable[[type[Table]], pl.DataFrame]) -> pl.DataFrame:
    """Pairs of a `commit` and a `node`, from the tables that `read` gives. A pair may repeat."""
    columns = {
        Touches: "file", Roles: "person", Mentions: "target", Work: "ticket", Events: "symbol",
        Origins: "source",
    }  # fmt: skip
    pairs = [read(table).select("commit", node=column) for table, column in columns.items()]
    pairs += [read(Commits).select(commit="id", node=column) for column in ("change", "release")]
    return pl.concat(pairs).drop_nulls()
