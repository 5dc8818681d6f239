"""The graph explorer. The URL lists the expanded nodes, so Back undoes one expansion."""

from io import BytesIO
from typing import Any

import networkx as nx
import streamlit as st

from ...graph.rdf import export
from ...graph.snapshot import Snapshot
from ...graph.views import analyses, network, stories
from ...graph.views.scope import Scope, count
from ...graph.views.search import resolve
from . import fields
from .markup import badge, button, facts, heading, here, link, note, tag, url
from .picture import Positions, picture
from .site import ask

__all__ = ["draw"]

_FIRST, _FURTHER = 14, 6  # neighbours of the start, and about how many an expansion adds
_MOST = 150


def draw(snapshot: Snapshot) -> None:
    heading("Explore", "Click a node to inspect it. Double-click to add its strongest neighbours.")
    with fields.row():
        stale, hint = ["open", "selected", "file"], "A file, flag, ticket, person or commit"
        start = fields.text("Start at", "start", drops=stale, placeholder=hint)
        goal = fields.text("Connect to", "to", drops=stale, placeholder="Optional: another name")
        kinds = fields.kinds(snapshot)
        relations = fields.choices("Relations", "relation", network.RELATIONS, width=200)
        since, until = fields.period(snapshot)
    busiest = ask(analyses.hotspots, snapshot, Scope())["file_id"].head(1).to_list()
    names = [start] if start else st.query_params.get_all("file")[:_MOST] or busiest
    if not names:
        note("Type a name to start from.")
        return
    origin = tuple(resolve(snapshot, name) for name in names)
    expanded = st.query_params.get_all("open")
    limits = {"kinds": kinds, "relations": relations, "since": since, "until": until}
    view, positions, left_out = ask(_grow, snapshot, origin, goal, tuple(expanded), **limits)
    selected = st.query_params.get("selected", "")
    selected = selected if selected in positions else origin[0]

    canvas, side = st.columns([5, 2])
    with canvas, st.container(key="card-canvas", gap="xsmall"):
        picture(view, positions, height=600, selected=selected)
        if len(positions) >= _MOST:
            note(f"The picture is full at {_MOST} nodes. Go back, or start again from a node.")
    with side, st.container(key="card-inspector", height="stretch"):
        _inspect(snapshot, selected, left_out.get(selected), expanded)
        st.download_button(
            "Download GraphML", lambda: _graphml(view), "view.graphml", on_click="ignore"
        )


def _grow(
    snapshot: Snapshot, origin: tuple[str, ...], goal: str, expanded: tuple[str, ...], **limits: Any
) -> tuple[network.View, Positions, dict[str, int]]:
    """The view after each expansion in turn, its positions, and what each hub left out."""
    start, left_out = origin[0], {}
    if goal:
        view = network.connect(snapshot, start, goal)
    elif len(origin) > 1:
        view = network.cluster_view(snapshot, origin)
    else:
        view = ask(network.neighbours, snapshot, start, limit=_FIRST, **limits)
        left_out[start] = view.left_out
    positions = network.layout(view)
    for node in expanded:
        if node in positions and len(positions) < _MOST:
            more = _further(snapshot, node, positions, **limits)
            view, left_out[node] = network.merge([view, more]), more.left_out
            positions = network.layout(view, positions)
    return view, positions, left_out


def _further(snapshot: Snapshot, node: str, shown: Positions, **limits: Any) -> network.View:
    """As many of a node's neighbours as it takes for some to be new."""
    size = _FURTHER
    while True:
        more = ask(network.neighbours, snapshot, node, limit=size, **limits)
        if not more.left_out or len({*more.nodes["id"]} - {*shown}) > _FURTHER // 2:
            return more
        size += _FURTHER


def _inspect(snapshot: Snapshot, id: str, left_out: int | None, expanded: list[str]) -> None:
    report = ask(stories.show, snapshot, id)
    more = here(open=[*expanded, id], selected=id)
    actions = [button("Open", url("show", name=id)), button("Start here", url("explore", start=id))]
    if left_out != 0:
        actions.insert(0, button("Expand", more))
    word, _, name = report.title.partition(" ")
    st.html(
        badge(id.partition("/")[0], word)
        + tag("h2", link(name, id))
        + facts(report)
        + tag(
            "p", f"{count(left_out, 'weaker neighbour')} left out." if left_out else "", css="note"
        )
        + tag("div", *actions, css="actions")
    )


def _graphml(view: network.View) -> bytes:
    graph = nx.MultiDiGraph()
    graph.add_nodes_from((row.pop("id"), row) for row in view.nodes.rows(named=True))
    graph.add_edges_from((r.pop("source"), r.pop("target"), r) for r in view.edges.rows(named=True))
    export.write_network(graph, stream := BytesIO(), "graphml")
    return stream.getvalue()
