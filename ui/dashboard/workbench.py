"""The SPARQL workbench: saved queries, an editor, results and the schema."""

import re

import streamlit as st
from markupsafe import Markup

from ...graph import MEMORY, TIMEOUT, CommitkgError, KnowledgeGraph, SavedQuery
from ..markdown import escape_markdown
from . import fields, vocabulary
from .editor import editor
from .markup import KINDS, heading, here, join, note, tag, url
from .mistakes import mistake
from .results import results
from .tables import card

__all__ = ["draw"]

_FIRST = "hotspots"
_GENERAL = "The whole history"


def draw(kg: KnowledgeGraph) -> None:
    has_diagram = "diagram" in st.query_params
    toggle = "Hide the diagram" if has_diagram else "Show the schema's diagram"
    heading(
        "SPARQL",
        f"Read-only. A query is ended at {TIMEOUT:g} s or {MEMORY / 2**30:g} GiB. "
        "Programs can ask at /sparql.",
        [tag("a", toggle, href=here(diagram=int(not has_diagram)), css="button stay")],
    )
    with st.container():
        if has_diagram:
            with card("Schema", "Every node also has an rdfs:label."):
                st.container(horizontal_alignment="center").graphviz_chart(vocabulary.diagram())
    text = st.query_params.get("text", "")
    name = st.query_params.get("question") or (None if text else _FIRST)
    side, main = st.columns([2, 5])
    with side, st.container(key="card-side", gap="xsmall"):
        _side(kg, name)
    with main:
        try:
            with st.container(key="card-editor", gap="xsmall"):
                with st.container(gap="xsmall"):
                    saved = _form(kg, kg.saved_query(name), edited=text) if name else ""
                editor(_without_comments(saved))
            results(kg, text or saved)
        except CommitkgError as error:
            mistake(error)


def _side(kg: KnowledgeGraph, name: str | None) -> None:
    """The saved queries, or the schema."""
    has_schema = "schema" in st.query_params
    note(
        tag("a", "Saved queries", href=here(schema=None), css=f"stay {_current(not has_schema)}"),
        tag("a", "Schema", href=here(schema=1), css=f"stay {_current(has_schema)}"),
        css="tabs",
    )
    if has_schema:
        vocabulary.reference(kg)
        return
    groups: dict[str, list[Markup]] = {_GENERAL: []}
    for query in kg.saved_queries().values():
        address = url("query", question=query.name)
        entry = tag("a", query.title, href=address, css=_current(query.name == name))
        groups.setdefault(_group(query), []).append(entry)
    lists = [tag("h3", title) + join(entries) for title, entries in groups.items()]
    st.html(tag("nav", *lists, css="questions"))


def _group(query: SavedQuery) -> str:
    """What a saved query is about, by the kind of its first field."""
    if not query.parameters or query.parameters[0].kind in ("date", "number"):
        return _GENERAL
    first = query.parameters[0]
    return f"One {first.name if first.kind == 'text' else first.kind}"


def _current(chosen: bool) -> str:
    """The style of a link in a list of choices."""
    return "current" if chosen else ""


def _form(kg: KnowledgeGraph, saved: SavedQuery, *, edited: str) -> str:
    """A saved query's form, and its text. An empty field takes the busiest node of its kind."""
    lead = tag("p", saved.description, css="note")
    if edited:
        back = tag("a", "Return to the saved query", href=here(text=None, draft=None))
        lead = tag("p", "You have edited it. ", back, ", or change a field to do so.", css="note")
    st.html(tag("h2", saved.title) + lead)
    values = {}
    with fields.row():
        for parameter in saved.parameters:
            busiest = kg.busiest(parameter.kind)
            if busiest is None and parameter.kind in KINDS:
                raise CommitkgError(_nothing_to_ask_about(kg, parameter.kind))
            id, label = busiest or (parameter.example, parameter.example)
            title, stale = escape_markdown(parameter.description), ["text", "draft"]
            typed = fields.text(title, f"_{parameter.name}", drops=stale, placeholder=label)
            values[parameter.name] = typed or id
    return kg.prepare(saved.name, values)


def _nothing_to_ask_about(kg: KnowledgeGraph, kind: str) -> str:
    if kg.repositories():
        return f"The graph has no {kind}. Choose another query."
    return f"The graph has no {kind}, since its texts name none. Ingest the repository itself."


def _without_comments(text: str) -> str:
    return re.sub(r"\A(#.*\n)+", "", text).strip()
