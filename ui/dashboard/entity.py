"""The story of one file, line, function, flag, ticket, person, commit or release."""

import re
from contextlib import suppress
from typing import Any

import polars as pl
import streamlit as st
from markupsafe import Markup

from ...graph import CommitkgError, Kind, KnowledgeGraph, Report, Subject
from ..render import cell
from . import charts, fields
from .evidence import with_evidence
from .markup import badge, button, heading, highlight, join, link, note, outside, tag, url
from .reports import facts, offer_markdown, summary
from .site import ask
from .tables import card, sections

__all__ = ["draw"]

_LONGEST_MESSAGE = 20_000
_EVENTS = 8
_HAVE_IMPACT = (
    Kind.FILE, Kind.FOLDER, Kind.FLAG, Kind.API, Kind.FUNCTION, Kind.CLASS, Kind.TICKET,
)  # fmt: skip


def draw(kg: KnowledgeGraph) -> None:
    report = ask(kg.show, st.query_params.get("name", ""))
    subject = report.subject
    assert subject
    typed = _name_for_forms(kg, subject)
    homes = kg.homes([subject.id or ""]).values() if subject.kind != Kind.REPOSITORY else ()
    lead = join([badge(subject.kind), *(f" in {name}" for name in homes)])
    heading(subject.name, lead, _actions(kg, subject, typed) + _forge(report))
    if subject.kind == Kind.FILE and (lines := _ask_for_lines()):
        _lines(ask(kg.show, f"{subject.id}:{lines}"))
        return
    if subject.kind == "lines":
        _lines(report)
        return
    history = report.tables().get("history")
    rest = report.sections
    with st.container(horizontal=True):
        with card("Summary"):
            st.html(facts(report))
            offer_markdown(report)
        if subject.id and subject.kind == Kind.COMMIT:
            _message(kg, subject.id)
        elif history is not None:
            _timeline(history)
            if len(history) <= _EVENTS:
                rest = [part for part in rest if part.key != "history"]
        elif subject.id and subject.kind not in (Kind.FUNCTION, Kind.CLASS):
            # A function's chart would have only the commits that mention it, and not its edits.
            _activity(kg, subject.id)
    if subject.id and subject.kind == Kind.FILE:
        rest = [with_evidence(part, [subject.id]) for part in rest]
    sections(rest, rows=8)
    _saved_queries(kg, typed, subject.kind)


def _ask_for_lines() -> str:
    widget = {"placeholder": "For their story, such as 12 or 12-20", "width": 300}
    lines = fields.text("Lines", "lines", drops=["table"], **widget).replace(" ", "")
    if lines and not re.fullmatch(r"[0-9]+(-[0-9]+)?", lines):
        raise CommitkgError(f"{lines!r} names no lines. Give a number, or two such as 12-20.")
    return lines


def _lines(story: Report) -> None:
    summary(story)
    sections(story.sections, rows=25)


def _name_for_forms(kg: KnowledgeGraph, subject: Subject) -> str:
    """What to fill a form with: the name, unless it could mean something else."""
    with suppress(CommitkgError):
        if ask(kg.resolve, subject.name) == subject.id:
            return subject.name
    return subject.id or subject.name


def _actions(kg: KnowledgeGraph, subject: Subject, typed: str) -> list[Markup]:
    actions = []
    if subject.id and subject.kind != Kind.FOLDER:
        actions.append(button("Explore", url("explore", start=typed)))
    if subject.id and subject.kind in _HAVE_IMPACT:
        actions.append(button("Impact", url("impact", file=typed)))
    if subject.kind in (Kind.COMMIT, Kind.CHANGE, Kind.TICKET) and kg.repositories():
        actions.append(button("Origin and backport", url("bug", fix=typed)))
    if subject.kind == "lines":
        file = st.query_params["name"].rpartition(":")[0]
        actions.append(button("Whole file", url("show", name=file)))
    if subject.kind in (Kind.RELEASE, Kind.BRANCH):
        ref = ask(kg.refs).filter(id=subject.id).row(0, named=True)
        address = url("releases", repository=ref["repository"], new=ref["name"])
        actions.append(button("Compare", address))
    return actions


def _forge(report: Report) -> list[Markup]:
    """A button to the subject's page on its tracker or forge, if it has one."""
    site = "Tracker" if report.subject and report.subject.kind == Kind.TICKET else "Forge"
    return [outside(site, fact.url, "button") for fact in report.facts if fact.url][:1]


def _activity(kg: KnowledgeGraph, id: str) -> None:
    if len(counts := ask(kg.activity, name=id)):
        with card("Activity"):
            charts.activity(counts, height=180)


def _timeline(history: pl.DataFrame) -> None:
    with card("Timeline", f"The last {_EVENTS} events." if len(history) > _EVENTS else ""):
        events = map(_event, history.tail(_EVENTS).rows(named=True))
        st.html(tag("ol", *events, css="timeline"))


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


def _message(kg: KnowledgeGraph, id: str) -> None:
    message = ask(kg.message, id)
    with card("Message"):
        st.html(highlight(message.text[:_LONGEST_MESSAGE], message.spans))
        if len(message.text) > _LONGEST_MESSAGE:
            note(f"These are the first {_LONGEST_MESSAGE:,} of {len(message.text):,} characters.")
            st.download_button("Whole message", message.text, "message.txt", on_click="ignore")


def _saved_queries(kg: KnowledgeGraph, id: str, kind: str) -> None:
    links = [
        button(query.title, url("query", question=query.name, **{f"_{parameter.name}": id}))
        for query in kg.saved_queries().values()
        for parameter in query.parameters[:1]
        if parameter.kind == kind
    ]
    if links:
        with card("Ask in SPARQL"):
            st.html(tag("div", *links, css="actions"))
