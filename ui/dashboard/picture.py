"""A view of the graph as a picture that can be clicked."""

from collections.abc import Mapping
from typing import Any
from zlib import crc32

from streamlit_cytoscape import EdgeStyle, Event, NodeStyle, streamlit_cytoscape

from ...graph import network
from .markup import KINDS, badge, note, style_of

__all__ = ["Positions", "picture"]

Positions = Mapping[str, tuple[float, float]]

_LABEL = 26
# dashboard.js turns these into URLs.
_VISIT = [Event("visit", "tap", 'node[id *= "/"]')]
_EXPLORE = [Event("inspect", "onetap", "node"), Event("grow", "dbltap", "node")]
_NODE = {
    "width": "data(size)", "height": "data(size)", "border-width": 0, "font-size": 13,
    "font-family": "system-ui, sans-serif", "text-margin-y": 4, "min-zoomed-font-size": 5,
    "text-events": "yes", "overlay-opacity": 0,
}  # fmt: skip
_EDGE = {
    "width": "data(width)", "line-color": "#8792a8", "line-opacity": 0.4, "color": "#8792a8",
    "font-size": 10, "font-family": "system-ui, sans-serif", "text-background-opacity": 0,
    "text-margin-y": -7, "min-zoomed-font-size": 7, "events": "no",
}  # fmt: skip


class _Selected(NodeStyle):
    """The style of one node."""

    def dump(self) -> dict[str, object]:
        ring = {"outline-width": 3, "outline-offset": 3, "outline-color": "#5b7cfa"}
        return {"selector": f"node[number={self.label}]", "style": ring | {"font-weight": "bold"}}


def picture(
    view: network.View, positions: Positions, *, height: int = 480, selected: str | None = None
) -> None:
    """A view and its legend. A click opens a node's page, or, if one is `selected`, selects it."""
    nodes = [
        {
            "data": {"id": id, "number": number, "label": style_of(kind)}
            | {"name": _short(label, kind), "size": 16 + min(2 * (weight or 0) ** 0.35, 20)},
            "position": dict(zip("xy", positions[id], strict=True)),
            "selectable": False,
        }
        for number, (id, kind, label, weight) in enumerate(view.nodes.iter_rows())
    ]
    strongest = max([1, *view.edges["weight"].drop_nulls()])
    edges = [
        {
            "data": {"id": f"{source} {relation} {target}", "source": source, "target": target}
            | {"label": "edge", "name": relation if view.edges.height <= 30 else ""}
            | {"width": 1 + 3 * ((weight or 0) / strongest) ** 0.5 * (strongest > 1)}
        }
        for source, target, relation, weight in view.edges.iter_rows()
    ]
    styles = [
        NodeStyle(kind, colour, "name", custom_styles=_NODE | {"shape": shape})
        for kind, (colour, shape) in KINDS.items()
    ]
    styles.append(NodeStyle("corner", custom_styles={"opacity": 0, "events": "no"}))
    styles += [_Selected(str(n)) for n, id in enumerate(view.nodes["id"]) if id == selected]
    # The picture is fitted to its frame again only when this changes.
    layout = {"name": "preset", "padding": 0, "nodes": crc32(" ".join(view.nodes["id"]).encode())}
    streamlit_cytoscape(
        {"nodes": nodes + _corners(positions, height), "edges": edges}, layout, styles,
        [EdgeStyle("edge", caption="name", custom_styles=_EDGE)],
        height=height, key="picture", events=_EXPLORE if selected else _VISIT,
    )  # fmt: skip
    note(*map(badge, view.nodes["kind"].unique().sort()), css="legend")


def _corners(positions: Positions, height: int) -> list[dict[str, Any]]:
    """Two unseen nodes, which leave a margin and keep a small picture from being magnified."""
    xs, ys = zip(*positions.values(), strict=True)
    margin = max(25, (height / 1.1 - max(ys) + min(ys)) / 2)
    corners = [(min(xs) - 90, min(ys) - margin), (max(xs) + 90, max(ys) + margin + 10)]
    return [
        {"data": {"id": f"corner {n}", "label": "corner"}, "position": {"x": x, "y": y}}
        for n, (x, y) in enumerate(corners)
    ]


def _short(label: str, kind: str) -> str:
    label = label.rpartition("/")[2] if kind == "file" else label
    return label if len(label) <= _LABEL else f"{label[: _LABEL - 10]}…{label[-9:]}"
