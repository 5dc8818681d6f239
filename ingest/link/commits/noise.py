"""Version bumps, bulk commits and catch-all tickets, known by how they behave."""

import polars as pl

__all__ = ["catch_all_tickets", "mark_noise"]

BULK_FILES = 50
BUMP_FILES = 15
YEAR = 365 * 86400


def mark_noise(commits: pl.DataFrame, touches: pl.DataFrame) -> pl.DataFrame:
    """Add `noise`.

    A version file is one that is bumped again and again, and little else: its commits change only
    numbers, or say that they are bumps. A commit is a bump if it touches only such files and is not
    known to change more than numbers, or if it is small and says that it is one.
    """
    says = (pl.col("kind") == "version-bump").fill_null(False)
    bumps = pl.col("numeric").fill_null(False) | says
    rows = touches.select("seq", "file").join(commits.select("seq", bumps=bumps), on="seq")
    often = (pl.col("bumps").sum() >= 5) & (pl.col("bumps").mean() >= 0.6)
    only = (
        rows.with_columns(version=often.over("file")).group_by("seq").agg(pl.col("version").all())
    )
    in_version_files = pl.col("seq").is_in(only.filter("version")["seq"].implode())
    bump = (in_version_files & pl.col("numeric").fill_null(True)) | (
        says & (pl.col("files").fill_null(0) <= BUMP_FILES)
    )
    return commits.with_columns(
        noise=pl.when(bump & ~pl.col("merge")).then(pl.lit("version-bump"))
        .when(pl.col("files") > BULK_FILES).then(pl.lit("bulk"))
    )  # fmt: skip


def catch_all_tickets(mentions: pl.DataFrame, commits: pl.DataFrame) -> pl.Series:
    """Tickets that stand in for a ticket: work is filed under them for years, or mostly bumps are.

    Only a message's first ticket counts, so a long project whose parts have tickets is none.
    """
    mentions = mentions.sort("seq", "start").unique("seq", keep="first")
    facts = commits.select("change", "author", "noise", "committed", commit="id")
    changes = (
        mentions.select("commit", "target")
        .join(facts, on="commit")
        .sort("commit")
        .unique(["target", "change"], keep="first")
    )
    span = pl.col("committed").max() - pl.col("committed").min()
    lasting = (span >= YEAR) & (pl.len() >= 30) & (pl.len() * pl.col("author").n_unique() >= 150)
    bumping = (pl.len() >= 5) & (pl.col("noise").eq_missing("version-bump").mean() >= 0.5)
    return changes.group_by("target").agg(wide=lasting | bumping).filter("wide")["target"]
