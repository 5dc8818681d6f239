"""What else a change affects."""

import polars as pl
import streamlit as st

from ...graph import network
from ...graph.impact import Impact, impact
from ...graph.snapshot import Snapshot
from . import fields
from .markup import button, facts, heading, note, url
from .picture import picture
from .site import ask
from .tables import card, sections

__all__ = ["draw"]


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
        diff = st.text_area("Diff", key="diff", height=160, label_visibility="collapsed")
        st.button("Analyse")
    options = {"message": message or None, "author": author or None, "repository": repository}
    if diff.strip():
        from ...ingest.change import from_patch

        change = from_patch(diff)
        result = impact(snapshot, change, **options)
        note(button("Link to these files", url("impact", file=change.files, **options)))
    elif files:
        result = ask(impact, snapshot, files, **options)
    else:
        note("Choose files or paste a diff.")
        return
    report = result.report(rows=100)
    with card(report.title):
        st.html(facts(report.facts))
    sections(report.sections[:1])
    if result.files:
        with card("Picture", "The likeliest files. The thicker the line, the likelier."):
            view = _view(result)
            picture(view, network.layout(view))
    sections(report.sections[1:], rows=6)


def _view(result: Impact) -> network.View:
    hits = result.files[:12]
    nodes = [("change", "change", "Your change", 100)]
    nodes += [(hit.id, "file", hit.path, 0) for hit in hits]
    edges = [("change", h.id, f"{h.probability:.0%}", round(100 * h.probability)) for h in hits]
    return network.View(
        pl.DataFrame(nodes, ["id", "kind", "label", "weight"], orient="row"),
        pl.DataFrame(edges, ["source", "target", "relation", "weight"], orient="row"),
        0,
    )
