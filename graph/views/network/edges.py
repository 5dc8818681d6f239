"""The graph's edges: the triples that link two nodes, each named as its property is."""

import polars as pl
from polars import col

from ...rdf.triples import edges
from ...schema import Nodes, Partners
from ...snapshot import Snapshot, per_snapshot
from ...table import among

__all__ = [
    "CHANGES_WITH", "SHARES_COMMITS", "STRUCTURE", "all_links", "edges_where", "relation_names",
]  # fmt: skip

CHANGES_WITH = "changesWith"
SHARES_COMMITS = "shares-commits"  # the one derived relation: a summary, which no triple states
# These say where something is kept or recorded, and nothing about what it is for.
STRUCTURE = ("parent", "repository", "source", "contributor")
# Where two nodes have several edges, a picture shows the one with the lowest rank. The rest have 1.
_RANKS = {
    "author": 0, "committer": 2, "mentions": 2, "onlyClaims": 3, "forTicket": 3, "parent": 3,
}  # fmt: skip


@per_snapshot
def all_links(snapshot: Snapshot) -> pl.DataFrame:
    """The `source`, `target` and `relation` of every link. Some repeat, or end at no node."""
    return edges(snapshot.table)


def edges_where(snapshot: Snapshot, *conditions: pl.Expr) -> pl.DataFrame:
    """The `source`, `target`, `relation`, `weight` and `derived` of some edges, by rank."""
    found = all_links(snapshot).filter(*conditions).unique(maintain_order=True)
    ends = pl.concat([found["source"], found["target"]])
    nodes = snapshot.table(Nodes, "id").filter(among("id", ends))["id"]
    found = found.filter(among("source", nodes), among("target", nodes))
    weights = snapshot.table(Partners).select(
        source="file", target="partner", relation=pl.lit(CHANGES_WITH), weight="together"
    )
    found = found.join(weights, on=found.columns, how="left", maintain_order="left")
    found = found.with_columns(col("weight").fill_null(1), derived=False)
    return found.sort(col("relation").replace_strict(_RANKS, default=1), maintain_order=True)


@per_snapshot
def relation_names(snapshot: Snapshot) -> list[str]:
    """Those that this graph has, with the derived one first."""
    return [SHARES_COMMITS, *all_links(snapshot)["relation"].unique().sort()]
