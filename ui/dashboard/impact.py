"""What else a change affects."""

from typing import Any

import streamlit as st

from ...graph import Impact, KnowledgeGraph
from ...ingest.change import from_patch
from . import fields
from .markup import button, facts, heading, here, note, url
from .picture import sketch
from .site import ask, busiest_files
from .tables import card, sections

__all__ = ["draw"]

# The sections whose first rows are in the picture, and the name of their edges.
_PICTURED = {"symbols": "at risk", "tickets": "related", "people": "ask"}


def draw(kg: KnowledgeGraph) -> None:
    heading("Impact", "What else is likely to change, what is at risk and who should review.")
    with fields.row():
        repository = fields.repository(kg)
        known = ask(kg.files, repository=repository)
        files = fields.choices(
            "Files that you change", "file", known, accept_new_options=True,
            filter_mode="contains", placeholder="Files, or a folder, flag, API or ticket",
        )  # fmt: skip
        message = fields.text("Commit message", "message", placeholder="Optional", width=280)
        author = fields.text("Author", "author", placeholder="Optional", width=160)
    with st.expander("Or paste a diff"):
        diff = st.text_area("Diff", key="diff", height=160, on_change=_forget_files)
        st.button("Analyse")
    options: dict[str, Any] = {"message": message, "author": author, "repository": repository}
    if files:
        _answer(ask(kg.impact, files, **options))
    elif diff.strip():
        change = from_patch(diff)
        note(button("Link to these files", url("impact", file=change.files, **options)))
        _answer(kg.impact(change, **options))
    elif busiest := busiest_files(kg, 6, repository):
        with card("Try a busy file"):
            note(*(button(path, here(file=path)) for path, _ in busiest), css="actions")


def _forget_files() -> None:
    st.query_params.pop("file", None)


def _answer(result: Impact) -> None:
    report = result.report(rows=None)
    with card(report.title):
        st.html(facts(report))
    sections(report.sections, rows=8)
    hits = result.files[:7]
    nodes = [(hit.id, "file", hit.path, 0) for hit in hits]
    edges = [("change", h.id, f"{h.probability:.0%}", 1 + 100 * h.probability) for h in hits]
    for part in report.sections:
        if relation := _PICTURED.get(part.key):
            for label, id, *_ in part.rows.drop_nulls(part.rows.columns[1]).head(2).rows():
                nodes.append((id, id.partition("/")[0], label, 0))
                edges.append(("change", id, relation, 1.0))
    if nodes:
        with card("Picture", "The thicker the line, the likelier the file is to change."):
            sketch([("change", "change", "Your change", 100), *nodes], edges)
