"""What else a change affects."""

from typing import Any

import polars as pl
import streamlit as st

from ...graph.impact import Impact, impact
from ...graph.snapshot import Snapshot
from ...graph.views import analyses
from ...graph.views.scope import Scope
from ...ingest.change import from_patch
from . import fields
from .markup import button, facts, heading, here, note, url
from .picture import sketch
from .site import ask
from .tables import card, sections

__all__ = ["draw"]

_PICTURED = {"Flags and APIs": "at risk", "Related tickets": "related", "People to ask": "ask"}


def draw(snapshot: Snapshot) -> None:
    heading("Impact", "What else is likely to change, what is at risk and who should review.")
    known = snapshot.table("files").filter(pl.col("exists").fill_null(True))["path"]
    with fields.row():
        repository = fields.repository(snapshot)
        files = fields.choices(
            "Files that you change", "file", sorted(known.unique()), accept_new_options=True,
            filter_mode="contains", placeholder="Files, or a folder, flag, API or ticket",
        )  # fmt: skip
        message = fields.text("Commit message", "message", placeholder="Optional", width=280)
        author = fields.text("Author", "author", placeholder="Optional", width=160)
    with st.expander("Or paste a diff"):
        diff = st.text_area("Diff", key="diff", height=160, on_change=_forget_files)
        st.button("Analyse")
    options: dict[str, Any] = {"message": message, "author": author, "repository": repository}
    if files:
        _answer(ask(impact, snapshot, files, **options))
    elif diff.strip():
        change = from_patch(diff)
        note(button("Link to these files", url("impact", file=change.files, **options)))
        _answer(impact(snapshot, change, **options))
    elif busiest := ask(analyses.hotspots, snapshot, Scope(repository))["file"].head(6).to_list():
        with card("Try a busy file"):
            note(*(button(path, here(file=path)) for path in busiest), css="actions")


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
        if relation := _PICTURED.get(part.title):
            for label, id, *_ in part.rows.drop_nulls(part.rows.columns[1]).head(2).rows():
                nodes.append((id, id.partition("/")[0], label, 0))
                edges.append(("change", id, relation, 1.0))
    if nodes:
        with card("Picture", "The thicker the line, the likelier the file is to change."):
            sketch([("change", "change", "Your change", 100), *nodes], edges)
