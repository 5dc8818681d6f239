"""The graph's sources: adding, updating and removing one."""

from collections.abc import Callable
from concurrent.futures import wait

import polars as pl
import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from ...graph import CommitkgError, KnowledgeGraph, NoGraphError, Section
from ...ingest import (
    Pasted,
    Progress,
    Summary,
    ingest,
    list_sources,
    remove_sources,
    update_sources,
)
from ..markdown import escape_markdown
from ..render import count
from . import fields
from .markup import badge, button, heading, highlight, join, link, note, tag, url
from .mistakes import for_pages, mistake
from .runs import Run
from .site import Site
from .tables import card, section

__all__ = ["draw"]

_PREVIEWED = 30  # messages
_LONGEST_MESSAGE = 2_000


def draw(site: Site) -> None:
    try:
        kg = site.current()
    except NoGraphError:
        kg = None
        heading("There is no graph yet", "Give it some history: a repository, a saved log or text.")
    else:
        heading("Sources", "Adding a source again reads only what is new.")
    if not site.local:
        note("This server is shared, so it is read-only. Its owner adds sources on its machine.")
        if kg:
            _list(kg)
        return
    # What a run has to say stands first, where it is seen without scrolling.
    status, run, was_busy = st.container(), site.runs.latest, site.runs.busy
    with status:
        if refusal := st.session_state.pop("refusal", None):
            mistake(refusal)
        elif run and not was_busy:
            _outcome(site, run)
    _form(site)
    if kg:
        _list(kg)
        _manage(site, kg)
    if run and was_busy:
        _follow(run, status)


def _list(kg: KnowledgeGraph) -> None:
    sentence = pl.element().str.head(1).str.to_uppercase() + pl.element().str.slice(1)
    rows = kg.sources().select(
        source="name", source_id="id", title="title", format="format", commits="commits",
        url="url", notes=pl.col("notes").list.eval(sentence).list.join(" "),
    )  # fmt: skip
    section(Section("In this graph", rows))


def _form(site: Site) -> None:
    with card("Add history"), st.form("ingest", border=False):
        left, right = st.columns(2)
        left.text_input("Path or URL of a repository, a text file or a folder of them", key="path")
        left.text_input("Only this branch", key="branch", placeholder="Optional")
        right.text_area("Pasted log, commit messages or pull request", height=120, key="pasted")
        st.file_uploader("Text files", accept_multiple_files=True, key="uploads")
        st.form_submit_button("Ingest", type="primary", on_click=_add, args=[site])


def _add(site: Site) -> None:
    form = st.session_state
    texts = [Pasted(upload.name, upload.getvalue()) for upload in form.uploads or ()]
    texts += [Pasted("pasted", form.pasted.encode())] if form.pasted.strip() else []
    # A lone dash would wait for the server's standard input.
    paths = [form.path.strip()] if form.path.strip(" -") else []
    revs = form.branch.split()
    if not texts and not paths:
        form.refusal = CommitkgError("There is nothing to ingest. Give a path, a file or a text.")
        return
    fingerprints = frozenset(text.fingerprint for text in texts)
    run = Run("Ingest", (*paths, *revs, fingerprints), fingerprints)
    _start(site, run, lambda tell: ingest([*paths, *texts], site.graph, revs=revs, progress=tell))


def _manage(site: Site, kg: KnowledgeGraph) -> None:
    ids = dict(kg.sources()["name", "id"].rows())
    if not ids:
        return
    with card("Update or remove a source"), fields.row():
        name = st.selectbox("Source", list(ids), width=320)
        st.button("Update", key="run-update", on_click=_update, args=[site, ids[name]])
        with st.popover("Remove"):
            note(
                f"The graph loses all that it has from {name}. No repository or file is changed, "
                "but a pasted or uploaded text cannot be brought back."
            )
            st.button(
                "Remove from the graph", key="run-removal", on_click=_remove, args=[site, ids[name]]
            )


def _update(site: Site, id: str) -> None:
    run = Run("Update", ("update", id))
    _start(site, run, lambda tell: update_sources([id], site.graph, progress=tell))


def _remove(site: Site, id: str) -> None:
    _start(site, Run("Removal", ("remove", id)), lambda _: remove_sources([id], site.graph))


def _start(site: Site, run: Run, work: Callable[[Progress], Summary]) -> None:
    try:
        site.runs.start(run, work)
    except CommitkgError as error:
        st.session_state.refusal = error
    st.query_params.from_dict({"page": "sources"})


def _follow(run: Run, place: DeltaGenerator) -> None:
    """Show a run's progress until it ends, and then the page as it has become."""
    place.html(tag("h2", f"{run.title} under way", css="running"))
    bar = place.empty()
    while wait([run.outcome], timeout=0.2).not_done:
        stage, done, total = run.step
        counts = f": {done:,} of {total:,}" if total > 1 else ""
        bar.progress(min(done / max(total, 1), 1.0), escape_markdown(stage + counts))
    st.rerun()


def _outcome(site: Site, run: Run) -> None:
    try:
        summary = run.outcome.result()
    except CommitkgError as error:
        mistake(error)
        return
    changes = [f"New: {summary.new:,}."] if summary.new else []
    changes += [f"Taken out: {summary.dropped:,}."] if summary.dropped else []
    said = " ".join(changes) or "No commit was added or taken out."
    with card(f"Last {run.title.lower()}", f"Commits in the graph: {summary.commits:,}. {said}"):
        note(*(tag("p", for_pages(line)) for line in summary.notes))
        texts = [each.id for each in list_sources(site.graph) if each.fingerprint in run.texts]
        if texts:
            _preview(site.current(), texts)
        note(button("Go to the overview", url()), css="actions")


def _preview(kg: KnowledgeGraph, sources: list[str]) -> None:
    """The messages as the graph has them, so that each mark leads to its page."""
    commits, people = kg.source_contents(sources)
    parts: list[Markup] = []
    kinds: set[str] = set()
    for id in reversed(commits[-_PREVIEWED:]):
        message = kg.message(id)
        parts.append(highlight(message.text[:_LONGEST_MESSAGE], message.spans))
        kinds.update(message.spans["kind"])
    note(*map(badge, sorted(kinds)), css="legend")
    note(*parts, css="preview")
    if len(commits) > _PREVIEWED:
        note(f"These are {_PREVIEWED} of {count(len(commits), 'message')}.")
    if people:
        note("Also listed: ", join((link(name, id) for id, name in people.items()), ", "))
