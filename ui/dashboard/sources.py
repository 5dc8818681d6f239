"""The graph's sources, and adding one."""

from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import polars as pl
import streamlit as st

from ...graph.errors import CommitkgError
from ...graph.report import Section
from ...graph.snapshot import Snapshot
from ..render import escape_markdown
from .markup import badge, heading, highlight, mistake, note, tag
from .site import Site
from .tables import card, section

__all__ = ["draw"]

_PREVIEW = 20_000
# A run has a thread of its own, so that leaving the page does not end it.
_RUNS = ThreadPoolExecutor(1)


def draw(site: Site, snapshot: Snapshot | None) -> None:
    if snapshot is None:
        heading("There is no graph yet", "Give it some history: a repository, a saved log or text.")
    else:
        heading("Sources", "Adding a source again reads only what is new.")
        rows = snapshot.table("sources").select(
            source="name", source_id="id", format="format", commits="commits", url="url",
            notes=pl.col("notes").list.join(" "),
        )  # fmt: skip
        section(Section("In this graph", rows))
    if site.local:
        _form(site)
    else:
        note("This server is shared, so it is read-only. Run `commitkg ingest` on its machine.")
    if last := st.session_state.get("ingested"):
        _outcome(*last)


def _form(site: Site) -> None:
    with card("Add history"), st.form("ingest", border=False):
        left, right = st.columns(2)
        path = left.text_input("Path or URL of a repository, a text file or a folder of them")
        uploads = left.file_uploader("Text files", accept_multiple_files=True)
        pasted = right.text_area(
            "Pasted text: a log, commit messages or a pull request", height=190
        )
        if not st.form_submit_button("Ingest", type="primary"):
            return
        texts = [(upload.name, upload.getvalue()) for upload in uploads]
        texts += [("pasted text", pasted.encode())] if pasted.strip() else []
        try:
            st.session_state.ingested = _ingest(site.graph, path.strip(), texts)
        except CommitkgError as error:
            mistake(error)
        else:
            st.query_params.from_dict({"page": "sources"})
            st.rerun()


def _ingest(graph: Path, path: str, texts: list[tuple[str, bytes]]) -> tuple[Any, ...]:
    from ...ingest import Pasted, extract, ingest
    from ...ingest.texts import decode

    sources: list[str | Pasted] = [Pasted(name, data) for name, data in texts]
    if path and path != "-":  # which would wait for the server's standard input
        sources.append(str(Path(path).expanduser()) if path.startswith("~") else path)
    if not sources:
        raise CommitkgError("There is nothing to ingest. Give a path, a file or some text.")
    steps = [("Starting", 0, 1)]
    run = _RUNS.submit(ingest, sources, graph=graph, progress=lambda *step: steps.append(step))
    bar = st.empty()
    while wait([run], timeout=0.2).not_done:
        stage, done, total = steps[-1]
        bar.progress(min(done / max(total, 1), 1.0), escape_markdown(stage))
    bar.empty()
    summary = run.result()
    text = "\n\n".join(decode(data, name) for name, data in texts)
    spans = [(e.start, e.end, e.kind, e.name) for e in extract(text[:_PREVIEW])]
    marks = pl.DataFrame(sorted(spans), ["start", "end", "kind", "target"], orient="row")
    return (
        f"The graph has {summary.commits:,} commits, {summary.new:,} of them new.",
        summary.notes,
        text[:_PREVIEW],
        marks,
    )


def _outcome(result: str, notes: list[str], text: str, spans: pl.DataFrame) -> None:
    with card("Last ingest", result):
        note(*(tag("p", line) for line in notes))
        if text:
            note(*map(badge, spans["kind"].unique().sort()), css="legend")
            st.html(highlight(text, spans))
            if len(text) == _PREVIEW:
                note(f"All of the text was read. These are its first {_PREVIEW:,} characters.")
