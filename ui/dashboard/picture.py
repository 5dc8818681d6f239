"""A view of the graph as a picture that can be clicked."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any
from zlib import crc32

import polars as pl
from streamlit_cytoscape import Event, streamlit_cytoscape

from ...graph import KnowledgeGraph, Positions, View
from .markup import KINDS, badge, note, style_of

__all__ = ["picture", "sketch"]

_LONGEST_LABEL = 26
_LABELLED_EDGES = 20
_MUTUAL = {"changesWith"}
_TEXT = {"font-family": "Helvetica, Arial, sans-serif", "min-zoomed-font-size": 5}
_NODE = _TEXT | {
    "label": "data(name)", "width": "data(size)", "height": "data(size)", "border-width": 0,
    "text-margin-y": 6, "text-events": "yes",
}  # fmt: skip
_EDGE = _TEXT | {
    "width": "data(width)", "line-color": "#8792a8", "line-opacity": 0.5, "color": "#8792a8",
    "font-size": 11, "text-background-opacity": 0, "text-margin-y": -8, "events": "no",
    "target-arrow-shape": "data(arrow)", "target-arrow-color": "#8792a8", "arrow-scale": 0.9,
    "line-style": "data(line)",
}  # fmt: skip
_RING = {"outline-width": 2, "outline-offset": 6, "outline-color": "#5b7cfa", "text-margin-y": 13}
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


def picture(view: View, positions: Positions, *, height: int, selected: str = "") -> None:
    """A view and its legend. A click opens a node's page, or, if one is `selected`, selects it."""
    # Selectors use numbers, so that no name has to be quoted in one.
    numbers = {id: number for number, id in enumerate(view.nodes["id"])}
    nodes = [
        {
            "data": {"id": id, "number": numbers[id], "label": style_of(kind)}
            | {"name": _short(label, kind), "size": 16 + min(2 * (weight or 0) ** 0.35, 20)},
            "position": dict(zip("xy", positions[id], strict=True)),
            "selectable": False,
        }
        for id, kind, label, weight in view.nodes.iter_rows()
    ]
    strongest = max([1, *view.edges["weight"]])
    edges = [
        {
            "data": {"id": f"{source} {target}", "source": source, "target": target}
            | {"from": numbers[source], "to": numbers[target]}
            | {"name": f"{weight} shared" if derived else relation}
            | {"arrow": "none" if derived or relation in _MUTUAL else "triangle"}
            | {"line": "dashed" if derived else "solid"}
            | {"width": 1.2 + 3 * ((weight - 1) / strongest) ** 0.5}
        }
        for source, target, relation, weight, derived in view.edges.iter_rows()
    ]
    chosen = numbers.get(selected, -1)
    named = "edge" if len(edges) <= _LABELLED_EDGES else f"edge[from={chosen}], edge[to={chosen}]"
    rules: list[Any] = [
        _Rule("node[name]", _NODE | {"font-size": 14 if len(nodes) <= 16 else 17}),
        _Rule("node[^name]", {"opacity": 0, "events": "no"}),
        _Rule(f"node[number={chosen}]", _RING),
        _Rule("edge", _EDGE),
        _Rule(named, {"label": "data(name)"}),
    ]
    for kind, (colour, shape) in KINDS.items():
        rules.append(_Rule(f"node[label='{kind}']", {"background-color": colour, "shape": shape}))
    # The picture is fitted to its frame again only when this changes.
    placing = {"name": "preset", "padding": 0, "nodes": crc32(" ".join(numbers).encode())}
    streamlit_cytoscape(
        {"nodes": nodes + _corners(positions, height), "edges": edges}, placing, rules,
        height=height, key="picture", events=_EXPLORE if selected else _VISIT,
    )  # fmt: skip
    note(*map(badge, view.nodes["kind"].unique().sort()), css="legend")


def _corners(positions: Positions, height: int) -> list[dict[str, Any]]:
    """Two unseen nodes, which leave a margin and keep a small picture from being magnified."""
    xs, ys = zip(*positions.values(), strict=True)
    margin = max(15, (height - max(ys) + min(ys)) / 2 - 20)
    corners = [(min(xs) - 80, min(ys) - margin), (max(xs) + 80, max(ys) + margin + 20)]
    return [{"data": {"id": str(x)}, "position": {"x": x, "y": y}} for x, y in corners]


def _short(label: str, kind: str) -> str:
    label = label.rpartition("/")[2] if kind == "file" else label
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 10]}…{label[-9:]}"
