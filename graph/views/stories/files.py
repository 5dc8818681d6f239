"""The story of a file, through its moves."""

import polars as pl
from polars import col

from ...model import Kind, PathKind, Status
from ...report import Report, Section
from ...schema import Files, Moves, Partners, Paths, Symbols, Touches, Usages
from ...snapshot import Snapshot
from ...table import among
from .. import analyses
from ..scope import commit_table, commits_naming, main_or_all, row_of
from ..subjects.owners import code_owners
from ..wording import count, facts, filled, named, period, pointer
from .code import file_sections, importer_facts, importer_list
from .sections import author_list, commit_list, owner_facts

__all__ = ["file_story"]

_AUTHORS = "The commits are those of the main line. The changes are those of any branch."


def file_story(snapshot: Snapshot, id: str, path: str) -> Report:
    file, touches = row_of(snapshot, Files, id), snapshot.table(Touches).filter(file=id)
    commits = commit_table(snapshot).filter(among("seq", touches["seq"]))
    main = main_or_all(commits)
    touches = touches.filter(among("seq", main["seq"]))
    here = touches.filter(path=file["path"]).height
    names = snapshot.table(Paths).filter(file=id)
    life, authors = _life(snapshot, id, touches), analyses.authors(snapshot, commits)
    partners = snapshot.table(Partners).filter(file=id).select("together", file="partner")
    partners = partners.sort(["together", "file"], descending=[True, False])
    usages = (
        snapshot.table(Usages)
        .filter(file=id)
        .unique("symbol")
        .join(snapshot.table(Symbols), left_on="symbol", right_on="id")
    )
    usages = usages.sort(col("kind") != Kind.FLAG, "relation", "symbol")
    usages = usages.select(name="symbol", kind="kind", relation="relation", default="default")
    named_only = commits_naming(snapshot, id).filter(~among("id", commits["id"]))
    importers = importer_list(snapshot, pl.Series([id]))
    listed = code_owners(snapshot, file["repository"], [path])
    elsewhere, more = main.height - here, commits.height - main.height
    split = f": {here:,} at this path, {elsewhere:,} at others" if elsewhere > 0 else ""
    lines = {
        "Status": {True: "exists", False: "not on the main line now"}.get(file["exists"]),
        "Commits": f"{main.height:,}{split}",
        "Other branches": more and count(more, "more commit"),
        "Period": period(main),
        **owner_facts(authors),
        "CODEOWNERS": file["exists"] and ", ".join(listed["owner"]),
        **importer_facts(importers),
        "In Perforce": ", ".join(names.filter(kind=PathKind.DEPOT)["path"].sort()),
        "Repository": pointer(snapshot, file["repository"]),
    }
    return Report(
        f"File {path}",
        facts(lines),
        filled(
            Section("Life", life),
            Section("Other files that had its paths", _namesakes(snapshot, file)),
            Section("Authors", author_list(authors, main), _AUTHORS if more else ""),
            Section("Changes with", named(snapshot, partners.select("file", "together"), "file")),
            importers,
            *file_sections(snapshot, id),
            Section("Flags and APIs", named(snapshot, usages, "name")),
            Section("Tickets", analyses.tickets_of(snapshot, commits.filter("ranked"))),
            commit_list(snapshot, commits),
            commit_list(snapshot, named_only, "Other commits that name it"),
        ),
    )


def _life(snapshot: Snapshot, id: str, touches: pl.DataFrame) -> pl.DataFrame:
    """When a file was added, moved and deleted, and how many commits it had at each path."""
    commits = commit_table(snapshot).select("seq", "committed", "main", "merge", commit="id")
    moves = snapshot.table(Moves).filter(file=id).join(commits, on="commit")
    moves = moves.filter(col("main").ne_missing(False) | among("seq", touches["seq"]))
    event = pl.when("merge").then(pl.lit("moved in a merge")).otherwise(pl.lit("moved"))
    ends = touches.filter(
        among("status", [Status.ADDED, Status.DELETED]), ~among("commit", moves["commit"])
    )
    ends = ends.select(
        "commit",
        "path",
        event=col("status").replace({Status.ADDED: "added", Status.DELETED: "deleted"}),
    )
    events = pl.concat([ends, moves.select("commit", "path", event=event)])
    events = events.join(commits, on="commit").sort("seq", "event")
    at_path = dict(touches.group_by("path").len().rows())
    there = col("path").replace_strict(at_path, default=0, return_dtype=pl.Int32)
    rows = events.select(
        date="committed",
        commit="commit",
        event="event",
        commits_there=pl.when(col("path").is_first_distinct()).then(there),
        path="path",
    )
    return named(snapshot, rows, "commit")


def _namesakes(snapshot: Snapshot, file: dict) -> pl.DataFrame:
    """The other files that were at some time at a path which this file has had."""
    files = snapshot.table(Files).filter(col("repository").eq_missing(file["repository"]))
    touches = snapshot.table(Touches)
    paths = [file["path"], *touches.filter(file=file["id"])["path"].unique()]
    others = touches.filter(among("path", paths), among("file", files["id"]))
    others = others.filter(col("file") != file["id"]).join(commit_table(snapshot), on="seq")
    rows = others.sort("seq").group_by("file", "path", maintain_order=True)
    rows = rows.agg(commits=pl.len(), first=col("commit").first(), last=col("commit").last())
    return named(snapshot, rows, "file", "first", "last")
