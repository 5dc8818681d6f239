"""Tags and branches: which are releases, and their order."""

import re
from bisect import bisect_left, insort
from collections import defaultdict

import polars as pl
from polars import col

from ....graph.model import Kind
from ....graph.schema import Refs
from ....graph.table import from_seconds, node_ids
from ..stages import OrderedCommits

__all__ = ["link_refs"]

# A tag that only marks a place, and one that is that or a trial.
_MARKER = r"(?i)^\D*$|(^|[^a-z])(test|before|backup|wip)([^a-z]|$)"
_PRERELEASE = (
    rf"{_MARKER}|(^|[^a-z])(alpha|beta|rc|cr|pre|preview|prerelease|dev|nightly|snapshot|canary"
    r"|candidate)([^a-z]|$)|\d(a|b|[.-]m)\d+$|\d\.x$"
)
_RELEASE_BRANCH = r"(?i)^(([a-z]+[-/_]){0,2}v?\d+(\.\d+)+(\.x)?|v\d+|\d+\.x|stable|maint)$"

Version = tuple[str, list[int]]  # a name's prefix and its numbers


def link_refs(tips: pl.DataFrame, commits: OrderedCommits) -> Refs:
    """`tips` are the refs with their `repository`, `commit` and `seq`. Each is as old as that."""
    name, is_tag = col("name"), col("kind") == Kind.RELEASE
    scope = col("kind") + "/" + col("repository").str.strip_prefix("repository/")
    in_order = sorted(set(tips["name"]), key=lambda name: (_version(name), name))
    # `1.2-0` was a candidate if `1.2` followed it.
    final = name.str.replace(r"(\.\d+)-\d+$", "$1")
    final_date = col("date").filter(name == final).max().over("repository", "kind", final)
    candidate = ((name != final) & (final_date >= col("date"))).fill_null(False)
    marker = name.str.contains(_MARKER)
    refs = (
        tips.join(commits.select("seq", date=from_seconds("committed")), on="seq")
        .with_columns(
            id=node_ids(scope, name),
            prerelease=is_tag & (name.str.contains(_PRERELEASE) | candidate),
            ships=is_tag & (~marker | marker.all().over("repository", "kind")),
            package="package/" + col("repository").str.strip_prefix("repository/"),
            maintained=~is_tag & ~col("main") & name.str.contains(_RELEASE_BRANCH),
            version=name.cast(pl.Enum(in_order)).to_physical(),
        )
        .sort("date", "version", "seq", "id")
    )
    return Refs.of(refs.with_columns(previous=_previous(refs)))


def _version(name: str) -> Version:
    return re.split(r"\d", name)[0], [int(n) for n in re.findall(r"\d{1,20}", name)]


def _previous(refs: pl.DataFrame) -> pl.Series:
    """The highest lower version of those released before each ref, or else the latest release."""
    released: dict[tuple[str, str], list[tuple[Version, str]]] = defaultdict(list)
    latest: dict[str, str] = {}
    previous = {}
    tags_first = refs.sort(col("kind") != Kind.RELEASE, maintain_order=True)
    columns = ("id", "repository", "kind", "name", "prerelease")
    for id, repository, kind, name, prerelease in tags_first.select(columns).rows():
        version = _version(name)
        series = released[repository, version[0]]
        lower = bisect_left(series, (version, ""))
        previous[id] = series[lower - 1][1] if lower else latest.get(repository)
        if kind == Kind.RELEASE and not prerelease:
            insort(series, (version, id))
            latest[repository] = id
    return pl.Series([previous[id] for id in refs["id"]], dtype=pl.String)
