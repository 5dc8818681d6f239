"""The rankings of `analyses`, worded as reports."""

import polars as pl
from polars import col

from ..report import Report, Section
from ..schema import Contributors
from ..snapshot import Snapshot
from . import analyses
from .homes import say_whose
from .scope import Scope, repository_id
from .wording import named

__all__ = ["clusters", "hotspots", "overview", "owners"]

_BUS_FACTOR = (
    "The owner is the busiest author who is still active. "
    "The bus factor is the fewest people who made more than half of the changes."
)
_COUNTED = "Ports, merges, bots and bulk changes are not counted."
_LISTED = "Texts list them without saying which commit is whose."
_NAMED_FILES = 5


def hotspots(snapshot: Snapshot, scope: Scope) -> Report:
    rows = analyses.hotspots(snapshot, scope).drop("lines")
    if rows["repository"].n_unique() < 2:
        rows = rows.drop("repository")
    return Report("Hotspots", [], [Section("Files", rows, analyses.HOW_SCORED)])


def owners(snapshot: Snapshot, scope: Scope) -> Report:
    sections = [
        Section("People", analyses.top_people(snapshot, scope)),
        Section("Folders", analyses.ownership(snapshot, scope)),
        Section("Files", analyses.ownership(snapshot, scope, by="file"), _BUS_FACTOR),
    ]
    return say_whose(snapshot, Report("Owners", [], sections), scope.repository)


def clusters(snapshot: Snapshot, scope: Scope) -> Report:
    rows = analyses.clusters(snapshot, scope)
    sections = [
        Section(f"{number}. {name}", files.drop("cluster", "name"), key=f"cluster_{number}")
        for (number, name), files in rows.group_by("cluster", "name", maintain_order=True)
    ]
    report = Report("Clusters", [], sections or [Section("Files", rows)])
    return say_whose(snapshot, report, scope.repository)


def overview(snapshot: Snapshot, scope: Scope) -> Report:
    """Every section is there, even if it has no rows."""
    sections = [
        Section("Ownership", analyses.ownership(snapshot, scope), _BUS_FACTOR),
        Section("People", analyses.top_people(snapshot, scope), _COUNTED),
        Section("Recent flag changes", analyses.flag_changes(snapshot, scope), key="flags"),
        Section("Clusters", _cluster_summaries(snapshot, scope), "Files that change together."),
        Section("Busiest tickets", analyses.top_tickets(snapshot, scope), key="tickets"),
    ]
    if (listed := _contributors(snapshot, scope)).height:
        sections.insert(2, Section("Contributors", listed, _LISTED))
    return say_whose(snapshot, Report("Overview", [], sections), scope.repository)


def _contributors(snapshot: Snapshot, scope: Scope) -> pl.DataFrame:
    """The people whom texts list. They have no known commits, so no folder or period has them."""
    listed = snapshot.table(Contributors).filter(not (scope.prefix or scope.since or scope.until))
    if scope.repository:
        listed = listed.filter(source=repository_id(snapshot, scope.repository))
    people = named(snapshot, listed.group_by("person").len("texts"), "person")
    return people.sort("texts", "person", descending=[True, False])


def _cluster_summaries(snapshot: Snapshot, scope: Scope) -> pl.DataFrame:
    """A row for each cluster. Its `name_id` lists the ids of its files, busiest first."""
    groups = analyses.clusters(snapshot, scope).group_by("cluster", maintain_order=True)
    return groups.agg(
        pl.first("name"),
        name_id=col("file_id"),
        files=pl.len(),
        busiest=col("file").str.split("/").list.last().head(_NAMED_FILES),
        busiest_id=col("file_id").head(_NAMED_FILES),
    ).drop("cluster")
