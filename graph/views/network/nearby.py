"""What lies next to a node."""

from collections.abc import Sequence
from datetime import date

import polars as pl
from polars import col

from ...errors import CommitkgError
from ...model import Kind
from ...rdf.vocabulary import terms
from ...schema import Commits, Nodes
from ...snapshot import Snapshot, per_snapshot
from ...table import among
from ..scope import Scope, commits_in, noisy
from .edges import SHARES_COMMITS, STRUCTURE, all_links, edges_where, relation_names
from .view import View, node_called, view_of

__all__ = ["cluster_view", "neighbours"]

# Nearly every commit has these edges, so sharing one says little.
_NOT_SHARED = (*STRUCTURE, "committer", "release", "change")
# How the code at the tip hangs together.
_CODE = ("imports", "calls", "definedIn", "declaredIn")


def neighbours(
    snapshot: Snapshot,
    id: str,
    *,
    kinds: Sequence[str] = (),
    relations: Sequence[str] = (),
    since: date | None = None,
    until: date | None = None,
    limit: int = 25,
) -> View:
    """A node with its strongest neighbours. Each further one of a kind counts for less.

    Besides its own edges, a node `shares-commits` with whatever else its commits involve.
    A period keeps only what its commits did: imports, calls and partners have no date.
    """
    _check_relations(snapshot, relations)
    id = node_called(snapshot, id)
    commits = commits_in(snapshot, Scope(since=since, until=until))
    own = edges_where(snapshot, (col("source") == id) | (col("target") == id))
    if since or until:
        own = own.filter(_is_edge_of(commits))
    edges = pl.concat([own, _shared(snapshot, id, own, commits)], how="diagonal")
    if relations:
        edges = edges.filter(among("relation", relations))
    near = (
        edges.with_columns(id=pl.when(source=id).then("target").otherwise("source"))
        .with_columns(col("weight").max().over("id"))
        .sort(~among("relation", _CODE), maintain_order=True)
        .unique("id", keep="first", maintain_order=True)
        .join(snapshot.table(Nodes).select("id", "kind"), on="id")
        .join(_degrees(snapshot), on="id", how="left")
        .join(commits.select("id", "seq", "main", "ranked"), on="id", how="left")
        .filter(col("id") != id, (col("kind") != Kind.COMMIT) | col("seq").is_not_null())
        .filter(~among("id", _lone_changes(snapshot)))
    )
    if kinds:
        near = near.filter(among("kind", kinds))
    shown = _strongest_first(near).head(limit).sort("kind", "group", maintain_order=True)
    left_out = near.height - shown.height
    return view_of(snapshot, [id, *shown["id"]], shown.select(own.columns), left_out)


def cluster_view(snapshot: Snapshot, files: Sequence[str]) -> View:
    """Some files, each tied to the two of them that it changes with most."""
    edges = edges_where(snapshot, among("source", files), among("target", files))
    edges = edges.sort(-col("weight"), "source", "target")
    return view_of(snapshot, files, edges.group_by("source", maintain_order=True).head(2))


def _check_relations(snapshot: Snapshot, relations: Sequence[str]) -> None:
    for name in relations:
        present = relation_names(snapshot)
        if name not in present and f"ck:{name}" not in {term.name for term in terms()}:
            raise CommitkgError(f"No edge is named {name!r}. Use one of: {', '.join(present)}.")


def _is_edge_of(commits: pl.DataFrame) -> pl.Expr:
    """Whether an edge touches one of these commits, and no other commit."""
    ends = [col("source"), col("target")]
    is_commit = [end.str.starts_with(f"{Kind.COMMIT}/") for end in ends]
    is_one = [among(name, commits["id"]) for name in ("source", "target")]
    return (is_one[0] | is_one[1]) & (is_one[0] == is_commit[0]) & (is_one[1] == is_commit[1])


def _shared(snapshot: Snapshot, id: str, own: pl.DataFrame, commits: pl.DataFrame) -> pl.DataFrame:
    """An edge to each node that the commits of `id` involve too, weighed by their number."""
    ties = own.filter(~among("relation", STRUCTURE) | (col("relation") == "source"), target=id)
    its_commits = commits.filter("ranked", among("id", ties["source"]))
    return (
        all_links(snapshot)
        .filter(among("source", its_commits["id"]), ~among("relation", _NOT_SHARED))
        .filter(col("target") != id, ~among("target", noisy(snapshot)))
        .group_by("target")
        .agg(weight=col("source").n_unique().cast(pl.Int32))
        .with_columns(source=pl.lit(id), relation=pl.lit(SHARES_COMMITS), derived=True)
    )


def _strongest_first(near: pl.DataFrame) -> pl.DataFrame:
    """Neighbours by their weight, divided by the square of their place in their `group`."""
    # A commit, an import or a call is met only once, so it gets a part of the top weight.
    is_code, least = among("relation", _CODE), 1 + col("weight").max() / 4
    once = is_code | (col("kind") == Kind.COMMIT)
    strength = pl.when(once).then(pl.max_horizontal("weight", least)).otherwise("weight")
    strength = pl.when(kind=Kind.REPOSITORY).then(0).otherwise(strength)  # every file has one
    # Callers are one group and callees another, so that neither crowds the other out.
    way = pl.format("{} {}", "relation", col("id") == col("source"))
    near = near.with_columns(group=pl.when(is_code).then(way).otherwise("kind"))
    place = 1 + pl.int_range(pl.len()).over("group")
    order = "weight", "main", "ranked", "seq", "degree", "id"
    near = near.sort(*order, descending=True, nulls_last=True)
    return near.sort(-strength / place**2, "kind", maintain_order=True)


@per_snapshot
def _degrees(snapshot: Snapshot) -> pl.DataFrame:
    """How many imports and calls each file or function has, in either direction."""
    edges = all_links(snapshot).filter(among("relation", ["imports", "calls"]))
    ends = pl.concat([edges["source"], edges["target"]]).alias("id")
    return ends.value_counts(name="degree")


@per_snapshot
def _lone_changes(snapshot: Snapshot) -> pl.Series:
    """The changes that have one commit, which a picture would only show twice."""
    return snapshot.table(Commits, "change").filter(col("change").is_unique())["change"]
