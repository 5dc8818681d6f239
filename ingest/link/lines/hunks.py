"""The versions of files: an edit continues the one that made the content it starts from."""

from bisect import bisect_left

import polars as pl
from polars import col

from ....graph.ancestry import Ancestry
from ....graph.lines.versions import BLOB_DIGITS
from ....graph.schema import Hunks
from ...schema import EditedLines, Tree
from ..files.edits import EditedFiles
from ..stages import OrderedCommits

__all__ = ["link_hunks"]


def link_hunks(
    edits: EditedLines, commits: OrderedCommits, files: EditedFiles, tree: Tree, ancestry: Ancestry
) -> Hunks:
    """Number the versions, and find the one before each."""
    files_by_path = files.unique(["commit", "path"], keep="last", maintain_order=True)
    at_tip = tree.select(_content(col("path"), col("blob"))).to_series().implode()
    rows = (
        edits.join(commits.select("seq", "main", key="sha", commit="id"), on="key")
        .join(files_by_path, on=["commit", "path"])
        .sort("seq", "path", "parent")
        .select(
            "seq",
            "file",
            "path",
            "ranges",
            version=pl.struct("seq", "path").rle_id(),
            blob=col("blob").str.head(BLOB_DIGITS),
            tip=col("main") & _content(col("path"), col("blob")).is_in(at_tip).fill_null(False),
            added=col("old_blob").is_null(),
            makes=_content(col("path"), col("blob")),
            needs=_content(pl.coalesce("old_path", "path"), col("old_blob")),
        )
        .with_row_index("row")
    )
    return Hunks.of(rows.join(_before(rows, ancestry), on="row", how="left", maintain_order="left"))


def _content(path: pl.Expr, blob: pl.Expr) -> pl.Expr:
    return pl.when(blob.is_not_null()).then(path.hash(1) ^ blob.hash(2))


def _before(rows: pl.DataFrame, ancestry: Ancestry) -> pl.DataFrame:
    """For each `row`, the version `before` it."""
    made = rows.filter(col("version").is_first_distinct()).drop_nulls("makes")
    made = made.select(content="makes", made_at="seq", before="version")
    wanted = rows.select("row", "seq", content="needs").drop_nulls()
    once = ~col("content").is_duplicated()
    plain = wanted.join(made.filter(once), on="content").filter(col("made_at") < col("seq"))
    repeated = made.filter(~once).join(wanted, on="content", how="semi", maintain_order="left")
    chosen = _newest_ancestors(wanted.join(repeated, on="content", how="semi"), repeated, ancestry)
    return pl.concat([plain.select("row", "before"), chosen])


def _newest_ancestors(wanted: pl.DataFrame, made: pl.DataFrame, ancestry: Ancestry) -> pl.DataFrame:
    """Choose among the commits that made one content, as ports and reverts do."""
    reaches = ancestry.test_for(made["made_at"])
    makers = {
        content: (seqs, versions)
        for content, seqs, versions in made.group_by("content").agg("made_at", "before").iter_rows()
    }
    found = []
    for row, seq, content in wanted.iter_rows():
        seqs, versions = makers[content]
        for at in reversed(range(bisect_left(seqs, seq))):
            if reaches(seq, seqs[at]):
                found.append((row, versions[at]))
                break
    return pl.DataFrame(found, {"row": pl.UInt32, "before": pl.UInt32}, orient="row")
