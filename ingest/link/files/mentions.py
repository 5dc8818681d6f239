"""The files that messages mean by the names and paths in them."""

import polars as pl

from ....graph.model import Evidence, Kind
from ....graph.schema import Files, Mentions
from ....graph.table import BASE_NAME, Id, node_ids
from ...model import EntityKind
from ..stages import CommitEntities
from .edits import EditedFiles
from .lineage import FileNames

__all__ = ["FileMentions", "resolve_files", "with_named_files"]


class FileMentions(Mentions):
    """With the path as written, but with forward slashes."""

    DECLARED = {"repository": Id, "path": pl.String}


def resolve_files(entities: CommitEntities, names: FileNames, edited: EditedFiles) -> FileMentions:
    """The mentions of files.

    A name means the file that the commit touches, or else the only one, or only live one, that ends
    so. Any other name stays a name: a File where only texts are known, and otherwise a `filename`.
    """
    mentions = entities.filter(kind=EntityKind.FILE).with_columns(
        path=pl.col("name").str.replace_all("\\", "/", literal=True)
    )
    known = names.with_columns(base=BASE_NAME).rename({"path": "whole"})
    known = known.join(mentions.select(base=BASE_NAME), on="base", how="semi")

    named = ["repository", "path"]
    rank = pl.col("tip").cast(pl.Int8) + pl.col("exact")
    fitting = _fitting(mentions, known)
    likeliest = fitting.filter(rank == rank.max().over(named))
    likeliest = likeliest.unique(named, keep="none").select(*named, "file")

    bases = known.select("file", "base").unique()
    touched = (
        mentions.select("commit", *named, base=BASE_NAME)
        .join(edited.select("commit", "file").join(bases, on="file"), on=["commit", "base"])
        .join(fitting, on=[*named, "file"])
        .sort("exact", "file", descending=[True, False])
        .unique(["commit", *named], keep="first")
        .select("commit", *named, touched="file")
    )
    mentions = mentions.join(likeliest, on=named, how="left", maintain_order="left")
    mentions = mentions.join(touched, on=["commit", *named], how="left", maintain_order="left")

    found, confirmed = pl.coalesce("touched", "file"), pl.col("touched").is_not_null()
    in_git = pl.col("repository").str.starts_with("repository/")
    kind = pl.when(found.is_null() & in_git).then(pl.lit(Kind.FILENAME))
    kind = kind.otherwise(pl.lit(Kind.FILE))
    scope = kind + "/" + pl.col("repository").str.strip_prefix("repository/")
    return FileMentions.of(
        mentions.filter(pl.col("sure") | confirmed).with_columns(
            kind=kind,
            target=pl.coalesce(found, node_ids(scope, pl.col("path"))),
            evidence=pl.when(confirmed).then(pl.lit(Evidence.BOTH)),
        )
    )


def with_named_files(files: Files, mentions: FileMentions) -> Files:
    """Add the files that texts name, but list for no commit."""
    named = mentions.filter(kind=Kind.FILE).select("repository", "path", id="target").unique("id")
    unlisted = named.join(files, on="id", how="anti").sort("id")
    return Files.of(pl.concat([files, unlisted], how="diagonal"))


def _fitting(mentions: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Each written `path` with each `file` of its repository that it fits.

    It fits if it ends a path of the file, or if a path with a folder ends it. Endings are joined,
    not base names, which thousands of files can share.
    """
    written = mentions.select("repository", "path").unique()
    shorter = written.join(
        _with_endings(known, "whole"),
        left_on=["repository", "path"],
        right_on=["repository", "ending"],
    )
    longer = _with_endings(written, "path").rename({"ending": "whole"})
    longer = longer.join(
        known.filter(pl.col("whole").str.contains("/")), on=["repository", "whole"]
    )
    exact = (pl.col("whole") == pl.col("path")) & pl.col("tip")
    return (
        pl.concat([shorter, longer], how="diagonal")
        .group_by("repository", "path", "file")
        .agg(pl.col("tip").any(), exact=exact.any())
    )


def _with_endings(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """Each row once for each `ending` of its path: a/b/c, b/c and c."""
    parts = pl.col(column).str.split("/")
    paths = rows.select(pl.col(column).unique())
    paths = paths.with_columns(skipped=pl.int_ranges(parts.list.len())).explode("skipped")
    ending = parts.list.slice(pl.col("skipped")).list.join("/")
    return rows.join(paths.select(column, ending=ending), on=column)
