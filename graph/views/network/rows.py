"""Rows of nodes, such as a query's, as a picture."""

from collections.abc import Collection, Sequence
from itertools import permutations

import polars as pl
from polars import col

from ...schema import Nodes
from ...snapshot import Snapshot
from ...table import among
from .edges import edges_where
from .view import View, view_of

__all__ = ["rows_view", "triples_view"]

SAME_ROW = "same-row"
_ENDS = {"source": pl.String, "target": pl.String}


def rows_view(snapshot: Snapshot, rows: Sequence[Sequence[str]], asked: Collection[str]) -> View:
    """The graph's own edges between the nodes of each row, those `asked` for by preference.

    A row of just two nodes that no triple links gets a derived edge, which claims nothing more.
    """
    known = _known(snapshot, [id for row in rows for id in row])
    rows = [[id for id in dict.fromkeys(row) if id in known] for row in rows]
    pairs = pl.DataFrame([p for row in rows for p in permutations(row, 2)], _ENDS, orient="row")
    stated = edges_where(snapshot, among("source", known), among("target", known))
    stated = stated.join(pairs, on=list(_ENDS), how="semi", maintain_order="left")
    stated = stated.sort(~col("relation").is_in(list(asked)), maintain_order=True)
    couples = pl.DataFrame([row for row in rows if len(row) == 2], _ENDS, orient="row")
    couples = couples.with_columns(relation=pl.lit(SAME_ROW), weight=1, derived=True)
    ids = list(dict.fromkeys(id for row in rows for id in row))
    return view_of(snapshot, ids, pl.concat([stated, couples], how="vertical_relaxed"))


def triples_view(snapshot: Snapshot, triples: Sequence[tuple[str, str, str]]) -> View:
    """Rows of source, target and relation. One that the graph does not hold is marked derived."""
    known = _known(snapshot, [id for triple in triples for id in triple[:2]])
    triples = [triple for triple in triples if known.issuperset(triple[:2])]
    held = edges_where(snapshot, among("source", known), among("target", known))
    stated = set(held["source", "target", "relation"].rows())
    rows = [(*triple, 1, triple not in stated) for triple in triples]
    ids = list(dict.fromkeys(id for triple in triples for id in triple[:2]))
    return view_of(snapshot, ids, pl.DataFrame(rows, held.schema, orient="row"))


def _known(snapshot: Snapshot, ids: Sequence[str]) -> set[str]:
    return set(snapshot.table(Nodes).filter(among("id", ids))["id"])
