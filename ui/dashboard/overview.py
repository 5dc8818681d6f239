"""The overview: where the work goes, who does it and what moves together."""

import polars as pl
import streamlit as st

from ...graph import analyses
from ...graph.report import Section
from ...graph.scope import Scope, folders
from ...graph.snapshot import Snapshot
from . import charts, fields
from .markup import heading, note, tag
from .site import ask
from .tables import card, section

__all__ = ["draw"]

_TILES = 80
_NO_AUTHORS = "These sources do not say who wrote what, or nothing is in this selection."


def draw(snapshot: Snapshot) -> None:
    with fields.row():
        names = snapshot.table("sources")["name"].to_list()
        heading(", ".join(names) if 0 < len(names) <= 3 else f"{len(names)} sources")
        repository = fields.repository(snapshot)
        since, until = fields.period(snapshot)
        known = ask(folders, snapshot, Scope(repository))
        folder = fields.choice("Folder", "folder", known, width=260)
    scope = Scope(repository, since, until, folder)
    totals = ask(analyses.totals, snapshot, scope).items()
    tiles = [tag("div", tag("b", f"{n:,}"), name.replace("apis", "APIs")) for name, n in totals]
    note(*tiles, css="totals")

    with card("Activity", "Commits by kind of work."):
        counts = ask(analyses.activity, snapshot, scope, every="1w" if since else "1mo")
        if counts.is_empty():
            note("No commit here has a date.")
        else:
            charts.activity(counts, height=220)

    hotspots = ask(analyses.hotspots, snapshot, scope)
    with card("Hotspots", "The larger a file, the more it changes; the redder, the more by fixes."):
        if hotspots.is_empty():
            note("No commit here names the files that it changed.")
        else:
            charts.treemap(hotspots.head(_TILES), height=400)

    left, right = st.columns(2)
    with left:
        owners = ask(analyses.ownership, snapshot, scope)
        meaning = "The bus factor is how few people made half of the changes."
        section(Section("Ownership", owners, meaning if len(owners) else _NO_AUTHORS), rows=8)
    with right:
        people = ask(analyses.top_people, snapshot, scope)
        meaning = "Merges, bots and bulk changes are not counted."
        section(Section("People", people, meaning if len(people) else _NO_AUTHORS), rows=8)
    section(Section("Recent flag changes", ask(analyses.flag_changes, snapshot, scope)), rows=8)
    section(Section("Clusters", _clusters(snapshot, scope), "Files that change together."), rows=6)
    section(Section("Busiest tickets", ask(analyses.top_tickets, snapshot, scope)), rows=8)


def _clusters(snapshot: Snapshot, scope: Scope) -> pl.DataFrame:
    files = ask(analyses.clusters, snapshot, scope)
    return (
        files.group_by("cluster", "name", maintain_order=True)
        .agg(
            pl.len().alias("files"),
            pl.sum("changes"),
            busiest=pl.col("file").str.split("/").list.last().head(5),
            busiest_id=pl.col("file_id").head(5),
        )
        .drop("cluster")
    )
