"""The graph's sources, and adding one."""

from concurrent.futures import ThreadPoolExecutor, wait

import polars as pl
import streamlit as st

from ...graph import CommitkgError, NoGraphError, Section
from ...ingest import Pasted, Summary, decode, extract, ingest
from ..render import escape_markdown
from .markup import KINDS, badge, button, heading, highlight, note, tag, url
from .site import Site
from .tables import card, section

__all__ = ["draw"]

_PREVIEW = 20_000
# A run has a thread of its own, so that leaving the page does not end it.
_RUNS = ThreadPoolExecutor(1)


def draw(site: Site) -> None:
    try:
        kg = site.current()
    except NoGraphError:
        heading("There is no graph yet", "Give it some history: a repository, a saved log or text.")
    else:
        heading("Sources", "Adding a source again reads only what is new.")
        with st.container():
            if last := st.session_state.get("ingested"):
                _outcome(*last)
        rows = kg.sources().select(
            source="name", source_id="id", format="format", commits="commits", url="url",
            notes=pl.col("notes").list.join(" "),
        )  # fmt: skip
        section(Section("In this graph", rows))
    if site.local:
        _form(site)
    else:
        note("This server is shared, so it is read-only. Run `commitkg ingest` on its machine.")


def _form(site: Site) -> None:
    with card("Add history"), st.form("ingest", border=False):
        left, right = st.columns(2)
        path = left.text_input("Path or URL of a repository, a text file or a folder of them")
        uploads = left.file_uploader("Text files", accept_multiple_files=True)
        pasted = right.text_area("Pasted log, commit messages or pull request", height=190)
        if not st.form_submit_button("Ingest", type="primary"):
            return
        texts = [Pasted(upload.name, upload.getvalue()) for upload in uploads]
        texts += [Pasted("pasted", pasted.encode())] if pasted.strip() else []
        # A lone dash would wait for the server's standard input.
        paths = [path.strip()] if path.strip(" -") else []
        if not texts and not paths:
            raise CommitkgError("There is nothing to ingest. Give a path, a file or some text.")
        summary = _ingest(site, [*paths, *texts])
    text = "\n\n".join(decode(text.data, text.name) for text in texts)
    st.session_state.ingested = summary, text[:_PREVIEW]
    st.query_params.from_dict({"page": "sources"})
    st.rerun()


def _ingest(site: Site, sources: list[str | Pasted]) -> Summary:
    steps = [("Starting", 0, 1)]
    run = _RUNS.submit(ingest, sources, site.graph, progress=lambda *step: steps.append(step))
    bar = st.empty()
    while wait([run], timeout=0.2).not_done:
        stage, done, total = steps[-1]
        counts = f": {done:,} of {total:,}" if total > 1 else ""
        bar.progress(min(done / max(total, 1), 1.0), escape_markdown(stage + counts))
    bar.empty()
    return run.result()


def _outcome(summary: Summary, text: str) -> None:
    with card("Last ingest", f"Commits in the graph: {summary.commits:,}. New: {summary.new:,}."):
        if text:
            found = [
                (e.start, e.end, str(e.kind), e.name if e.kind in KINDS else "")
                for e in extract(text)
            ]
            spans = pl.DataFrame(sorted(found), ["start", "end", "kind", "target"], orient="row")
            note(*map(badge, spans["kind"].unique().sort()), css="legend")
            st.html(highlight(text, spans))
        if len(text) == _PREVIEW:
            note(f"Only the first {_PREVIEW:,} characters are shown.")
        note(*(tag("p", line) for line in summary.notes))
        note(button("Go to the overview", url()), css="actions")
