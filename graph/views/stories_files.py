"""The story of a file, through its moves."""

import polars as pl
from polars import col

from ..report import Report, Section
from ..snapshot import Snapshot
from ..table import among
from . import analyses
from .scope import commit_table, count, named, ranked
from .sections import (
    author_list,
    commit_list,
    facts,
    filled,
    involving,
    on_main,
    owner_facts,
    period,
    pointer,
    row_of,
)

__all__ = ["file_story"]


def file_story(snapshot: Snapshot, id: str, path: str) -> Report:
    file, commits = row_of(snapshot, "files", id), involving(snapshot, id, relation="touches")
    main = on_main(commits) if on_main(commits).height else commits
    touches = snapshot.table("touches").filter(among("seq", main["seq"]), file=id)
    here = touches.filter(path=file["path"]).height
    names = snapshot.table("paths").filter(file=id)
    life, authors = _life(snapshot, id, touches), author_list(snapshot, main)
    partners = snapshot.table("partners").filter(file=id).select("together", file="partner")
    partners = partners.sort(["together", "file"], descending=[True, False])
    usages = (
        snapshot.table("usages")
        .filter(file=id)
        .join(snapshot.table("symbols"), left_on="symbol", right_on="id")
    )
    usages = usages.sort(col("kind") != "flag", "relation", "symbol")
    usages = usages.select(name="symbol", kind="kind", relation="relation", default="default")
    named_only = involving(snapshot, id).filter(~among("id", commits["id"]))
    lines = {
        "Status": {True: "exists", False: "not on the main line now"}.get(file["exists"]),
        "Commits": f"{main.height:,}"
        + (f": {here:,} at this path, {main.height - here:,} at others" * (here < main.height)),
        "Other branches": (more := commits.height - main.height) and count(more, "more commit"),
        "Period": period(main),
        **owner_facts(snapshot, main),
        "In Perforce": ", ".join(names.filter(kind="depot")["path"].sort()),
        "Repository": pointer(snapshot, file["repository"]),
    }
    return Report(
        f"File {path}",
        facts(lines),
        filled(
            Section("Life", life),
            Section("Other files that had its paths", _namesakes(snapshot, file)),
            Section("Authors", authors),
            Section("Changes with", named(snapshot, partners.select("file", "together"), "file")),
            Section("Flags and APIs", named(snapshot, usages, "name")),
            Section("Tickets", analyses.tickets_of(snapshot, ranked(snapshot, commits))),
            commit_list(snapshot, commits),
            commit_list(snapshot, named_only, "Other commits that name it"),
        ),
    )


def _life(snapshot: Snapshot, id: str, touches: pl.DataFrame) -> pl.DataFrame:
    """When a file was added, moved and deleted, and how many commits it had at each path."""
    commits = commit_table(snapshot).select("seq", "committed", "main", "merge", commit="id")
    moves = snapshot.table("moves").filter(file=id).join(commits, on="commit")
    moves = moves.filter(col("main").ne_missing(False) | among("seq", touches["seq"]))
    event = pl.when("merge").then(pl.lit("moved in a merge")).otherwise(pl.lit("moved"))
    ends = touches.filter(among("status", ["A", "D"]), ~among("commit", moves["commit"]))
    ends = ends.select(
        "commit", "path", event=col("status").replace({"A": "added", "D": "deleted"})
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
    files = snapshot.table("files").filter(col("repository").eq_missing(file["repository"]))
    touches = snapshot.table("touches")
    paths = [file["path"], *touches.filter(file=file["id"])["path"].unique()]
    others = touches.filter(among("path", paths), among("file", files["id"]))
    others = others.filter(col("file") != file["id"]).join(commit_table(snapshot), on="seq")
    rows = others.sort("seq").group_by("file", "path", maintain_order=True)
    rows = rows.agg(commits=pl.len(), first=col("commit").first(), last=col("commit").last())
    return named(snapshot, rows, "file", "first", "last")
