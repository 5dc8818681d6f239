"""Which commits count in rankings, and which as evidence that files change together."""

import polars as pl
from polars import col

from ....graph.cochange import FOCUSED
from ....graph.schema import People, Touches
from ....graph.table import among
from ..stages import GroupedCommits

__all__ = ["mark_ranked"]


def mark_ranked(commits: GroupedCommits, touches: Touches, people: People) -> GroupedCommits:
    """Fill in `ranked` and `focused`.

    A change is ranked by its first commit, the main line's if it has one. Where the main line holds
    a change in parts that share no file, each part is ranked. Merges, noise and bots never are.
    """
    # A port of a whole merge repeats the commits that the merge brought.
    fit = commits.filter(
        ~col("merge"), ~col("merge").first().over("change"), col("noise").is_null()
    )
    fit = fit.select("change", "main", commit="id")
    fit = fit.sort(~col("main").fill_null(False), maintain_order=True)
    firsts = fit.filter(col("change").is_first_distinct())
    parts = (
        fit.filter(col("main"), col("change").is_duplicated())
        .join(touches.select("commit", "file"), on="commit", maintain_order="left")
        .with_columns(new=pl.struct("change", "file").is_first_distinct())
        .group_by("commit")
        .agg(col("new").all())
        .filter("new")
    )
    by_bot = among("author", people.filter("bot")["id"]).fill_null(False)
    ranked = among("id", pl.concat([firsts["commit"], parts["commit"]])) & ~by_bot
    small = (col("files") <= FOCUSED).fill_null(False)
    focused = ranked & small & col("main").ne_missing(False)
    return GroupedCommits.of(commits.with_columns(ranked=ranked, focused=focused))
