"""The results of the search box."""

import streamlit as st

from ...graph import Findings, KnowledgeGraph
from . import fields
from .markup import badge, button, heading, link, note, tag, url
from .reports import facts
from .site import ask
from .tables import card, sections

__all__ = ["draw"]

_LIMIT = 60


def draw(kg: KnowledgeGraph) -> None:
    text = st.query_params.get("q", "").strip()
    with fields.row():
        heading(f"Results for “{text}”" if text else "Search")
        kinds = fields.kinds(kg)
    if not text:
        note("Ask a question, or type a name, a path, a sha or any words in the box above.")
        return
    found = ask(kg.answer, text, kinds=kinds, limit=_LIMIT)
    _answers(kg, found)
    for line in found.notes:
        note(line)
    _saved_queries(found)
    rows = [
        tag("li", badge(kind), link(label, id), tag("span", detail or "", css="note"))
        for id, kind, label, detail in found.matches.iter_rows()
    ]
    st.html(tag("ol", *rows, css="results"))
    if len(rows) == _LIMIT:
        note(f"These are the best {_LIMIT}. Add a word or choose a kind to see others.")


def _answers(kg: KnowledgeGraph, found: Findings) -> None:
    homes = kg.homes([answer.subject for answer in found.answers])
    for answer in found.answers:
        if answer.facts:
            home = f" in {homes[answer.subject]}" if answer.subject in homes else ""
            card(answer.title + home).html(facts(answer.report()))
        sections(answer.sections)


def _saved_queries(found: Findings) -> None:
    links = []
    for offer in found.offers:
        filled = {f"_{name}": value for name, value in offer.params.items()}
        links.append(button(offer.title, url("query", question=offer.name, **filled)))
    if links:
        card("Ask in SPARQL").html(tag("div", *links, css="actions"))
