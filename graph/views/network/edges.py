"""The graph's edges: the triples that link two nodes, each named as its property is."""

import polars as pl
from polars import col

from ...rdf.triples import edges
from ...schema import Nodes, Partners
from ...snapshot import Snapshot, per_snapshot
from ...table import among

__all__ = ["CHANGES_WITH", "SHARES_COMMITS", "STRUCTURE", "all_edges", "relation_names"]

CHANGES_WITH = "changesWith"
SHARES_COMMITS = "shares-commits"  # the one derived relation: a summary, which no triple states
# These say where something is kept or recorded, and nothing about what it is for.
STRUCTURE = ("parent", "repository", "source", "contributor")
# Where two nodes have several edges, a picture shows the one with the lowest rank. The rest have 1.
_RANKS = {
    "author": 0, "committer": 2, "mentions": 2, "onlyClaims": 3, "forTicket": 3, "parent": 3,
}  # fmt: skip


@per_snapshot
def all_edges(snapshot: Snapshot) -> pl.DataFrame:
    """The `source`, `target`, `relation`, `weight` and `derived` of each edge, by rank."""
    nodes = snapshot.table(Nodes)["id"]
    found = edges(snapshot.table).filter(among("source", nodes), among("target", nodes))
    pairs = found.filter(relation=CHANGES_WITH).join(
        snapshot.table(Partners).select(source="file", target="partner", weight="together"),
        on=["source", "target"],
        maintain_order="left",
    )
    found = pl.concat([found.filter(col("relation") != CHANGES_WITH), pairs], how="diagonal")
    found = found.with_columns(col("weight").fill_null(1), derived=False)
    return found.sort(col("relation").replace_strict(_RANKS, default=1), maintain_order=True)


@per_snapshot
def relation_names(snapshot: Snapshot) -> list[str]:
    """Those that this graph has, with the derived one first."""
    return [SHARES_COMMITS, *all_edges(snapshot)["relation"].unique().sort()]
