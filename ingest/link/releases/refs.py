"""Which release first holds each commit and each change."""

import re

import polars as pl

from ....graph.ancestry import Ancestry
from ....graph.table import node_ids
from ..commits.history import History

__all__ = ["link_releases"]

# A tag that only marks a place, and one that is that or a trial.
_MARKER = r"(?i)^\D*$|(^|[^a-z])(test|before|backup|wip)([^a-z]|$)"
_PRERELEASE = (
    rf"{_MARKER}|(^|[^a-z])(alpha|beta|rc|cr|pre|preview|prerelease|dev|nightly|snapshot|canary"
    r"|candidate)([^a-z]|$)|\d(a|b|[.-]m)\d+$|\d\.x$"
)


def link_releases(
    history: History, commits: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The `refs` and `changes` tables, and the commits with their `release`.

    A release is as old as its commit. A pre-release counts only for what no release holds.
    """
    scope = pl.col("kind") + "/" + pl.col("repository").str.replace("^repository/", "")
    versions = sorted(set(history.refs["name"]), key=_version)
    # `1.2-0` was a candidate if `1.2` followed it.
    name = pl.col("name")
    final = name.str.replace(r"(\.\d+)-\d+$", "$1")
    superseded = pl.col("date").filter(name == final).max().over(
        "repository", "kind", final
    ) >= pl.col("date")
    trial = name.str.contains(_PRERELEASE) | ((name != final) & superseded).fill_null(False)
    refs = (
        history.refs.join(commits.select("seq", date="committed"), on="seq")
        .with_columns(
            id=node_ids(scope, name),
            prerelease=(pl.col("kind") == "release") & trial,
        )
        .sort("date", name.cast(pl.Enum(versions)), "seq", "id")
    )
    marker = name.str.contains(_MARKER)
    ships = (pl.col("kind") == "release") & (~marker | marker.all().over("repository", "kind"))
    refs = refs.with_columns(ships=ships)
    releases = refs.filter("ships").sort("prerelease", maintain_order=True)
    held = Ancestry(history.parents, commits.height).reached_by(releases["seq"])
    first = pl.Series([(tips & -tips).bit_length() - 1 for tips in held], dtype=pl.Int32).replace(
        -1, None
    )
    commits = commits.with_columns(release=releases["id"].gather(first), first=first)
    changes = commits.group_by(id="change", maintain_order=True).agg(
        pl.col("title").drop_nulls().first().alias("subject"),
        pl.col("first").min(),
        pl.col("label").first(),
    )
    return refs, changes.with_columns(release=releases["id"].gather(changes["first"])), commits


def _version(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
