"""The former names of merged files, in the parents that lack them.

Asked for the renames in a merge, git compares every file that has moved on either side. Where a
project merges one branch into another for years after moving its folders, that is most of its
files in most of its merges. So git is given only the files in question.
"""

import re
from collections.abc import Iterable

import polars as pl
from polars import col

from ....graph.model import Status
from ....graph.table import BASE_NAME, among
from ...schema import EditedLines
from .command import Git, GitError, lines
from .diff_output import parse_raw
from .trees import held_blobs, write_trees

__all__ = ["FIND_RENAMES", "with_former_files"]

FIND_RENAMES = ["-M", "-l3000"]

_SIDES_AT_ONCE = 200


def with_former_files(git: Git, merges: EditedLines) -> EditedLines:
    """Fill in `old_path` and `old_blob`, where only some of a merge's parents lack a file."""
    lacked = col("old_blob").is_null()
    wanted = merges.filter(lacked, ~lacked.all().over("key", "path"), col("blob").is_not_null())
    sides = wanted.select("key", "parent").unique(maintain_order=True)
    for some in sides.iter_slices(_SIDES_AT_ONCE):
        try:
            found = _find_renames(git, _candidates(git, some, wanted))
        except GitError as error:
            if not error.lacks_object:
                raise
        else:
            merges = EditedLines.of(merges.update(found, on=["key", "parent", "path"]))
    return merges


def _candidates(git: Git, sides: pl.DataFrame, wanted: pl.DataFrame) -> pl.DataFrame:
    """For each `side`, the files that wanted ones may come from, and the `new` ones that may."""
    names = (f"{key}^{step}^{{tree}}" for key, n in sides.iter_rows() for step in (n + 1, 0))
    trees = git.text("rev-parse", *names).split()
    files = _compare(git, trees, ["--no-renames", "--diff-filter=AD"])
    new = col("status") == Status.ADDED
    files = files.hstack(sides[files["side"]]).with_columns(
        new=new, name=BASE_NAME, blob=pl.coalesce("blob", "old_blob")
    )
    asked = wanted.select("key", "parent", "path", wanted=True)
    files = files.join(asked, on=["key", "parent", "path"], how="left", maintain_order="left")
    # Where one file of a name goes and one comes, that is a move. Where several do, git decides.
    moved = (pl.len() == 2) & (col("new").sum() == 1)
    in_question = col("wanted").any() | (~col("new").all() & ~moved)
    files = files.filter(in_question.over("side", "name"))
    files = files.filter(among("blob", held_blobs(git, files["blob"])))
    return files.filter(col("new").n_unique().over("side") == 2)


def _find_renames(git: Git, files: pl.DataFrame) -> pl.DataFrame:
    trees = files.with_row_index("number").sort("side", "new", maintain_order=True)
    trees = trees.group_by("side", "new", maintain_order=True).agg("number", "blob")
    listed = (zip(*row, strict=True) for row in trees.select("number", "blob").iter_rows())
    with git.scratch() as scratch:
        found = _compare(scratch, write_trees(scratch, listed), [*FIND_RENAMES, "--diff-filter=R"])
    old, new = (
        files[found[column].str.extract(r"^(\d+)").cast(pl.UInt32)]
        for column in ("old_path", "path")
    )
    renames = new.with_columns(old_path=old["path"], old_blob=old["blob"]).filter("wanted")
    return renames.select("key", "parent", "path", "old_path", "old_blob")


def _compare(git: Git, trees: list[str], options: Iterable[str]) -> pl.DataFrame:
    """The edits from the first tree to the second, the third to the fourth, and so on."""
    pairs = lines(map(" ".join, zip(trees[::2], trees[1::2], strict=True)))
    output = git.text("diff-tree", "--stdin", "-r", "--raw", "--no-abbrev", *options, stdin=pairs)
    lists = pl.Series("head", re.split(r"(?m)^\w+ \w+$", output)[1:], dtype=pl.String)
    return parse_raw(lists.to_frame().with_row_index("key")).rename({"key": "side"})
