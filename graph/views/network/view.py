"""Some nodes and the edges between them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

from ...errors import CommitkgError
from ...schema import Commits, Nodes
from ...snapshot import Snapshot
from ...table import among
from ..names.resolve import resolve
from ..scope import folder_table

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["View", "merge", "node_called", "subjects", "view_of"]


@dataclass(frozen=True)
class View:
    """`nodes` has id, kind, label and weight. `edges` has source, target, relation and weight.

    An edge is one of the graph's triples, unless its column `derived` is true.
    """

    nodes: pl.DataFrame
    edges: pl.DataFrame
    left_out: int = 0

    def to_networkx(self) -> nx.MultiDiGraph:
        import networkx as nx

        graph = nx.MultiDiGraph()
        for node in self.nodes.rows(named=True):
            graph.add_node(node.pop("id"), **node)
        for edge in self.edges.rows(named=True):
            graph.add_edge(edge.pop("source"), edge.pop("target"), **edge)
        return graph


def merge(views: Iterable[View]) -> View:
    """One or more views as one, with a single edge between any two nodes."""
    views = list(views)
    nodes = pl.concat(view.nodes for view in views).unique("id", maintain_order=True)
    ends = pl.concat_list("source", "target").list.sort()
    edges = pl.concat(view.edges for view in views).filter(ends.is_first_distinct())
    return View(nodes, edges, sum(view.left_out for view in views))


def view_of(snapshot: Snapshot, ids: Sequence[str], edges: pl.DataFrame, left_out: int = 0) -> View:
    """These nodes, in this order, and the first of the edges between each two."""
    wanted = pl.DataFrame({"id": ids}, {"id": pl.String})
    nodes = snapshot.table(Nodes).filter(among("id", ids))
    return merge([View(wanted.join(nodes, on="id", maintain_order="left"), edges, left_out)])


def subjects(snapshot: Snapshot, view: View) -> dict[str, str]:
    """Each commit's title, less the tickets and type that would fill a short caption."""
    commits = snapshot.table(Commits).filter(among("id", view.nodes["id"]))
    return dict(commits.select("id", pl.coalesce("headline", "title")).drop_nulls().rows())


def node_called(snapshot: Snapshot, name: str) -> str:
    id = resolve(snapshot, name)
    if id in folder_table(snapshot)["id"]:
        raise CommitkgError(f"{name} is a folder, which has no edges. Name one of its files.")
    return id
