"""How each edge of a picture runs, and where along it there is room for its name.

Points are complex numbers, in pixels.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...graph import Positions, View
from ..render import count

__all__ = ["EDGE_FONT", "NODE_FONT", "Route", "edge_name", "routes"]

NODE_FONT, EDGE_FONT = 15, 13
_ADVANCE = 0.52  # the width of an average character, as a part of the font's size
_NODE_RADIUS = 16
_BENDS = (0, 60, -60, 120, -120, 190, -190)
_MOST_BENT = 100  # edges: a larger picture is read by zooming in, and bending takes time
_STEPS = np.linspace(0, 1, 25)
_PLACES = np.array([12, 14, 10, 16, 8, 18, 6, 20, 4])  # among the steps, from the middle outward


@dataclass(frozen=True)
class Route:
    """The course of one edge.

    `bend` is the distance of a Bézier curve's control point from the straight line.
    The middle of `name` is `along` the edge from its source, and moved off it by `shift`.
    """

    name: str
    bend: int
    along: float
    shift: complex
    letters: np.ndarray  # points on the name
    cost: float  # how much it covers


def routes(view: View, positions: Positions, captions: Mapping[str, str]) -> list[Route]:
    """Each edge is straight, unless that would cross a node or leave its name no room."""
    boxes = {id: _box(positions[id], caption) for id, caption in captions.items()}
    every = np.array(list(boxes.values()))
    written = np.empty(0, complex)
    chosen = []
    for source, target, relation, weight, derived in view.edges.iter_rows():
        name = edge_name(relation, weight, derived)
        ends = complex(*positions[source]), complex(*positions[target])
        others = every[[id not in (source, target) for id in boxes]]
        tried = []
        for bend in _BENDS:
            tried.append(_route(name, ends, bend, every, others, written))
            if tried[-1].cost == 0 or len(chosen) >= _MOST_BENT:
                break
        chosen.append(min(tried, key=lambda route: route.cost + abs(route.bend) / 100))
        written = np.concatenate([written, chosen[-1].letters])
    return chosen


def _route(
    name: str,
    ends: tuple[complex, complex],
    bend: int,
    boxes: np.ndarray,
    obstacles: np.ndarray,
    written: np.ndarray,
) -> Route:
    """The name avoids all `boxes` and what is `written`. The line avoids the `obstacles`."""
    start, end = ends
    control = (start + end) / 2 + 1j * bend * _unit(np.array(end - start))
    line = (1 - _STEPS) ** 2 * start + 2 * _STEPS * (1 - _STEPS) * control + _STEPS**2 * end
    directions = _unit(np.gradient(line))[_PLACES]
    above = directions * np.where(np.real(directions) >= 0, -1j, 1j) * 0.7 * EDGE_FONT
    half = len(name) * EDGE_FONT * _ADVANCE / 2
    spread = np.linspace(-half, half, len(name) // 2 + 2)
    # A row of points for each place that the name could have.
    letters = (line[_PLACES] + above)[:, None] + directions[:, None] * spread
    reach = half + 2 * EDGE_FONT
    near = written[(abs(written[:, None] - line[_PLACES]) < reach).any(1)]
    on_names = (abs(letters[..., None] - near) < EDGE_FONT + 2).any(-1)
    covered = (_inside(letters, boxes) | on_names).sum(1)
    best = np.argmin(covered)
    along = abs(np.diff(line[: _PLACES[best] + 1])).sum() - _NODE_RADIUS
    cost = 3 * covered[best] + _inside(line, obstacles).sum()
    return Route(name, bend, max(float(along), 0), complex(above[best]), letters[best], float(cost))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return np.exp(1j * np.angle(vectors))


def _inside(points: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    x, y = np.real(points)[..., None], np.imag(points)[..., None]
    left, top, right, bottom = boxes.T
    return ((left < x) & (x < right) & (top < y) & (y < bottom)).any(-1)


def edge_name(relation: str, weight: int, derived: bool) -> str:
    if relation == "shares-commits":
        return count(weight, "shared commit")
    return relation.replace("-", " ") if derived else relation


def _box(point: tuple[float, float], caption: str) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of a node with its caption, and a margin."""
    (x, y), lines = point, caption.split("\n")
    half = max(_NODE_RADIUS, max(map(len, lines)) * NODE_FONT * _ADVANCE / 2) + 6
    return x - half, y - _NODE_RADIUS - 4, x + half, y + _NODE_RADIUS + 12 + NODE_FONT * len(lines)
