"""What one release or branch has that another lacks, as tables or as release notes."""

from dataclasses import replace
from typing import Any

import polars as pl
import streamlit as st

from ...graph import Fact, KnowledgeGraph, Need, Report, Section
from . import fields
from .markup import button, heading, here, note, tabs, url
from .mistakes import needs_a_repository
from .reports import document, offer_markdown, summary
from .site import ask
from .tables import card, sections

__all__ = ["draw"]

_LACKING = (f"{Need.NEEDED}_fixes", f"{Need.UNKNOWN}_fixes")
_READING = "being read from the code of both sides"


def draw(kg: KnowledgeGraph) -> None:
    heading(
        "Releases",
        "The changes in one release or branch that another lacks. Ports count as present.",
    )
    asked = [name for side in ("new", "old") if (name := st.query_params.get(side))]
    with fields.row():
        home = ask(kg.repository_with, tuple(asked))
        repository = fields.repository(kg, home, drops=["old", "new", "path"])
        pair = kg.refs_to_compare(st.query_params.get("new"), repository=repository)
        if pair is None and len(asked) < 2:
            _nothing_to_compare(kg)
            return
        old, new = pair or (None, None)
        names = kg.refs(repository=repository)["name"].unique(maintain_order=True).to_list()
        old = fields.choice("Old", "old", names, old, width=280, accept_new_options=True)
        new = fields.choice("New", "new", names, new, width=280, accept_new_options=True)
        st.html(button("Swap", here(old=new, new=old)), width="content")
    with fields.row():
        paths = fields.choices(
            "Paths", "path", ask(kg.folders, repository=repository), accept_new_options=True,
            filter_mode="contains", placeholder="All files and folders",
        )  # fmt: skip
        kinds = fields.choices(
            "Kinds of change", "kind", kg.kinds_of_change(), accept_new_options=True, width=280
        )
        like = fields.text("What broke?", "like", placeholder="Optional: a symptom, in words")
    options: dict[str, Any] = {"repository": repository, "paths": paths, "kinds": kinds}
    options["like"] = like or None
    if tabs("show", {"changes": "Changes", "notes": "Release notes"}) == "notes":
        with st.spinner(f"The public APIs are {_READING}."):
            report = ask(kg.compare, old, new, **options)
        _notes(report)
        return
    # Comparing APIs may take seconds, so what the graph itself knows is drawn first.
    view = kg.version, old, new, options
    if st.session_state.get("compared") != view:
        _changes(_while_reading(kg.stored_only().compare(old, new, **options)), old, repository)
        ask(kg.compare, old, new, **options)
        st.session_state.compared = view
        st.rerun()
    _changes(ask(kg.compare, old, new, **options), old, repository)


def _changes(report: Report, old: str, repository: str | None) -> None:
    summary(replace(report, document=None))
    parts = [
        _with_backports(part, old, repository) if part.key in _LACKING else part
        for part in report.sections
    ]
    sections(parts, rows=15)


def _with_backports(fixes: Section, to: str, repository: str | None) -> Section:
    """Each fix links to the plan that takes it to `to`."""
    plans = [url("bug", repository=repository, fix=id, to=to) for id in fixes.rows["commit_id"]]
    links = {"plan": pl.lit("backport"), "plan_id": pl.Series(plans, dtype=pl.String)}
    return replace(fixes, rows=fixes.rows.with_columns(**links))


def _while_reading(report: Report) -> Report:
    """The report to show until the APIs are compared, with a notice in place of them."""
    if all(fact.name != "APIs not compared" for fact in report.facts):
        return report
    facts = [fact for fact in report.facts if not fact.name.startswith("APIs")]
    parts = [part for part in report.sections if part.key != "apis"]
    return replace(report, facts=[*facts, Fact("APIs", f"{_READING}…")], sections=parts)


def _nothing_to_compare(kg: KnowledgeGraph) -> None:
    if kg.repositories():
        note("There is nothing to compare: this needs a repository with two tags or branches.")
    else:
        needs_a_repository("Releases are a repository's tags and branches")


def _notes(report: Report) -> None:
    if report.document is None:
        note("Release notes go from a tag to another tag, or to a branch that goes on from it.")
        return
    with card(report.document.title):
        offer_markdown(report)
        st.html(document(report.document))
