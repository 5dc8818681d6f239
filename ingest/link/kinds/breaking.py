"""Which commits break what users rely on."""

import polars as pl
from polars import col

from ....graph.model import Action, Evidence
from ....graph.schema import Commits, Events, Symbols
from ....graph.table import among

__all__ = ["mark_breaking"]


def mark_breaking(commits: Commits, events: Events, symbols: Symbols) -> Commits:
    """Add those that the code shows to break to those whose authors say so, and say which."""
    said, seen = col("breaking"), among("id", _removals(commits, events, symbols))
    evidence = (
        pl.when(said & seen).then(pl.lit(Evidence.BOTH))
        .when(said).then(pl.lit(Evidence.TEXT))
        .when(seen).then(pl.lit(Evidence.CODE))
    )  # fmt: skip
    return Commits.of(commits.with_columns(breaking=said | seen, breaking_evidence=evidence))


def _removals(commits: Commits, events: Events, symbols: Symbols) -> pl.Series:
    """The commits that take away for good a flag or an API that an earlier release had."""
    gone = symbols.filter(col("exists").eq_missing(False))["id"]
    places = commits.select(
        "seq",
        "change",
        "release",
        commit="id",
        untagged=col("release").is_null().all().over("repository"),
    )
    rows = events.filter(among("symbol", gone), col("evidence") != Evidence.TEXT)
    rows = rows.join(places, on="commit").sort("seq")
    removes = among("action", [Action.REMOVES, Action.RENAMES_FROM])
    last = col("change") == col("change").filter(removes).last().over("symbol")
    arrives = among("action", [Action.ADDS, Action.RENAMES_TO])
    # A history may start late: what is first seen being removed was there before.
    came_in = col("release").first().over("symbol")
    released = came_in.is_not_null() & came_in.ne_missing(col("release"))
    had_users = released | ~arrives.first().over("symbol") | col("untagged")
    return rows.filter(removes, last, had_users)["commit"]
