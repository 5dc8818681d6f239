"""A view of the graph as a picture that can be clicked."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any
from zlib import crc32

import polars as pl
from streamlit_cytoscape import Event, streamlit_cytoscape

from ...graph import KnowledgeGraph, Positions, View
from .captions import node_captions
from .edge_routes import EDGE_FONT, NODE_FONT, routes
from .markup import KINDS, badge, note, style_of, tag

__all__ = ["MUTUAL", "picture", "sketch"]

_CROWDED = 24  # nodes
_USUAL_WIDTH, _TALLEST = 950, 900  # pixels
MUTUAL = {"changesWith", "shares-commits", "same-row"}
_TEXT = {"font-family": "Helvetica, Arial, sans-serif", "min-zoomed-font-size": 5}
_NODE = _TEXT | {
    "label": "data(name)", "width": "data(size)", "height": "data(size)", "border-width": 0,
    "text-margin-y": 6, "text-events": "yes", "text-wrap": "wrap", "font-size": NODE_FONT,
}  # fmt: skip
_EDGE = _TEXT | {
    "width": "data(width)", "line-color": "#8792a8", "line-opacity": 0.5, "color": "#8792a8",
    "font-size": EDGE_FONT, "text-background-opacity": 0, "events": "no", "label": "",
    "source-label": "data(name)", "source-text-offset": "data(along)",
    "source-text-margin-x": "data(x)", "source-text-margin-y": "data(y)",
    "source-text-rotation": "autorotate", "curve-style": "unbundled-bezier",
    "control-point-distances": "data(bend)", "edge-distances": "node-position",
    "target-arrow-shape": "data(arrow)", "target-arrow-color": "#8792a8", "arrow-scale": 1.2,
    "line-style": "data(line)",
}  # fmt: skip
_RING = {"outline-width": 2, "outline-offset": 4, "outline-color": "#5b7cfa", "text-margin-y": 9}
# dashboard.js turns these into URLs.
_VISIT = [Event("visit", "tap", 'node[id *= "/"]')]
_EXPLORE = [Event("inspect", "onetap", "node"), Event("grow", "dbltap", "node")]


@dataclass
class _Rule:
    selector: str
    style: Mapping[str, object]

    def dump(self) -> dict[str, Any]:
        return asdict(self)


def sketch(nodes: Iterable[tuple], edges: Iterable[tuple]) -> None:
    """A picture of (id, kind, label, weight) and (source, target, relation, weight) rows."""
    view = View(
        pl.DataFrame(list(nodes), ["id", "kind", "label", "weight"], orient="row"),
        pl.DataFrame(
            list(edges), ["source", "target", "relation", "weight"], orient="row"
        ).with_columns(derived=False),
    )
    picture(view, KnowledgeGraph.layout(view), height=460)


def picture(
    view: View,
    positions: Positions,
    *,
    height: int,
    selected: str = "",
    subjects: Mapping[str, str] | None = None,
) -> None:
    """A view and its legend, at least `height` pixels high.

    A click opens a node's page, or, if one is `selected`, selects it.
    """
    _legend(view)
    height = max(height, _height_for(positions))
    captions = node_captions(view, subjects or {})
    # Selectors use numbers, so that no name has to be quoted in one.
    numbers = {id: number for number, id in enumerate(view.nodes["id"])}
    near = _in_focus(view, selected)
    nodes = [
        {
            "data": {"id": id, "number": numbers[id], "label": style_of(kind)}
            | {"faded": id not in near}
            | {"name": captions[id], "size": 16 + min(2 * (weight or 0) ** 0.35, 20)},
            "position": dict(zip("xy", positions[id], strict=True)),
            "selectable": False,
        }
        for id, kind, _, weight in view.nodes.iter_rows()
    ]
    strongest = max([1, *view.edges["weight"]])
    courses = routes(view, positions, captions)
    edges = [
        {
            "data": {"id": f"{source} {target}", "source": source, "target": target}
            | {"name": route.name, "bend": route.bend, "along": route.along}
            | {"faded": len(near) < len(numbers) and selected not in (source, target)}
            | {"x": route.shift.real, "y": route.shift.imag}
            | {"arrow": "none" if relation in MUTUAL else "triangle"}
            | {"line": "dashed" if derived else "solid"}
            | {"width": 1.2 + 3 * ((weight - 1) / strongest) ** 0.5}
        }
        for (source, target, relation, weight, derived), route in zip(
            view.edges.rows(), courses, strict=True
        )
    ]
    chosen = numbers.get(selected, -1)
    rules: list[Any] = [
        _Rule("node[name]", _NODE),
        _Rule("node[^name]", {"opacity": 0, "events": "no"}),
        _Rule(f"node[number={chosen}]", _RING),
        _Rule("edge", _EDGE),
        _Rule("node[?faded]", {"opacity": 0.55}),
        _Rule("edge[?faded]", {"line-opacity": 0.16, "text-opacity": 0.4}),
    ]
    for kind, (colour, shape) in KINDS.items():
        rules.append(_Rule(f"node[label='{kind}']", {"background-color": colour, "shape": shape}))
    # The picture is fitted to its frame again only when this changes.
    placing = {"name": "preset", "padding": 0, "nodes": crc32(" ".join(numbers).encode())}
    streamlit_cytoscape(
        {"nodes": nodes + _corners(positions, height), "edges": edges}, placing, rules,
        height=height, key="picture", events=_EXPLORE if selected else _VISIT,
    )  # fmt: skip


def _in_focus(view: View, selected: str) -> set[str]:
    """In a crowded picture, the selected node and its neighbours. Otherwise every node."""
    if not selected or len(view.nodes) <= _CROWDED:
        return set(view.nodes["id"])
    pairs = view.edges["source", "target"].rows()
    return {selected, *(id for pair in pairs if selected in pair for id in pair)}


def _height_for(positions: Positions) -> int:
    """The height at which only the usual width of the frame makes the picture shrink."""
    xs, ys = zip(*positions.values(), strict=True)
    zoom = min(1, _USUAL_WIDTH / (max(xs) - min(xs) + 180))
    return min(round(zoom * (max(ys) - min(ys) + 70)), _TALLEST)


def _legend(view: View) -> None:
    dashed = "A dashed edge is a summary." if view.edges["derived"].any() else ""
    kinds = map(badge, view.nodes["kind"].unique().sort())
    note(*kinds, tag("small", dashed, css="note"), css="legend")


def _corners(positions: Positions, height: int) -> list[dict[str, Any]]:
    """Two unseen nodes, which leave a margin and keep a small picture from being magnified."""
    xs, ys = zip(*positions.values(), strict=True)
    margin = max(15, (height - max(ys) + min(ys)) / 2 - 20)
    corners = [(min(xs) - 90, min(ys) - margin), (max(xs) + 90, max(ys) + margin + 35)]
    return [{"data": {"id": str(x)}, "position": {"x": x, "y": y}} for x, y in corners]
