"""What a picture writes under each node and along each edge, and where there is room for it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np

from ...graph import Kind, Positions, View
from ..render import count, plain

__all__ = ["EDGE_FONT", "NODE_FONT", "EdgeCaption", "edge_captions", "node_captions"]

# In pixels. `KnowledgeGraph.layout` leaves each node room for two lines of this length.
NODE_FONT, EDGE_FONT = 15, 13
_LINE = 22  # characters
_ADVANCE = 0.52  # the width of an average character, as a part of the font's size
_NODE_RADIUS = 16
_PLACES = np.array([0.5, 0.58, 0.42, 0.66, 0.34, 0.74, 0.26, 0.82, 0.18, 0.9, 0.1])


@dataclass(frozen=True)
class EdgeCaption:
    """Its middle is `along` the edge from the source, and moved off the line by `x` and `y`."""

    text: str
    along: float
    x: float
    y: float


def node_captions(view: View, subjects: Mapping[str, str]) -> dict[str, str]:
    """A name; and below it a commit's subject, or what tells the node from its namesakes."""
    namesakes = defaultdict(list)
    captions = {}
    for id, kind, label in view.nodes["id", "kind", "label"].iter_rows():
        lines = [*_name(kind, " ".join(plain(label).split()))]
        if id in subjects:
            lines.append(_cut(" ".join(plain(subjects[id]).split())))
        captions[id] = lines
        namesakes[kind, *lines].append(id)
    for (kind, *_), ids in namesakes.items():
        if len(ids) > 1 and kind not in (Kind.COMMIT, Kind.CHANGE):
            for id in ids:
                captions[id] = [captions[id][0], _cut(f"({_difference(id, ids)})")]
    return {id: "\n".join(lines) for id, lines in captions.items()}


def _name(kind: str, label: str) -> list[str]:
    """One line, or for a long qualified name two: the name, then its class or module."""
    if kind == Kind.CHANGE:
        return [_cut(label)]
    if kind == Kind.FILE:
        label = label.rpartition("/")[2]
    if kind in (Kind.FUNCTION, Kind.CLASS, Kind.API) and len(label) > _LINE:
        *owners, name = label.replace("::", ".").split(".")
        return [_shorten(name), *(_cut(f"in {owner}") for owner in owners[-1:])]
    return [_shorten(label)]


def _difference(id: str, ids: Sequence[str]) -> str:
    """The fewest parts of an id, from its end, that no other of `ids` ends in."""
    parts = id.split("/")[1:]
    others = [other.split("/")[1:] for other in ids if other != id]
    for size in range(1, len(parts) + 1):
        if all(other[-size:] != parts[-size:] for other in others):
            return unquote("/".join(parts[-size:-1] or parts[-1:]))
    return unquote("/".join(parts[:-1]))


def _cut(text: str) -> str:
    return text if len(text) <= _LINE else text[: _LINE - 1] + "…"


def _shorten(name: str) -> str:
    return name if len(name) <= _LINE else f"{name[: _LINE - 9]}…{name[-8:]}"


def edge_captions(
    view: View, positions: Positions, captions: Mapping[str, str]
) -> list[EdgeCaption]:
    """For each edge its name, at the place nearest its middle where that covers least."""
    boxes = np.array([_box(positions[id], caption) for id, caption in captions.items()])
    written = np.empty(0, complex)  # points on the names that have their place
    placed = []
    for source, target, relation, weight, derived in view.edges.iter_rows():
        text = _edge_name(relation, weight, derived)
        start, end = complex(*positions[source]), complex(*positions[target])
        length = abs(end - start) or 1
        direction = (end - start) / length
        above = direction * (-1j if direction.real >= 0 else 1j) * 0.7 * EDGE_FONT
        half = len(text) * EDGE_FONT * _ADVANCE / 2
        spread = np.linspace(-half, half, len(text) // 2 + 2)
        # A row of points for each place that the name could have.
        points = start + above + direction * (length * _PLACES[:, None] + spread)
        x, y = points.real[..., None], points.imag[..., None]
        on_nodes = (boxes[:, 0] < x) & (x < boxes[:, 2]) & (boxes[:, 1] < y) & (y < boxes[:, 3])
        on_names = abs(points[..., None] - written) < EDGE_FONT + 2
        best = np.argmin(on_nodes.sum((1, 2)) + on_names.any(2).sum(1))
        written = np.concatenate([written, points[best]])
        along = max(float(length * _PLACES[best]) - _NODE_RADIUS, 0)
        placed.append(EdgeCaption(text, along, above.real, above.imag))
    return placed


def _edge_name(relation: str, weight: int, derived: bool) -> str:
    if relation == "shares-commits":
        return count(weight, "shared commit")
    return relation.replace("-", " ") if derived else relation


def _box(point: tuple[float, float], caption: str) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of a node with its caption, and a margin."""
    (x, y), lines = point, caption.split("\n")
    half = max(_NODE_RADIUS, max(map(len, lines)) * NODE_FONT * _ADVANCE / 2) + 6
    return x - half, y - _NODE_RADIUS - 4, x + half, y + _NODE_RADIUS + 12 + NODE_FONT * len(lines)
