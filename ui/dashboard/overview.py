"""The overview: where the work goes, who does it and what moves together."""

import polars as pl

from ...graph.report import Section
from ...graph.snapshot import Snapshot
from ...graph.views import analyses
from ...graph.views.scope import Scope, folders
from . import charts, fields
from .markup import heading, note, tag, url
from .site import ask
from .tables import card, sections

__all__ = ["draw"]

_TILES, _DRAWN = 45, 20
_BUS_FACTOR = "The bus factor is the fewest people who made more than half of the changes."
_COUNTED = "Ports, merges, bots and bulk changes are not counted."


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

    counts = ask(analyses.activity, snapshot, scope, every="1w" if since else "1mo")
    with card(
        "Activity", "Commits by kind of work." if len(counts) else "No dated commit is here."
    ):
        if len(counts):
            charts.activity(counts, height=220)

    hotspots = ask(analyses.hotspots, snapshot, scope)
    with card(
        "Hotspots", "Larger files changed more of late. Redder ones had a greater share of fixes."
    ):
        if hotspots.is_empty():
            note("No commit here names the files that it changed.")
        else:
            charts.treemap(hotspots.head(_TILES), height=400)

    parts = [
        Section("Ownership", ask(analyses.ownership, snapshot, scope), _BUS_FACTOR),
        Section("People", ask(analyses.top_people, snapshot, scope), _COUNTED),
        Section("Recent flag changes", ask(analyses.flag_changes, snapshot, scope)),
        Section("Clusters", _clusters(snapshot, scope), "Files that change together."),
        Section("Busiest tickets", ask(analyses.top_tickets, snapshot, scope)),
    ]
    sections([part for part in parts if len(part.rows)], rows=8)
    if lacking := [part.title.lower() for part in parts if part.rows.is_empty()]:
        note(f"These commits say too little to show: {', '.join(lacking)}.")


def _clusters(snapshot: Snapshot, scope: Scope) -> pl.DataFrame:
    files = ask(analyses.clusters, snapshot, scope).group_by("cluster", maintain_order=True)
    rows = files.agg(
        pl.first("name"),
        name_id=pl.col("file_id").head(_DRAWN),
        files=pl.len(),
        busiest=pl.col("file").str.split("/").list.last().head(5),
        busiest_id=pl.col("file_id").head(5),
    )
    pictures = [url("explore", file=ids) for ids in rows["name_id"].to_list()]
    return rows.drop("cluster").with_columns(name_id=pl.Series(pictures, dtype=pl.String))
