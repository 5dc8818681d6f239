"""The changes behind a count in a ranking or a story."""

from collections.abc import Sequence

import polars as pl
from polars import col

from ...model import Kind
from ...report import Report
from ...schema import Touches, Work
from ...snapshot import Snapshot
from ...table import among
from ..analyses import work_on_files
from ..homes import say_whose
from ..names.resolve import resolve
from ..scope import Scope, commits_in, folder_table
from ..wording import count, facts, filled, label
from .sections import commit_list

__all__ = ["counted_changes", "listed_commits"]

_KINDS = [Kind.FILE, Kind.FOLDER, Kind.PERSON, Kind.TICKET]


def counted_changes(snapshot: Snapshot, names: Sequence[str], scope: Scope) -> Report:
    """The changes that rankings count for all of these files, folders, authors and tickets."""
    ids = [resolve(snapshot, name, kinds=_KINDS) for name in names]
    kinds = [id.partition("/")[0] for id in ids]
    commits = commits_in(snapshot, scope).filter("ranked")
    left_out = "ports, merges, bots and bulk changes"
    if kinds.count(Kind.FILE) > 1:
        commits = commits.filter("focused")
        left_out += ", other branches, and commits to many files"
    if scope.prefix and Kind.PERSON in kinds:
        commits = commits.filter(among("seq", work_on_files(snapshot, scope)["seq"]))
    for id in ids:
        commits = commits.filter(_involves(snapshot, id))
    folders = dict(folder_table(snapshot).filter(among("id", ids))["id", "path"].rows())
    subjects = " and ".join(folders.get(id) or label(snapshot, id) for id in ids)
    changes = count(commits["change"].n_unique(), "change")
    lines = {
        "Counted": f"{changes}, in {count(commits.height, 'commit')}",
        "Left out": left_out,
        "In": scope.folder,
        "From": scope.since,
        "Until": scope.until,
    }
    title = f"Changes of {subjects}" if ids else "Changes"
    report = Report(title, facts(lines), filled(commit_list(snapshot, commits)))
    return say_whose(snapshot, report, scope.repository)


def listed_commits(snapshot: Snapshot, ids: Sequence[str]) -> pl.DataFrame:
    return commit_list(snapshot, commits_in(snapshot, Scope()).filter(among("id", ids))).rows


def _involves(snapshot: Snapshot, id: str) -> pl.Expr:
    match id.partition("/")[0]:
        case Kind.PERSON:
            return col("author") == id
        case Kind.TICKET:
            return among("id", snapshot.table(Work).filter(ticket=id)["commit"])
        case Kind.FILE:
            return among("seq", snapshot.table(Touches, "seq", "file").filter(file=id)["seq"])
        case _:
            repository, path = folder_table(snapshot).filter(id=id)["repository", "path"].row(0)
            return among("seq", work_on_files(snapshot, Scope(repository, folder=path))["seq"])
