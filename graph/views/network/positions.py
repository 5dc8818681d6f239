"""Where to draw the nodes of a view."""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from typing import TYPE_CHECKING

import numpy as np
from polars import col

from .view import View

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["Positions", "layout"]

Point = tuple[float, float]
Positions = Mapping[str, Point]

_LABEL_WIDTH, _LABEL_HEIGHT = 185, 78  # pixels: a node over two lines of text
_LARGEST_SPRING = 300


def layout(view: View, known: Positions | None = None) -> dict[str, Point]:
    """Positions in pixels, with room for labels. Known ones stay; new ones fan out beside them."""
    import networkx as nx

    graph = nx.Graph()
    graph.add_nodes_from(view.nodes["id"])
    graph.add_edges_from(view.edges["source", "target"].rows())
    placed = {id: point for id, point in (known or {}).items() if id in graph}
    if not placed and 1 < len(graph) <= _LARGEST_SPRING and not _is_star(view):
        for id, (x, y) in _spring(graph).items():
            placed[id] = _free_spot((1.4 * x, y), placed)
    while waiting := [id for id in graph if id not in placed]:
        children = defaultdict(list)
        for id in waiting:
            children[next((other for other in graph[id] if other in placed), None)].append(id)
        if list(children) == [None]:
            placed[waiting[0]] = _free_spot((0, 0), placed)
        for parent, ids in children.items():
            if parent is not None:
                _fan_out(ids, placed[parent], placed)
    return placed


def _spring(graph: "nx.Graph") -> dict[str, np.ndarray]:
    """A force layout. An unseen node holds separate parts together, lest they fly far apart."""
    import networkx as nx

    held, parts = graph.copy(), list(nx.connected_components(graph))
    if len(parts) > 1:
        hubs = [max(sorted(part), key=lambda id: len(graph[id])) for part in parts]
        held.add_edges_from(("", hub) for hub in hubs)
    start = nx.circular_layout(held)
    spring = nx.spring_layout(held, pos=start, seed=0, scale=90 * math.sqrt(len(graph)))
    # The busiest nodes come first, and so keep their places.
    return {id: spring[id] for id in sorted(graph, key=lambda id: -len(graph[id]))}


def _is_star(view: View) -> bool:
    centre = view.nodes.item(0, "id")
    return view.edges.filter(col("source") != centre, col("target") != centre).is_empty()


def _fan_out(ids: list[str], parent: Point, placed: dict[str, Point]) -> None:
    """Place nodes on an arc that faces away from the others, or on a ring if there are none."""
    away = np.array(parent) - np.mean(list(placed.values()), axis=0)
    sweep = min(math.pi, 0.5 * len(ids)) if away.any() else 2 * math.pi
    angles = math.atan2(away[1], away[0]) + sweep * np.linspace(-0.5, 0.5, 181)
    arc = np.column_stack([1.5 * np.cos(angles), np.sin(angles)])
    # Labels are wide, so distance along the arc is counted in labels and not in pixels.
    steps = (abs(np.diff(arc, axis=0)) / (_LABEL_WIDTH, _LABEL_HEIGHT)).max(axis=1).cumsum()
    radius = min(max(190, 1.12 * len(ids) / steps[-1]), 60 * math.sqrt(len(ids)) + 120)
    for index, id in enumerate(ids):
        x, y = radius * arc[steps.searchsorted(steps[-1] * (index + 0.5) / len(ids))]
        placed[id] = _free_spot((parent[0] + x, parent[1] + y), placed)


def _free_spot(wish: Point, placed: Positions) -> Point:
    """The first point on a spiral around `wish` where a label would cover no other."""
    taken = np.array(list(placed.values())).reshape(-1, 2)
    spiral = (complex(*wish) + 22 * math.sqrt(n) * np.exp(2.4j * n) for n in count())
    points = ((round(point.real), round(point.imag)) for point in spiral)
    return next(p for p in points if (abs(taken - p) >= (_LABEL_WIDTH, _LABEL_HEIGHT)).any(1).all())
