"""The results of the search box."""

import streamlit as st

from ...graph import KnowledgeGraph
from . import fields
from .markup import badge, heading, link, note, tag
from .site import ask

__all__ = ["draw"]

_LIMIT = 60


def draw(kg: KnowledgeGraph) -> None:
    text = st.query_params.get("q", "").strip()
    with fields.row():
        heading(f"Results for “{text}”" if text else "Search")
        kinds = fields.kinds(kg)
    if not text:
        note("Type a name, a path, a sha or words of a message in the box above.")
        return
    found = ask(kg.search, text, kinds=kinds, limit=_LIMIT)
    rows = [
        tag("li", badge(kind), link(label, id), tag("span", detail or "", css="note"))
        for id, kind, label, detail in found.iter_rows()
    ]
    st.html(tag("ol", *rows, css="results"))
    if not rows:
        note("Nothing matches. Try fewer words, or a part of the name.")
    elif len(rows) == _LIMIT:
        note(f"These are the best {_LIMIT}. Add a word or choose a kind to see others.")
