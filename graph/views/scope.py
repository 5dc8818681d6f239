"""Choosing commits, and turning node ids into the names that a report shows."""

from dataclasses import dataclass
from datetime import date

import polars as pl
from polars import col

from ..errors import CommitkgError
from ..model import Role
from ..snapshot import Snapshot, per_snapshot
from ..table import among, node_ids

__all__ = [
    "EVERYTHING",
    "Scope",
    "commit_table",
    "commits_in",
    "count",
    "files_in",
    "folder_id",
    "folder_table",
    "folders",
    "involvement",
    "label",
    "named",
    "noisy",
    "ranked",
    "repository_id",
    "ticket_ties",
]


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


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def named(snapshot: Snapshot, frame: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Put labels in these columns of ids. Each id moves to `<column>_id`, as a Section wants."""
    nodes = pl.concat(snapshot.table(name).select("id", "label") for name in ("nodes", "absent"))
    for name in columns:
        ids = frame[name].cast(pl.String).alias(f"{name}_id")
        known = nodes.filter(among("id", ids))
        labels = ids.replace(known["id"], known["label"]).alias(name)
        frame = frame.with_columns(labels).insert_column(frame.columns.index(name) + 1, ids)
    return frame


def label(snapshot: Snapshot, id: str) -> str:
    return named(snapshot, pl.DataFrame({"node": [id]}), "node").item(0, "node")


def repository_id(snapshot: Snapshot, name: str) -> str:
    sources = snapshot.table("sources")
    found = sources.filter((col("id") == name) | (col("name") == name))
    if found.is_empty():
        known = ", ".join(sources["name"]) or "none"
        raise CommitkgError(f"The graph has no repository {name!r}. Name one of: {known}.")
    return found.item(0, "id")


def files_in(snapshot: Snapshot, scope: Scope) -> pl.DataFrame:
    """The files, deleted ones included, whose latest path is in the scope."""
    files = snapshot.table("files").filter(col("path").str.starts_with(scope.prefix))
    if scope.repository:
        files = files.filter(col("repository") == repository_id(snapshot, scope.repository))
    return files


@per_snapshot
def commit_table(snapshot: Snapshot) -> pl.DataFrame:
    """The commits, each with its title as its `subject`."""
    return snapshot.table("commits").with_columns(subject="title")


def commits_in(snapshot: Snapshot, scope: Scope) -> pl.DataFrame:
    """Every commit in the scope, oldest first."""
    commits, day = commit_table(snapshot), col("committed").dt.date()
    if scope.since:
        commits = commits.filter(day >= scope.since)
    if scope.until:
        commits = commits.filter(day <= scope.until)
    if scope.repository:
        held = snapshot.table("origins").filter(source=repository_id(snapshot, scope.repository))
        commits = commits.filter(among("id", held["commit"]))
    if scope.prefix:
        touches = snapshot.table("touches").filter(among("file", files_in(snapshot, scope)["id"]))
        commits = commits.filter(among("seq", touches["seq"]))
    return commits


@per_snapshot
def noisy(snapshot: Snapshot) -> pl.Series:
    """The ids of bots and catch-all tickets."""
    bots = snapshot.table("people").filter("bot")["id"]
    return pl.concat([bots, snapshot.table("tickets").filter("catch_all")["id"]])


def ranked(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """The commits that count in a ranking: each change once, and no noise, merge or bot."""
    return commits.filter("ranked", ~among("author", noisy(snapshot)).fill_null(False))


@per_snapshot
def ticket_ties(snapshot: Snapshot) -> pl.DataFrame:
    """Each `commit` and its tickets, in order: those that it names, then its pull request's."""
    named = snapshot.table("mentions", "commit", "target", "kind", "start").filter(kind="ticket")
    named = named.sort("start", "target").select("commit", ticket="target")
    commits = snapshot.table("commits", "id", "seq", "merge")
    requests = named.clear()
    merges = commits.filter("merge").join(
        named.unique("commit", keep="first"), left_on="id", right_on="commit"
    )
    if merges.height:
        requests = commits.select(commit="id", seq=_merged_by(snapshot)).join(merges, on="seq")
    return pl.concat([named, requests.select(named.columns)]).unique(maintain_order=True)


def _merged_by(snapshot: Snapshot) -> pl.Series:
    """For each commit, the `seq` of the innermost merge that brought it to a branch."""
    size = snapshot.table("commits").height
    parents: list[list[int]] = [[] for _ in range(size)]
    for seq, parent in snapshot.table("parents", "seq", "parent_seq").drop_nulls().rows():
        parents[seq].append(parent)
    merge: dict[int, int | None] = {}
    tips = snapshot.table("refs").drop_nulls("seq").sort("main", "seq")["seq"]
    stack: list[tuple[int, int | None]] = [(tip, None) for tip in tips]
    while stack:  # first parents are finished first, so a side branch stops where it forked
        seq, by = stack.pop()
        if seq not in merge:
            merge[seq] = by
            stack += [(side, seq) for side in parents[seq][1:]]
            stack += [(first, by) for first in parents[seq][:1]]
    return pl.Series([merge.get(seq) for seq in range(size)], dtype=pl.Int32)


@per_snapshot
def involvement(snapshot: Snapshot) -> pl.DataFrame:
    """Each `commit`, a `node` that it involves and the `relation`. A pair may repeat."""

    def ties(table: str, node: str, relation: pl.Expr, commit: str = "commit") -> pl.DataFrame:
        return snapshot.table(table).select(commit=commit, node=node, relation=relation)

    credited = among("relation", [Role.CO_AUTHOR, Role.CREDITED, Role.MENTIONED])
    role = pl.when(credited).then(pl.lit("credits")).otherwise("relation")
    mentions = snapshot.table("mentions", "commit", "target", "kind")
    parts = [
        ties("events", "symbol", col("action").str.replace("-(from|to)$", "")),
        ties("touches", "file", pl.lit("touches")),
        ties("commits", "author", pl.lit("author"), "id"),
        ties("links", "target", col("relation")),
        ties("roles", "person", role).filter(col("relation") != "author"),
        mentions.filter(col("kind") != "person").select(
            "commit", node="target", relation=pl.lit("mentions")
        ),
        ties("commits", "release", pl.lit("released-in"), "id"),
    ]
    return pl.concat(parts).drop_nulls()


def folder_id(path: pl.Expr) -> pl.Expr:
    """The id of a folder in a row's `repository`. A folder is no node, but it has a story."""
    repository = col("repository").str.strip_prefix("repository/").fill_null("-")
    return node_ids("folder/" + repository, path)


@per_snapshot
def folder_table(snapshot: Snapshot) -> pl.DataFrame:
    """The `id`, `repository` and `path` of each folder that still holds a file."""
    level = snapshot.table("files").filter(col("exists").ne_missing(False))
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
