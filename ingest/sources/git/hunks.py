"""The line ranges of hunks: from a patch, and between the contents that a merge joins."""

from collections.abc import Iterator

import polars as pl

from ....graph.paths import is_undiffed
from ...schema import EditedLines, Edits
from .command import Git, GitError
from .trees import held_blobs, write_trees

__all__ = ["edited_lines", "hunk_ranges", "with_merge_ranges"]

_PAIRS_AT_ONCE = 2000


def hunk_ranges(patches: pl.Series) -> pl.Series:
    """For each patch without context, its `ranges` as `EditedLines` has them."""
    header = pl.col("header")
    numbers = header.str.split_exact(",", 1)
    start, count = numbers.struct[0].cast(pl.Int32), numbers.struct[1].cast(pl.Int32).fill_null(1)
    sides = (
        patches.str.extract_all(r"(?m)^@@ -[0-9,]+ \+[0-9,]+")
        .to_frame("header")
        .with_row_index("row")
        .explode("header")
        .with_columns(header.str.strip_prefix("@@ -").str.split(" +"))
        .explode("header")
    )
    # A header gives a side with no lines as the line before the gap.
    pairs = sides.select("row", ranges=pl.concat_arr(start + (count == 0), count))
    return pairs.explode("ranges").group_by("row", maintain_order=True).agg("ranges")["ranges"]


def edited_lines(edits: Edits, ranges: pl.DataFrame) -> EditedLines:
    """Give the edits, in git's order, the `ranges` that were found for each `key` and `path`."""
    # A file that becomes a link has two patches.
    ranges = ranges.group_by("key", "path").agg(pl.col("ranges").explode())
    unchanged = pl.col("blob") == pl.col("old_blob")
    rows = edits.join(ranges, on=["key", "path"], how="left", maintain_order="left")
    return EditedLines.of(
        rows.with_columns(
            parent=pl.int_range(pl.len()).over("key", "path"),
            ranges=pl.when(unchanged).then([]).otherwise("ranges"),
        )
    )


def with_merge_ranges(git: Git, merges: EditedLines) -> EditedLines:
    """Compare each merged file with what each parent had."""
    pairs = merges.filter(~is_undiffed(pl.col("path"))).select("old_blob", "blob")
    pairs = pairs.drop_nulls().unique(maintain_order=True)
    pairs = pairs.filter(pl.col("old_blob") != pl.col("blob"))
    if pairs.is_empty():
        return merges
    with git.scratch() as scratch:
        found = [
            compared
            for some in pairs.iter_slices(_PAIRS_AT_ONCE)
            for compared in _compare(scratch, some)
        ]
    if not found:
        return merges
    return EditedLines.of(merges.update(pl.concat(found), on=["old_blob", "blob"]))


def _compare(git: Git, pairs: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The pairs that are text, with `ranges`. As two trees, they need only one run of git."""
    held = held_blobs(git, pl.concat([pairs["old_blob"], pairs["blob"]])).implode()
    pairs = pairs.filter(pl.col("old_blob").is_in(held), pl.col("blob").is_in(held))
    if pairs.is_empty():
        return
    try:
        old, new = write_trees(git, (enumerate(pairs[side]) for side in ("old_blob", "blob")))
        output = git.text("diff-tree", "-p", "-U0", "--no-prefix", old, new)
    except GitError as error:
        if error.lacks_object:
            return
        raise
    patches = pl.Series(("\n" + output).split("\ndiff --git ")[1:], dtype=pl.String)
    patches = patches.filter(patches.str.contains("\n@@ ", literal=True))
    numbers = patches.str.extract(r"^(\d+)").cast(pl.UInt32)
    yield pairs[numbers].with_columns(ranges=hunk_ranges(patches))
