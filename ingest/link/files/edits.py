"""What each commit does to files, from git's diff or else from the fullest text."""

from dataclasses import dataclass

import polars as pl

from ....graph.model import PathKind, Status
from ....graph.schema import Files, Functions, Moves, Paths
from ....graph.table import Id, Table
from ...model import EntityKind
from ...schema import Definitions, Diffs, EditedFunctions, Edits, Tree
from ...sources.imported import is_server_path
from ..commits.history import LinkedHistory
from ..stages import BlobTouches, CommitEntities
from .lineage import CommitEdits, CompareContents, FileEdits, FileNames, Lineage, link_files
from .paths import KnownPaths, ServerPaths, learn_server_paths, translate_paths

__all__ = ["EditedFiles", "FileDefinitions", "LinkedEdits", "link_edits"]


class FileDefinitions(Definitions):
    """The definitions that each commit adds to and deletes from each file."""

    DECLARED = {"commit": Id, "file": Id}


class EditedFiles(Table):
    """The files that each commit edits, merges included."""

    DECLARED = {"commit": Id, "file": Id, "path": pl.String}


@dataclass(frozen=True)
class LinkedEdits:
    files: Files
    names: FileNames
    paths: Paths
    edited: EditedFiles
    touches: BlobTouches
    moves: Moves
    functions: Functions
    definitions: FileDefinitions


class _ChosenSources(Table):
    """The source whose list of a commit's files is used. It is null where git's diff is."""

    DECLARED = {"source": Id, "key": pl.String, "commit": Id, "repository": Id}


def link_edits(
    history: LinkedHistory,
    entities: CommitEntities,
    *,
    diffs: Diffs,
    edits: Edits,
    functions: EditedFunctions,
    definitions: Definitions,
    tree: Tree,
    compare: CompareContents,
) -> LinkedEdits:
    """The files, and what commits do to them. Each fact has a `source`, null for git's diffs."""
    chosen = _choose_sources(history, diffs, edits)
    counted = edits.join(chosen, on=["source", "key"], nulls_equal=True)
    in_git = CommitEdits.of(counted.filter(pl.col("source").is_null()))
    in_text = CommitEdits.of(counted.drop_nulls("source").with_columns(listed_path="path"))
    at_tip = KnownPaths.of(tree.rename({"source": "repository"}))

    on_server = learn_server_paths(
        CommitEntities.of(entities.filter(kind=EntityKind.DEPOT)), in_git
    )
    known = KnownPaths.of(pl.concat([KnownPaths.of(in_git), at_tip]))
    in_text = translate_paths(in_text, on_server, known)
    lineage = link_files(history, CommitEdits.of(pl.concat([in_git, in_text])), tree, compare)

    touches = lineage.edits.filter(~pl.col("merge"))
    touches = FileEdits.of(touches.unique(["seq", "file"], keep="last", maintain_order=True))
    moves = lineage.edits.filter(status=Status.RENAMED)
    return LinkedEdits(
        files=lineage.files,
        names=lineage.names,
        paths=_other_paths(lineage, on_server),
        edited=EditedFiles.of(lineage.edits),
        touches=BlobTouches.of(touches),
        moves=Moves.of(moves.unique(["seq", "file"], keep="first", maintain_order=True)),
        functions=Functions.of(_in_files(functions, chosen, touches)),
        definitions=FileDefinitions.of(_in_files(definitions, chosen, touches)),
    )


def _choose_sources(history: LinkedHistory, diffs: Diffs, edits: Edits) -> _ChosenSources:
    """Git for each commit whose diff was read, or else the text that says most about its files."""
    origins = history.origins
    in_git = origins.filter(~pl.col("text")).join(
        diffs.filter(pl.col("depth") > 0), on="key", how="semi"
    )
    detail = (
        pl.sum_horizontal(pl.col("path", "status", "added").count())
        - pl.col("path").str.starts_with("...").sum()
    )
    detail = edits.drop_nulls("source").group_by("source", "key").agg(detail=detail)
    in_text = origins.join(detail, on=["source", "key"]).join(in_git, on="commit", how="anti")
    in_text = in_text.sort("detail", "source").unique("commit", keep="last")
    return _ChosenSources.of(pl.concat([in_git.drop("source"), in_text], how="diagonal"))


def _in_files(
    facts: EditedFunctions | Definitions, chosen: _ChosenSources, touches: FileEdits
) -> pl.DataFrame:
    """The facts that count, each with its `commit` and `file`, in the order of the touches."""
    rows = facts.join(chosen.drop("repository"), on=["source", "key"], nulls_equal=True)
    placed = touches.select("commit", "path", "file").with_row_index("row")
    rows = rows.drop("source", "key").join(placed, on=["commit", "path"])
    return rows.sort("row", pl.exclude("row", "commit", "path", "file"))


def _other_paths(lineage: Lineage, on_server: ServerPaths) -> Paths:
    """Each file's former paths, and its paths on a server."""
    place = ["commit", "repository", "path"]
    learnt = on_server.join(lineage.edits.select(*place, "file"), on=place)
    listed = pl.concat(
        [
            learnt.select("file", path="server_path"),
            lineage.edits.select("file", path="listed_path"),
        ]
    )
    listed = listed.filter(is_server_path(pl.col("path")))
    former = lineage.names.join(
        lineage.files, left_on=["file", "path"], right_on=["id", "path"], how="anti"
    )
    paths = pl.concat(
        [
            former.select("file", "path", kind=pl.lit(PathKind.FORMER)),
            listed.with_columns(kind=pl.lit(PathKind.DEPOT)),
        ]
    )
    return Paths.of(paths.unique().sort(pl.all()))
