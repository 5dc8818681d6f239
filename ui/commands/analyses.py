"""The commands that rank and group the files of a folder."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...graph.report import Report, Section
from ...graph.snapshot import Snapshot
from ..render import Format, emit
from .options import GRAPH, Graph
from .show import Limit, Output, Repository

if TYPE_CHECKING:
    from ...graph.views.scope import Scope

__all__ = ["clusters", "hotspots", "owners"]

Folder = Annotated[str | None, typer.Argument(help="A folder, from the repository's root.")]
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="A commit date.")]


def hotspots(
    folder: Folder = None,
    since: Day = None,
    until: Day = None,
    repository: Repository = None,
    limit: Limit = 20,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """Rank files by how often they were changed and fixed lately."""
    from ...graph.views import analyses

    snapshot, scope = _open(graph, repository, since, until, folder)
    rows = analyses.hotspots(snapshot, scope).drop("lines")
    rows = rows if rows["repository"].n_unique() > 1 else rows.drop("repository")
    note = "A change adds 1 to the score and a fix 2, halved for each year of its age."
    emit(Report("Hotspots", [], [Section("Files", rows, note)]), format, limit=limit)


def owners(
    folder: Folder = None,
    since: Day = None,
    until: Day = None,
    repository: Repository = None,
    limit: Limit = 20,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """Show who wrote each folder and file, and its bus factor."""
    from ...graph.views import analyses

    snapshot, scope = _open(graph, repository, since, until, folder)
    note = "The bus factor is the fewest people who made more than half of the changes."
    sections = [
        Section("People", analyses.top_people(snapshot, scope)),
        Section("Folders", analyses.ownership(snapshot, scope)),
        Section("Files", analyses.ownership(snapshot, scope, by="file"), note),
    ]
    emit(Report("Owners", [], sections), format, limit=limit)


def clusters(
    folder: Folder = None,
    since: Day = None,
    until: Day = None,
    repository: Repository = None,
    limit: Limit = 8,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """Group the files that change together."""
    from ...graph.views import analyses

    rows = analyses.clusters(*_open(graph, repository, since, until, folder))
    sections = [
        Section(f"{number}. {name}", files.drop("cluster", "name"))
        for (number, name), files in rows.group_by("cluster", "name", maintain_order=True)
    ]
    emit(Report("Clusters", [], sections or [Section("Files", rows)]), format, limit=limit)


def _open(
    graph: Path,
    repository: str | None,
    since: datetime | None,
    until: datetime | None,
    folder: str | None,
) -> "tuple[Snapshot, Scope]":
    from ...graph.views.scope import Scope
    from ...graph.views.search import folder_path

    snapshot = Snapshot(graph)
    folder = folder_path(snapshot, folder) if folder else None
    return snapshot, Scope(repository, since and since.date(), until and until.date(), folder)
