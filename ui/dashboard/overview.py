"""The overview: where the work goes, who does it and what moves together."""

from dataclasses import replace
from datetime import date

import polars as pl
import streamlit as st

from ...graph import Kind, KnowledgeGraph, Section
from ..render import count
from . import charts, fields
from .evidence import with_evidence
from .markup import heading, note, tag, url
from .site import ask
from .tables import card, sections

__all__ = ["draw"]

_TILES, _DRAWN = 45, 20
_TILES_MEAN = (
    "A larger tile is a file that changed more often and more lately. A redder one had a greater "
    "share of fixes."
)
_COUNTED = "Changes by kind of work. Ports, merges, bots and bulk changes are not counted."
_TOTALS = {"apis": "APIs", "files": "files changed"}


def draw(kg: KnowledgeGraph) -> None:
    with fields.row():
        names = st.query_params.get_all("repository") or kg.sources()["name"].to_list()
        heading(", ".join(names) if 0 < len(names) <= 3 else f"{len(names)} sources")
        repository = fields.source(kg, drops=["folder"])
        since, until = fields.period(kg, repository)
        known = ask(kg.folders, repository=repository)
        folder = fields.choice("Folder", "folder", known, width=260)
    scope = {"folder": folder, "since": since, "until": until, "repository": repository}
    totals = ask(kg.totals, **scope)
    if not totals["commits"]:
        note(_why_no_commits(kg, repository))
        return
    tiles = [tag("div", tag("b", f"{n:,}"), _TOTALS.get(name, name)) for name, n in totals.items()]
    note(*tiles, css="totals")
    note(_what_is_counted(kg, totals["releases"], repository, since, until))

    counts = ask(kg.activity, **scope, every="1w" if since else "1mo")
    with card("Activity", _COUNTED if len(counts) else "No commit here has a date."):
        if len(counts):
            charts.activity(counts, height=220)

    hotspots = ask(kg.hotspots, **scope).tables()["files"]
    with card("Hotspots", _TILES_MEAN):
        if hotspots.is_empty():
            note("No commit here names the files that it changed, among those that still exist.")
        else:
            charts.treemap(hotspots.head(_TILES), height=400)

    parts = ask(kg.overview, **scope).sections
    parts = [_linked_to_explorer(part) if part.key == "clusters" else part for part in parts]
    view = {name: st.query_params.get(name) for name in ("repository", "period", "folder")}
    sections([with_evidence(part, (), **view) for part in parts if len(part.rows)], rows=8)
    if lacking := [part.title.lower() for part in parts if part.rows.is_empty()]:
        note(f"These commits say too little to show: {', '.join(lacking)}.")


def _why_no_commits(kg: KnowledgeGraph, repository: str | None) -> str:
    if days := ask(kg.days, repository=repository):
        return f"No commit fits these choices. The history runs from {days[0]} to {days[-1]}."
    return "No commit is here. The Sources page adds some."


def _what_is_counted(
    kg: KnowledgeGraph,
    releases: int,
    repository: str | None,
    since: date | None,
    until: date | None,
) -> str:
    lines = [
        "Commits are those of every branch, and a change is a commit with its ports. The people, "
        "tickets, flags and APIs are those that they involve."
    ]
    if since:
        last = until or ask(kg.days, repository=repository)[-1]
        lines.insert(0, f"From {since} to {last}.")
    tags = kg.refs(repository=repository).filter(kind=Kind.RELEASE).height
    if tags != releases:
        lines.append(
            f"Of {count(tags, 'tag')}, only those that first shipped one of these commits count "
            "as releases."
        )
    return " ".join(lines)


def _linked_to_explorer(clusters: Section) -> Section:
    """Each cluster's name opens a picture of its busiest files."""
    pictures = [url("explore", file=ids[:_DRAWN]) for ids in clusters.rows["name_id"].to_list()]
    rows = clusters.rows.with_columns(name_id=pl.Series(pictures, dtype=pl.String))
    return replace(clusters, rows=rows)
