"""The SPARQL workbench: saved queries, an editor, results and the schema."""

import re
from functools import partial
from itertools import pairwise

import polars as pl
import streamlit as st
from code_editor import code_editor

from ...graph import (
    MEMORY,
    TIMEOUT,
    CommitkgError,
    Iri,
    KnowledgeGraph,
    Result,
    SavedQuery,
    Section,
)
from ..render import count, escape_markdown
from . import charts, fields
from .markup import KINDS, button, heading, here, mistake, note, style_of, tabs, tag, url
from .picture import sketch
from .site import ask
from .tables import card, section

__all__ = ["draw"]

_SHAPES = {"table": "Table", "chart": "Chart", "graph": "Graph"}
_ROWS, _BARS, _PICTURED = 10_000, 30, 60
_RUN = {
    "name": "Run (Ctrl+Enter)", "feather": "Play", "hasText": True, "alwaysOn": True,
    "primary": True, "commands": ["submit"], "style": {"bottom": "0.4rem", "right": "0.6rem"},
}  # fmt: skip
_EXTENSIONS = {"turtle": "ttl", "ntriples": "nt"}


def draw(kg: KnowledgeGraph) -> None:
    schema = "schema" in st.query_params
    heading(
        "SPARQL",
        f"Read-only. A query is ended at {TIMEOUT:g} s or {MEMORY / 2**30:g} GiB. "
        "Programs can ask at /sparql.",
        [button("Hide the schema" if schema else "Show the schema", here(schema=int(not schema)))],
    )
    with st.container():
        if schema:
            with card("Schema", "Every node also has an rdfs:label."):
                st.container(horizontal_alignment="center").graphviz_chart(_schema())
    text = st.query_params.get("text", "")
    name = None if text else st.query_params.get("question", "hotspots")
    side, main = st.columns([1, 3])
    with side, card("Saved queries"):
        links = [
            tag("a", q.title, href=url("query", question=q.name), css=_current(q.name == name))
            for q in kg.saved_queries().values()
        ]
        st.html(tag("nav", *links, css="questions"))
    with main:
        try:
            with st.container(key="card-editor", gap="xsmall"):
                with st.container(gap="xsmall"):
                    text = _fill(kg, kg.saved_query(name)) if name else text
                _editor(text)
            _results(kg, ask(kg.query, text, limit=_ROWS))
        except CommitkgError as error:
            mistake(error)


def _current(chosen: bool) -> str:
    """The style of a link in a list of choices."""
    return "current" if chosen else ""


def _fill(kg: KnowledgeGraph, saved: SavedQuery) -> str:
    """A saved query's form, and its text. An empty field takes the busiest node of its kind."""
    st.html(tag("h2", saved.title) + tag("p", saved.description, css="note"))
    values = {}
    with fields.row():
        for parameter in saved.parameters:
            busiest = kg.busiest(parameter.kind)
            if busiest is None and parameter.kind in KINDS:
                raise CommitkgError(f"The graph has no {parameter.kind}. Choose another query.")
            id, label = busiest or (parameter.example, parameter.example)
            title = escape_markdown(parameter.description)
            typed = fields.text(title, f"_{parameter.name}", placeholder=label)
            values[parameter.name] = typed or id
    text = kg.prepare(saved.name, values)
    return re.sub(r"\A(#.*\n)+", "", text).strip()


def _editor(text: str) -> None:
    completions = [
        {"caption": term.name, "value": term.name, "meta": term.kind, "docText": term.comment}
        for term in KnowledgeGraph.vocabulary()
    ]
    code_editor(  # its default theme would ask for a web font
        text, lang="sparql", height=[12, 22], key="editor", allow_reset=True,  # pyright: ignore
        completions=completions, buttons=[_RUN],
        props={"theme": "github", "scrollMargin": [0, 0]},
        options={"showLineNumbers": True, "wrap": True, "fontSize": 13},
    )  # fmt: skip


