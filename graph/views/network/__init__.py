"""Pieces of the graph small enough to draw: a node's neighbours, and a path between two nodes."""

from .edges import relation_names
from .exploration import Exploration, explore
from .nearby import cluster_view, neighbours
from .paths import as_report, connect
from .positions import Positions, layout
from .rows import rows_view, triples_view
from .view import View, merge, subjects

__all__ = [
    "Exploration", "Positions", "View", "as_report", "cluster_view", "connect", "explore", "layout",
    "merge", "neighbours", "relation_names", "rows_view", "subjects", "triples_view",
]  # fmt: skip
