"""The graph explorer. The URL lists the expanded nodes, so Back undoes one expansion."""

from io import BytesIO

import streamlit as st

from ...graph import KnowledgeGraph, View
from ..render import count
from . import fields
from .edge_routes import edge_name
from .markup import badge, button, heading, here, link, note, tag, url
from .picture import MUTUAL, picture
from .reports import facts
from .site import ask, busiest_files

__all__ = ["draw"]


def draw(kg: KnowledgeGraph) -> None:
    heading("Explore", "Click a node to inspect it. Double-click to add its strongest neighbours.")
    with fields.row():
        stale, hint = ["open", "selected", "file"], "A file, function, flag, ticket or person"
        start = fields.text("Start at", "start", drops=stale, placeholder=hint)
        goal = fields.text("Connect to", "to", drops=stale, placeholder="Optional: another name")
        kinds = fields.kinds(kg)
        relations = fields.choices("Relations", "relation", kg.relations(), width=200)
        since, until = fields.period(kg)
    names = [start] if start else st.query_params.get_all("file")
    names = names or [id for _, id in busiest_files(kg, 1)]
    if not names:
        note("Type a name to start from.")
        return
    expanded = st.query_params.get_all("open")
    found = ask(
        kg.explore, tuple(names), to=goal, expanded=tuple(expanded),
        kinds=kinds, relations=relations, since=since, until=until,
    )  # fmt: skip
    selected = st.query_params.get("selected", "")
    if selected not in found.positions:
        selected = found.view.nodes.item(0, "id")

    canvas, side = st.columns([3, 1])
    with canvas, st.container(key="card-canvas", gap="xsmall"):
        with st.container():
            if found.note:
                note(found.note, css="hints")
        subjects = kg.subjects(found.view)
        picture(found.view, found.positions, height=640, selected=selected, subjects=subjects)
        if found.is_full:
            size = count(len(found.positions), "node")
            note(f"The picture is full at {size}. Go back, or start again from a node.")
    with side, st.container(key="card-inspector", height="stretch"):
        _inspect(kg, selected, found.left_out.get(selected), expanded)
        _edges_of(selected, found.view)
        st.download_button(
            "Download GraphML", lambda: _graphml(found.view), "view.graphml", on_click="ignore"
        )


def _inspect(kg: KnowledgeGraph, id: str, left_out: int | None, expanded: list[str]) -> None:
    report = ask(kg.show, id)
    assert report.subject
    actions = [button("Open", url("show", name=id)), button("Start here", url("explore", start=id))]
    if left_out != 0:
        actions.insert(0, button("Expand", here(open=[*expanded, id], selected=id)))
    rest = f"{count(left_out, 'weaker neighbour')} left out." if left_out else ""
    st.html(
        badge(report.subject.kind)
        + tag("h2", link(report.subject.name, id))
        + facts(report)
        + tag("p", rest, css="note")
        + tag("div", *actions, css="actions")
    )


def _edges_of(id: str, view: View) -> None:
    """A node's edges as a list, which stays readable where the picture is small or crowded."""
    labels = dict(view.nodes["id", "label"].rows())
    items = []
    for source, target, relation, weight, derived in view.edges.iter_rows():
        if id in (source, target):
            other = target if source == id else source
            arrow = "↔" if relation in MUTUAL else "→" if source == id else "←"
            name = tag("a", labels[other], href=here(selected=other), css="stay")
            edge = tag("span", f"{arrow} {edge_name(relation, weight, derived)} ", css="note")
            items.append(tag("li", edge, name))
    if items:
        st.html(tag("ul", *items, css="edges"))


def _graphml(view: View) -> bytes:
    KnowledgeGraph.export_view(view, stream := BytesIO())
    return stream.getvalue()