def _results(kg: KnowledgeGraph, result: Result) -> None:
    rows = kg.labelled(result)
    for name in result.columns:  # a variable such as ?change_id may hold plain values, not nodes
        if name.endswith("_id") and not all(isinstance(r[name], Iri | None) for r in result):
            rows = rows.rename({name: name.replace("_", " ")})
    with st.container(horizontal=True, vertical_alignment="center"):
        shape = tabs("show", _SHAPES)
        for name, media in result.formats.items():
            file = f"results.{_EXTENSIONS.get(name, name)}"
            st.download_button(
                name.upper(), partial(result.serialize, name), file, media,
                on_click="ignore", icon=":material/download:", type="tertiary",
            )  # fmt: skip
    cut = f"Cut at {_ROWS:,} rows, downloads too. The query command gives all."
    total = cut if result.cut else count(len(rows), "row")
    if shape not in ("chart", "graph") or rows.is_empty():
        section(Section("Results", kg.with_homes(rows), total), rows=25)
        return
    with card("Results", total):
        (_chart if shape == "chart" else _graph)(rows)


def _chart(rows: pl.DataFrame) -> None:
    label, *others = rows.columns
    if numbers := [name for name in others if rows[name].dtype.is_numeric()]:
        charts.bars(rows.head(_BARS), label, numbers)
        if len(rows) > _BARS:
            note(f"The first {_BARS} rows are drawn.")
    else:
        note("A chart needs a column of names, then a column of numbers.")


def _graph(rows: pl.DataFrame) -> None:
    """Each row links its nodes from left to right."""
    columns = [name for name in rows.columns if f"{name}_id" in rows.columns]
    nodes, edges = {}, {}
    for row in rows.head(_PICTURED).iter_rows(named=True):
        found = [(row[f"{name}_id"], name) for name in columns if row[f"{name}_id"]]
        nodes |= {id: (id, id.partition("/")[0], str(row[name]), 1) for id, name in found}
        for (source, _), (target, name) in pairwise(found):
            edges[source, target] = source, target, str(row.get("predicate", name)), 1
    if not edges:
        note("A graph needs two columns of nodes, such as files, people or tickets.")
        return
    sketch(nodes.values(), edges.values())
    if len(rows) > _PICTURED:
        note(f"The first {_PICTURED} rows are drawn.")


def _schema() -> str:
    """The vocabulary in Graphviz's language: a box for each class, an arrow for each link."""
    terms = KnowledgeGraph.vocabulary()
    boxes: dict[str, list[str]] = {term.name: [] for term in terms if term.kind == "class"}
    arrows: dict[tuple[str, str], list[str]] = {}
    for term in terms:
        classes = [name for name in term.range if name in boxes]
        for source in (name for name in term.domain if name in boxes):
            targets = [source] if term.range == term.domain else classes
            # A link to its own class, or one that most classes have, is a line and not an arrow.
            if targets in ([], [source]) or len(term.domain) > 2:
                boxes[source].append(" → ".join([term.name, *targets[:1]]))
            else:
                for target in targets:
                    arrows.setdefault((source, target), []).append(term.name)
    lines = [
        "bgcolor=transparent; rankdir=LR; nodesep=0.1; ranksep=1",
        'edge [color="#8792a8", fontsize=10]',
        "node [shape=Mrecord, style=filled, fontsize=10, height=0.3]",
    ]
    for name, values in boxes.items():
        colour = KINDS[style_of(name.removeprefix("ck:").lower())][0]
        label = "|".join(filter(None, [name, "".join(value + r"\l" for value in values)]))
        lines.append(f'"{name}" [label="{label}", color="{colour}", fillcolor="{colour}22"]')
    for (source, target), names in arrows.items():
        label = r"\n".join(names)
        lines.append(f'"{source}" -> "{target}" [label="{label}"]')
    return "digraph {" + "\n".join(lines) + "}"
