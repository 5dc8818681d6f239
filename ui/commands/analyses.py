"""The commands that rank and group the files of a folder."""

from datetime import date, datetime
from typing import Annotated

import typer

from ...graph import KnowledgeGraph
from ..render import Format, emit
from .options import GRAPH, Graph, Limit, Output, Repository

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
    kg = KnowledgeGraph.open(graph)
    report = kg.hotspots(folder, since=_day(since), until=_day(until), repository=repository)
    emit(report, format, limit=limit)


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
    kg = KnowledgeGraph.open(graph)
    report = kg.owners(folder, since=_day(since), until=_day(until), repository=repository)
    emit(report, format, limit=limit)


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
    kg = KnowledgeGraph.open(graph)
    report = kg.clusters(folder, since=_day(since), until=_day(until), repository=repository)
    emit(report, format, limit=limit)


def _day(moment: datetime | None) -> date | None:
    return moment.date() if moment else None
