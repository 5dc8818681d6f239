"""The story of one file, flag, API, ticket, person, commit or release."""

from contextlib import suppress
from typing import Any

import streamlit as st
from markupsafe import Markup

from ...graph.errors import CommitkgError
from ...graph.report import Report
from ...graph.snapshot import Snapshot
from ...graph.sparql import saved
from ...graph.views import analyses, stories
from ...graph.views.search import resolve
from ..render import cell
from . import charts
from .markup import badge, button, facts, heading, highlight, link, note, outside, tag, url
from .site import ask
from .tables import card, sections

__all__ = ["draw"]

_LONGEST_MESSAGE = 20_000
_EVENTS = 8


def draw(snapshot: Snapshot) -> None:
    id = ask(resolve, snapshot, st.query_params.get("name", ""))
    kind = id.partition("/")[0]
    report = ask(stories.show, snapshot, id)
    word, _, name = report.title.partition(" ")
    typed = _typed(snapshot, id, name)
    heading(name, badge(kind, word), _actions(typed, kind, name, report))
    tables = {part.title: part for part in report.sections}
    with st.container(horizontal=True):
        card("Summary").html(facts(report))
        if kind == "commit":
            _message(snapshot, id)
        elif "History" in tables:
            history = tables["History"].rows
            with card("Timeline", "" if len(history) <= _EVENTS else f"The last {_EVENTS} events."):
                events = map(_event, history.tail(_EVENTS).rows(named=True))
                st.html(tag("ol", *events, css="timeline"))
            if len(history) <= _EVENTS:
                del tables["History"]
        elif len(counts := ask(analyses.activity, snapshot, node=id)):
            with card("Activity"):
                charts.activity(counts, height=180)
    sections(tables.values(), rows=8)
    _questions(typed, kind)


def _typed(snapshot: Snapshot, id: str, name: str) -> str:
    """What to fill a form with: the name, unless it could mean something else."""
    with suppress(CommitkgError):
        if ask(resolve, snapshot, name) == id:
            return name
    return id


def _actions(id: str, kind: str, name: str, report: Report) -> list[Markup]:
    actions = [button("Explore", url("explore", start=id))] if kind != "folder" else []
    if kind in ("file", "folder", "flag", "api", "ticket"):
        actions.append(button("Impact", url("impact", file=id)))
    if kind in ("release", "branch"):
        repository = next((fact.value for fact in report.facts if fact.name == "Repository"), None)
        actions.append(button("Compare", url("releases", repository=repository, new=name)))
    site = "Tracker" if kind == "ticket" else "Forge"
    return actions + [outside(site, fact.url, "button") for fact in report.facts if fact.url][:1]


def _event(row: dict[str, Any]) -> Markup:
    """One thing that happened to a flag or an API."""
    return tag(
        "li",
        tag("span", cell(row["date"]), css="note"),
        link(row["commit"], row["commit_id"]),
        tag("span", row["action"].replace("-", " "), " ", link(row["name"] or "", row["name_id"])),
        tag("code", row["default"]) if row["default"] else "",
        tag("span", "first in ", link(row["first_in"], row["first_in_id"]))
        if row["first_in"]
        else "",
        tag("em", row["note"] or ""),
        tag("p", row["subject"] or "", css="note"),
        css=row["action"],
    )


def _message(snapshot: Snapshot, id: str) -> None:
    message = ask(stories.message, snapshot, id)
    with card("Message"):
        st.html(highlight(message.text[:_LONGEST_MESSAGE], message.spans))
        if len(message.text) > _LONGEST_MESSAGE:
            note(f"These are the first {_LONGEST_MESSAGE:,} of {len(message.text):,} characters.")
            st.download_button("Whole message", message.text, "message.txt", on_click="ignore")


def _questions(id: str, kind: str) -> None:
    links = [
        button(question.title, url("query", question=question.name, **{f"_{parameter.name}": id}))
        for question in saved.questions().values()
        for parameter in question.parameters[:1]
        if parameter.kind == kind
    ]
    if links:
        with card("Ask in SPARQL"):
            st.html(tag("div", *links, css="actions"))
