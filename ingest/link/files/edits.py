"""What each commit does to files, from the best account that a source gives of it."""

from dataclasses import replace

import polars as pl

from ....graph.schema import TABLES, Tables
from ..commits.history import History
from ..facts import Facts
from .lineage import Lineage, link_files
from .paths import learn_depot, translate

__all__ = ["link_edits"]


def link_edits(history: History, facts: Facts, mentions: pl.DataFrame) -> tuple[Lineage, Tables]:
    """The files, with the `touches`, `moves`, `paths`, `functions` and `definitions` of them."""
    readings = _readings(history, facts)
    lineage, paths = _link_paths(history, facts, readings, mentions)
    touches = lineage.edits.select(*TABLES["touches"].COLUMNS, "row", "merge", "old_blob", "blob")
    touches = touches.filter(~pl.col("merge"))
    touches = touches.unique(["seq", "file"], keep="last", maintain_order=True)
    moves = lineage.edits.filter(status="R").unique(
        ["seq", "file"], keep="first", maintain_order=True
    )

    def in_files(rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.join(readings.drop("repository"), on=["source", "key"], nulls_equal=True)
        placed = touches.select("row", "commit", "path", "file")
        rows = rows.drop("source", "key").join(placed, on=["commit", "path"])
        return rows.sort("row", pl.exclude("row", "commit", "path", "file")).drop("row")

    found = {"functions": in_files(facts.functions), "definitions": in_files(facts.definitions)}
    lineage = replace(lineage, edits=lineage.edits.select("commit", "file"))
    return lineage, found | {"touches": touches, "moves": moves, "paths": paths}


def _readings(history: History, facts: Facts) -> pl.DataFrame:
    """Whose account of each commit's change counts: git's, or else the fullest text's."""
    origins = history.origins
    in_git = origins.filter(~pl.col("text")).join(
        facts.keys.filter(pl.col("depth") > 0), on="key", how="semi"
    )
    detail = (
        pl.sum_horizontal(pl.col("path", "status", "added").count())
        - pl.col("path").str.starts_with("...").sum()
    )
    detail = facts.edits.drop_nulls("source").group_by("source", "key").agg(detail=detail)
    in_text = origins.join(detail, on=["source", "key"]).join(in_git, on="commit", how="anti")
    in_text = in_text.sort("detail", "source").unique("commit", keep="last").drop("detail")
    return pl.concat([in_git.with_columns(source=pl.lit(None, pl.String)), in_text]).drop("text")


def _link_paths(
    history: History, facts: Facts, readings: pl.DataFrame, mentions: pl.DataFrame
) -> tuple[Lineage, pl.DataFrame]:
    """The files, and their former and depot paths."""
    edits = facts.edits.join(readings, on=["source", "key"], nulls_equal=True)
    in_git = edits.filter(pl.col("source").is_null())
    depot = learn_depot(mentions.filter(kind="depot"), in_git)
    trees = facts.tree.rename({"source": "repository"})
    in_text = edits.drop_nulls("source").with_columns(depot="path")
    in_text = translate(
        in_text, depot, pl.concat([rows.select("repository", "path") for rows in (in_git, trees)])
    )
    lineage = link_files(
        history,
        pl.concat([in_git, in_text], how="diagonal").drop("source", "key"),
        trees,
        facts.likeness,
    )
    listed = depot.join(
        lineage.edits.select("commit", "repository", "path", "file"),
        on=["commit", "repository", "path"],
    )
    listed = pl.concat(rows.select("file", path="depot") for rows in (listed, lineage.edits))
    former = lineage.names.join(
        lineage.files, left_on=["file", "path"], right_on=["id", "path"], how="anti"
    )
    paths = pl.concat(
        [
            former.select("file", "path", kind=pl.lit("former")),
            listed.filter(pl.col("path").str.starts_with("//")).with_columns(kind=pl.lit("depot")),
        ]
    )
    return lineage, paths.unique().sort(pl.all())
