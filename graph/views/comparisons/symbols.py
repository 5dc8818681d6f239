"""How flags and APIs differ between two refs, by the events that each holds."""

import polars as pl
from polars import Boolean, Int32, String, col

from ...model import Action, Difference, Evidence, Kind
from ...schema import Symbols
from ...snapshot import Snapshot
from ...table import Id, Table, among
from ..scope import commit_table
from ..subjects.symbols import ARRIVALS, symbol_events

__all__ = ["Sides", "SymbolChanges", "symbol_changes"]


class Sides(Table):
    """The commits that the `old` ref holds, or the `new`, or both."""

    DECLARED = {"seq": Int32, "old": Boolean, "new": Boolean}


class SymbolChanges(Table):
    """Flags and APIs that differ. `before` and `after` are their defaults."""

    DECLARED = {
        "kind": Kind,
        "symbol": Id,
        "program": String,  # if another program has a flag of this name
        "what": Difference,
        "to": Id,  # its new name
        "before": String,
        "after": String,
        "commit": Id,
    }


def symbol_changes(snapshot: Snapshot, sides: Sides) -> tuple[SymbolChanges, SymbolChanges]:
    """The differences that the code shows, and those that only messages claim."""
    symbols = _differences(snapshot, sides)
    in_code = symbol_events(snapshot).filter(col("evidence") != Evidence.TEXT)["symbol"]
    # A graph with no diffs has only the messages to go by.
    confirmed = among("symbol", in_code if len(in_code) else symbols["symbol"])
    return SymbolChanges.of(symbols.filter(confirmed)), SymbolChanges.of(symbols.filter(~confirmed))


def _differences(snapshot: Snapshot, sides: Sides) -> SymbolChanges:
    """The flags and APIs whose last event differs in effect between the two sides."""
    events = symbol_events(snapshot).join(sides, on="seq", maintain_order="left")
    old, new = col("old"), col("new")
    # A history may start late: what is first seen being removed or changed was there before.
    there_first = ~among("action", ARRIVALS).first()
    states = events.group_by("symbol").agg(
        was=col("alive").filter(old).last().fill_null(there_first),
        now=col("alive").filter(new).last().fill_null(there_first),
        before=col("value").filter(old).last(),
        after=col("value").filter(new).last(),
        action=col("action").filter(new).last(),
        reset=((old != new) & col("action").ne(Action.DECLARES_DEFAULT)).any(),
        commit=col("commit").filter(~old).last(),
    )
    other_default = col("before").ne_missing(col("after")) & col("after").is_not_null()
    what = (
        pl.when("now", ~col("was")).then(pl.lit(Difference.ADDED))
        .when("was", ~col("now"), action=Action.RENAMES_FROM).then(pl.lit(Difference.RENAMED))
        .when("was", ~col("now")).then(pl.lit(Difference.REMOVED))
        .when("now", "reset", other_default).then(pl.lit(Difference.NEW_DEFAULT))
    )  # fmt: skip
    # What the main line gained and never lost, yet lacks, was moved by a merge to vendored code.
    kept = symbol_events(snapshot).filter(col("alive").all().over("symbol"))
    kept = kept.filter(commit_table(snapshot)["main"].gather(kept["seq"]))["symbol"]
    is_shared = pl.len().over("kind", "name") > 1
    symbols = snapshot.table(Symbols).with_columns(pl.when(is_shared).then("program"))
    symbols = symbols.filter(col("exists").ne_missing(False) | ~among("id", kept))
    symbols = symbols.select("kind", "program", "renamed_to", symbol="id")
    rows = states.join(symbols, on="symbol").with_columns(what=what).drop_nulls("what")
    rows = rows.sort("what", "symbol").with_columns(
        to=pl.when(what=Difference.RENAMED).then("renamed_to"),
        before=pl.when("was").then("before"),
        after=pl.when("now").then("after"),
    )
    return SymbolChanges.of(rows)
