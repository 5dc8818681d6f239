"""The repository paths that texts mean by paths on a server, and by paths cut short."""

import polars as pl

from ....graph.table import BASE_NAME, Id, Table
from ...model import EntityKind
from ...schema import Edits, Entities, Records
from ...sources.imported import is_server_path
from ..commits.history import SourceTies
from ..stages import CommitEntities
from .lineage import CommitEdits

__all__ = ["KnownPaths", "ServerPaths", "learn_server_paths", "server_ties", "translate_paths"]

_CUT = "..."  # what `git log --stat` puts in place of a long path's start
_COMPARED_PARTS = 6  # how many of their last parts two paths are compared by


class KnownPaths(Table):
    """Paths that a repository has had."""

    DECLARED = {"repository": Id, "path": pl.String}


class ServerPaths(KnownPaths):
    """The path on a server that a commit's message lists for a path in its diff."""

    DECLARED = {"commit": Id, "server_path": pl.String}


def server_ties(records: Records, edits: Edits, entities: Entities) -> SourceTies:
    """Each text that lists a folder on a server, with the first source that lists it."""
    in_text = edits.drop_nulls("source").filter(is_server_path(pl.col("path")))
    if in_text.is_empty():
        return SourceTies.empty()
    in_text = in_text.select("source", folder=_folder("path")).unique().sort("source")
    in_git = entities.filter(kind=EntityKind.DEPOT).join(records.filter(~pl.col("text")), on="key")
    in_git = in_git.select("source", folder=_folder("name")).unique().sort("source")
    first = pl.concat([in_git, in_text]).unique("folder", keep="first")
    return SourceTies.of(in_text.join(first.rename({"source": "other"}), on="folder"))


def learn_server_paths(listed: CommitEntities, edits: CommitEdits) -> ServerPaths:
    """Pair each path that a message lists with the one in its diff that ends most like it."""
    on_server = listed.select("commit", server_path="name").unique()
    touched = edits.select("commit", "repository", "path").join(on_server, on="commit", how="semi")
    # Thousands of a commit's files can share a name, so each ending offers only one path.
    pairs, ending = [], ["commit", "ending"]
    for parts in range(1, _COMPARED_PARTS + 1):
        on_server = on_server.with_columns(ending=_ending("server_path", parts))
        touched = touched.with_columns(ending=_ending("path", parts))
        offered = on_server.group_by(ending).agg(pl.col("server_path").min(), paths=pl.len())
        pairs.append(touched.join(offered, on=ending).drop("ending", "paths"))
        unsettled = offered.filter(pl.col("paths") > 1)
        on_server = on_server.join(unsettled, on=ending, how="semi")
        touched = touched.join(unsettled, on=ending, how="semi")
    best = pl.concat(pairs).with_columns(shared=_shared_parts("server_path", "path"))
    best = best.sort("shared", "server_path", "path", descending=[True, False, False])
    for column in ("path", "server_path"):
        best = best.unique(["commit", "repository", column], keep="first", maintain_order=True)
    return ServerPaths.of(best)


def translate_paths(edits: CommitEdits, on_server: ServerPaths, known: KnownPaths) -> CommitEdits:
    """A text's edits, with repository paths wherever `on_server` or the `known` paths give them."""
    path, place = pl.col("path"), ["repository", "path"]
    named = pl.concat([edits.select(place), edits.select("repository", path="old_path")])
    foreign = named.filter(is_server_path(path) | path.str.starts_with(_CUT)).unique()
    if foreign.is_empty():
        return edits
    whole = pl.concat([known, edits.select(place)]).unique().join(foreign, on=place, how="anti")

    seen = _commonest(on_server.select("repository", path="server_path", real="path"))
    folders = _commonest(
        on_server.select("repository", folder=_folder("server_path"), real=_folder("path"))
    )
    beside = foreign.with_columns(folder=_folder("path")).join(folders, on=["repository", "folder"])
    beside = beside.select(*place, real=pl.col("real") + BASE_NAME)
    completed = _complete(foreign.filter(path.str.starts_with(_CUT)), whole)
    real = pl.concat([seen, beside, completed]).unique(place, keep="first")
    translated = edits.join(real, on=place, how="left", maintain_order="left")
    former = real.rename({"path": "old_path", "real": "old_real"})
    translated = translated.join(
        former, on=["repository", "old_path"], how="left", maintain_order="left"
    )
    return CommitEdits.of(
        translated.with_columns(
            path=pl.coalesce("real", "path"), old_path=pl.coalesce("old_real", "old_path")
        )
    )


def _commonest(votes: pl.DataFrame) -> pl.DataFrame:
    """For each value of the other columns, the `real` that comes with it most often."""
    counted = votes.group_by(pl.all()).len().sort("len", "real", descending=True)
    return counted.unique(votes.drop("real").columns, keep="first").drop("len")


def _complete(cut: pl.DataFrame, whole: pl.DataFrame) -> pl.DataFrame:
    """Each cut path with `real`, the only whole path that ends as it does."""
    kept = pl.col("path").str.len_chars() - len(_CUT)
    lengths = cut.select("repository", name=BASE_NAME, length=kept).unique()
    shortened = (
        whole.with_columns(name=BASE_NAME)
        .join(lengths, on=["repository", "name"])
        .select("repository", path=_CUT + pl.col("path").str.tail(pl.col("length")), real="path")
    )
    found = shortened.unique().join(cut, on=["repository", "path"], how="semi")
    return found.unique(["repository", "path"], keep="none")


def _folder(column: str) -> pl.Expr:
    return pl.col(column).str.replace(r"[^/]*$", "")


def _ending(column: str, parts: int) -> pl.Expr:
    return pl.col(column).str.split("/").list.tail(parts).list.join("/")


def _shared_parts(one: str, other: str) -> pl.Expr:
    """How many of their last few parts two paths have in common."""
    ones, others = pl.col(one).str.split("/").list, pl.col(other).str.split("/").list
    return pl.sum_horizontal(
        ones.get(-n, null_on_oob=True) == others.get(-n, null_on_oob=True)
        for n in range(1, _COMPARED_PARTS + 1)
    )
