"""The story of a folder, a repository or a text."""

from dataclasses import replace

from polars import col

from ...model import Kind
from ...report import Report, Section, Subject
from ...schema import Contributors, Nodes, Refs, Sources
from ...snapshot import Snapshot
from .. import analyses
from ..scope import (
    Scope,
    commits_in,
    files_in,
    folder_table,
    row_of,
)
from ..wording import facts, filled, named, period
from .code import importer_facts, importer_list
from .sections import author_list, commit_list, owner_facts, total

__all__ = ["folder_story", "source_story"]


def folder_story(snapshot: Snapshot, id: str) -> Report:
    folder = folder_table(snapshot).filter(id=id).row(0, named=True)
    scope = Scope(folder["repository"], folder=folder["path"])
    files = files_in(snapshot, scope).filter(col("exists").ne_missing(False))
    importers = importer_list(snapshot, files["id"])
    lines = {"Files": f"{files.height:,}", **importer_facts(importers)}
    story = _area(snapshot, f"Folder {folder['path']}", scope, lines)
    story.sections[1:1] = filled(importers)
    return replace(story, subject=Subject(id, Kind.FOLDER, folder["path"]))


def source_story(snapshot: Snapshot, id: str, name: str) -> Report:
    source, scope = row_of(snapshot, Sources, id), Scope(id)
    kind = row_of(snapshot, Nodes, id)["kind"]
    latest = snapshot.table(Refs).filter("main", repository=id)["previous"].drop_nulls()
    lines = {
        "Title": source["title"],
        "Format": (source["format"], None, source["url"]),
        "Notes": "\n".join(source["notes"] or ()),
        "Latest release": len(latest) and _release(snapshot, latest[0]),
    }
    report = _area(snapshot, f"{kind.capitalize()} {name}", scope, lines)
    people = snapshot.table(Contributors).filter(source=id).select("person")
    note = "The text lists them without saying which commit is whose."
    tips = snapshot.table(Refs).filter(repository=id).reverse()
    tips = tips.select(name="id", kind="kind", date="date", commit="commit")
    tips = named(snapshot, tips, "name", "commit")
    report.sections[:0] = filled(Section("Contributors", named(snapshot, people, "person"), note))
    report.sections.extend(filled(Section("Releases and branches", tips)))
    return report


def _release(snapshot: Snapshot, id: str) -> tuple[str, str]:
    release = row_of(snapshot, Refs, id)
    return f"{release['name']} ({release['date']:%Y-%m-%d})", id


def _area(snapshot: Snapshot, title: str, scope: Scope, lines: dict[str, object]) -> Report:
    commits = commits_in(snapshot, scope)
    people = analyses.top_people(snapshot, scope)
    hotspots = analyses.hotspots(snapshot, scope).drop("repository")
    lines |= {"Commits": total(commits), "Period": period(commits)}
    return Report(
        title,
        facts(lines | owner_facts(people)),
        filled(
            Section("Authors", author_list(people, commits)),
            Section("Folders", analyses.ownership(snapshot, scope)),
            Section("Hotspots", hotspots, analyses.HOW_SCORED),
            Section("Tickets", analyses.top_tickets(snapshot, scope)),
            Section("Flag changes", analyses.flag_changes(snapshot, scope)),
            commit_list(snapshot, commits),
        ),
    )
