"""The overview: where the work goes, who does it and what moves together."""

from dataclasses import replace

import polars as pl

from ...graph import KnowledgeGraph, Section
from . import charts, fields
from .markup import heading, note, tag, url
from .site import ask
from .tables import card, sections

__all__ = ["draw"]

_TILES, _DRAWN = 45, 20


def draw(kg: KnowledgeGraph) -> None:
    with fields.row():
        names = kg.sources()["name"].to_list()
        heading(", ".join(names) if 0 < len(names) <= 3 else f"{len(names)} sources")
        repository = fields.repository(kg, drops=["folder"])
        since, until = fields.period(kg, repository)
        known = ask(kg.folders, repository=repository)
        folder = fields.choice("Folder", "folder", known, width=260)
    scope = {"folder": folder, "since": since, "until": until, "repository": repository}
    totals = ask(kg.totals, **scope).items()
    tiles = [tag("div", tag("b", f"{n:,}"), name.replace("apis", "APIs")) for name, n in totals]
    note(*tiles, css="totals")

    counts = ask(kg.activity, **scope, every="1w" if since else "1mo")
    with card(
        "Activity", "Commits by kind of work." if len(counts) else "No dated commit is here."
    ):
        if len(counts):
            charts.activity(counts, height=220)

    hotspots = ask(kg.hotspots, **scope).tables()["files"]
    with card(
        "Hotspots", "Larger files changed more of late. Redder ones had a greater share of fixes."
    ):
        if hotspots.is_empty():
            note("No commit here names the files that it changed.")
        else:
            charts.treemap(hotspots.head(_TILES), height=400)

    parts = ask(kg.overview, **scope).sections
    parts = [_linked_to_explorer(part) if part.key == "clusters" else part for part in parts]
    sections([part for part in parts if len(part.rows)], rows=8)
    if lacking := [part.title.lower() for part in parts if part.rows.is_empty()]:
        note(f"These commits say too little to show: {', '.join(lacking)}.")


def _linked_to_explorer(clusters: Section) -> Section:
    """Each cluster's name opens a picture of its busiest files."""
    pictures = [url("explore", file=ids[:_DRAWN]) for ids in clusters.rows["name_id"].to_list()]
    rows = clusters.rows.with_columns(name_id=pl.Series(pictures, dtype=pl.String))
    return replace(clusters, rows=rows)
