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
    # Joining on numbers takes half the time that joining on shas and paths does.
    seqs = commits.select("seq", "main", key=col("sha").hash(), commit=col("id").hash())
    files_by_place = files.select("file", place=_place(col("commit").hash()))
    files_by_place = files_by_place.filter(col("place").is_last_distinct())
    at_tip = tree.select(_content(col("path"), col("blob"))).to_series().implode()
    places = (
        edits.select("path", "parent", key=col("key").hash())
        .with_row_index("edit")
        .join(seqs, on="key")
        .select("edit", "seq", "main", "path", "parent", place=_place(col("commit")))
        .join(files_by_place, on="place")
        .sort("seq", "path", "parent")
    )
    rows = edits.select("old_path", "old_blob", "blob", "ranges")[places["edit"]].hstack(places)
    rows = rows.with_columns(
        version=col("place").rle_id(),
        added=col("old_blob").is_null(),
        makes=_content(col("path"), col("blob")),
        needs=_content(pl.coalesce("old_path", "path"), col("old_blob")),
    )
    rows = rows.with_columns(
        blob=col("blob").str.head(BLOB_DIGITS),
        tip=col("main") & col("makes").is_in(at_tip).fill_null(False),
        before=_before(rows, ancestry),
    )
    return Hunks.of(rows)


def _place(commit_hash: pl.Expr) -> pl.Expr:
    return commit_hash ^ col("path").hash(1)


def _content(path: pl.Expr, blob: pl.Expr) -> pl.Expr:
    return pl.when(blob.is_not_null()).then(path.hash(1) ^ blob.hash(2))


def _before(rows: pl.DataFrame, ancestry: Ancestry) -> pl.Series:
    """For each row, the version that made the content which it needs."""
    made = rows.select(content="makes", made_at="seq", before="version")
    made = made.filter(col("before").diff().ne_missing(0)).drop_nulls("content")
    wanted = rows.select("seq", content="needs").with_row_index("row")
    repeated = col("content").is_in(
        made.filter(col("content").is_duplicated())["content"].implode()
    )
    plain = wanted.join(made.filter(~repeated), on="content").filter(col("made_at") < col("seq"))
    chosen = _newest_ancestors(wanted.filter(repeated), made.filter(repeated), ancestry)
    found = pl.concat([plain.select("row", "before"), chosen])
    before = pl.repeat(None, rows.height, dtype=pl.UInt32, eager=True)
    return before.scatter(found["row"], found["before"])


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
