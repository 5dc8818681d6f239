"""Choosing commits, files and folders."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache, partial
from typing import Any

import polars as pl
from polars import col

from ..errors import CommitkgError
from ..involvement import involvement
from ..schema import Commits, Files, Mentions, Origins, People, Sources, Tickets, Touches
from ..snapshot import Snapshot, per_snapshot
from ..table import Table, among, node_ids

__all__ = [
    "EVERYTHING", "Scope", "commit_table", "commits_in", "commits_involving", "commits_naming",
    "files_in", "folder_id", "folder_table", "folders", "involved", "main_or_all", "noisy",
    "on_main", "repository_id", "row_of",
]  # fmt: skip


@dataclass(frozen=True)
class Scope:
    """A part of the history. `repository` is a name or an id, and both dates are included."""

    repository: str | None = None
    since: date | None = None
    until: date | None = None
    folder: str | None = None

    @property
    def prefix(self) -> str:
        """What every path in the folder starts with."""
        parts = (self.folder or "").split("/")
        return "".join(f"{part}/" for part in parts if part not in ("", "."))


EVERYTHING = Scope()


def row_of(snapshot: Snapshot, table: type[Table], id: str) -> dict[str, Any]:
    return snapshot.table(table).filter(id=id).row(0, named=True)


def repository_id(snapshot: Snapshot, name: str) -> str:
    sources = snapshot.table(Sources)
    found = sources.filter((col("id") == name) | (col("name") == name))
    if found.is_empty():
        known = ", ".join(sources["name"]) or "none"
        raise CommitkgError(f"The graph has no repository {name!r}. Name one of: {known}.")
    return found.item(0, "id")


def files_in(snapshot: Snapshot, scope: Scope) -> pl.DataFrame:
    """The files, deleted ones included, whose latest path is in the scope."""
    files = snapshot.table(Files).filter(col("path").str.starts_with(scope.prefix))
    if scope.repository:
        files = files.filter(col("repository") == repository_id(snapshot, scope.repository))
    return files


@per_snapshot
def commit_table(snapshot: Snapshot) -> pl.DataFrame:
    """The commits, each with its title as its `subject`."""
    return snapshot.table(Commits).with_columns(subject="title")


def commits_in(snapshot: Snapshot, scope: Scope) -> pl.DataFrame:
    """Every commit in the scope, oldest first."""
    return _recent_scopes(snapshot)(scope)


@per_snapshot
def _recent_scopes(snapshot: Snapshot) -> Callable[[Scope], pl.DataFrame]:
    """One answer asks for the same scope many times."""
    return lru_cache(4)(partial(_commits_in, snapshot))


def _commits_in(snapshot: Snapshot, scope: Scope) -> pl.DataFrame:
    commits, day = commit_table(snapshot), col("committed").dt.date()
    if scope.since:
        commits = commits.filter(day >= scope.since)
    if scope.until:
        commits = commits.filter(day <= scope.until)
    source = scope.repository and repository_id(snapshot, scope.repository)
    if source and snapshot.table(Sources).height > 1:
        held = snapshot.table(Origins, "commit", "source").filter(source=source)
        commits = commits.filter(among("id", held["commit"]))
    if scope.prefix:
        touches = snapshot.table(Touches, "seq", "file")
        touches = touches.filter(among("file", files_in(snapshot, scope)["id"]))
        commits = commits.filter(among("seq", touches["seq"]))
    return commits


@per_snapshot
def noisy(snapshot: Snapshot) -> pl.Series:
    """The ids of bots and catch-all tickets."""
    bots = snapshot.table(People).filter("bot")["id"]
    return pl.concat([bots, snapshot.table(Tickets).filter("catch_all")["id"]])


def on_main(commits: pl.DataFrame) -> pl.DataFrame:
    """Without the commits that only other branches have."""
    return commits.filter(col("main").ne_missing(False))


def main_or_all(commits: pl.DataFrame) -> pl.DataFrame:
    """Those of the main line, or all of them if it has none."""
    main = on_main(commits)
    return main if main.height else commits


@per_snapshot
def involved(snapshot: Snapshot) -> pl.DataFrame:
    """Each `commit` with each `node` that it involves. A pair may repeat."""
    return involvement(snapshot.table)


def commits_involving(snapshot: Snapshot, id: str) -> pl.DataFrame:
    return commit_table(snapshot).filter(among("id", involved(snapshot).filter(node=id)["commit"]))


def commits_naming(snapshot: Snapshot, *ids: str) -> pl.DataFrame:
    """The commits whose messages name any of these nodes."""
    mentions = snapshot.table(Mentions, "commit", "target").filter(among("target", ids))
    return commit_table(snapshot).filter(among("id", mentions["commit"]))


def folder_id(path: pl.Expr) -> pl.Expr:
    """The id of a folder in a row's `repository`. A folder is no node, but it has a story."""
    repository = col("repository").str.strip_prefix("repository/").fill_null("-")
    return node_ids("folder/" + repository, path)


@per_snapshot
def folder_table(snapshot: Snapshot) -> pl.DataFrame:
    """The `id`, `repository` and `path` of each folder that still holds a file."""
    level = snapshot.table(Files).filter(col("exists").ne_missing(False))
    levels = [level.select("repository", "path").clear()]
    while not level.is_empty():
        level = level.select("repository", col("path").str.extract(r"(?s)^(.*[^/])/")).unique()
        levels.append(level := level.drop_nulls("path"))
    table = pl.concat(levels).unique().with_columns(id=folder_id(col("path")))
    return table.sort("path", "id")


def folders(snapshot: Snapshot, scope: Scope = EVERYTHING) -> list[str]:
    """The paths of the folders under the scope's."""
    table = folder_table(snapshot).filter(col("path").str.starts_with(scope.prefix))
    if scope.repository:
        table = table.filter(repository=repository_id(snapshot, scope.repository))
    return table["path"].unique(maintain_order=True).to_list()
