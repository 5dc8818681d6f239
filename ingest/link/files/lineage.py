"""Which paths are one file.

Each edit starts from some content, and is chained to the earlier edit that wrote that content.
Such chains follow the ancestry, whatever the dates say. A chain on one path is called a stretch.
Two stretches are one file if a rename connects them, or if a deleted path returns with similar
content. Two that both exist at the tip are never one file.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from ....graph.model import Status
from ....graph.schema import Files
from ....graph.table import BASE_NAME, Id, Table, among, node_ids
from ...schema import Edits, Tree
from ..commits.history import LinkedHistory
from ..groups import Groups

__all__ = ["CommitEdits", "CompareContents", "FileEdits", "FileNames", "Lineage", "link_files"]

# Takes rows with a `repository` and a `key` of two blobs, and adds their `likeness`.
CompareContents = Callable[[pl.DataFrame], pl.DataFrame]

ALIKE = 0.35  # the share of lines that a path must bring back to be the same file
EARLIER_STRETCHES = 3  # how many of a path's earlier stretches a new one is compared with


class CommitEdits(Edits):
    """The edits of each commit. `listed_path` is the path as a text gave it."""

    DECLARED = {"commit": Id, "repository": Id, "listed_path": pl.String}


class FileEdits(CommitEdits):
    """With the file that each one edits, in commit order."""

    DECLARED = {"seq": pl.Int32, "merge": pl.Boolean, "file": Id}


class FileNames(Table):
    """Every path of every file, and whether the file has it at the tip."""

    DECLARED = {"repository": Id, "path": pl.String, "file": Id, "tip": pl.Boolean}


@dataclass(frozen=True)
class Lineage:
    edits: FileEdits
    files: Files
    names: FileNames


def link_files(
    history: LinkedHistory, edits: CommitEdits, tree: Tree, compare: CompareContents
) -> Lineage:
    """Give each edit its file. `tree` holds the files at the tip of each `source`."""
    rows = _chain(_rows(history, edits, tree))
    live = set(rows.filter("tip")["stretch"].to_list())
    groups = Groups[int]()
    for one, other in pl.concat(_joins(history, rows, compare)).iter_rows():
        if not (groups.find(one) in live and groups.find(other) in live):
            alive = groups.find(one) in live or groups.find(other) in live
            groups.join(one, other)
            if alive:
                live.add(groups.find(one))
    rows = rows.with_columns(first=pl.col("stretch").replace(groups.leaders()))
    rows = rows.join(_ids(rows), on="first", maintain_order="left")
    files = (
        rows.sort("tip", pl.col("main").fill_null(False), "row")
        .group_by(id="file")
        .agg(
            pl.col("repository", "path").last(),
            exists=pl.col("tip").any(),
            seen=pl.col("main").count(),
        )
        .with_columns(exists=pl.when(pl.col("seen") > 0).then("exists"))
        .sort("id")
    )
    renamed = rows.drop_nulls("old_path").select("repository", "old_path", "file", tip=False)
    names = pl.concat(
        [rows.select("repository", "path", "file", "tip"), renamed.rename({"old_path": "path"})]
    )
    names = names.group_by("repository", "path", "file", maintain_order=True).agg(
        pl.col("tip").any()
    )
    return Lineage(FileEdits.of(rows.filter(~pl.col("tip"))), Files.of(files), FileNames.of(names))


def _rows(history: LinkedHistory, edits: CommitEdits, tree: Tree) -> pl.DataFrame:
    """The edits in order, then one for each file at the tip, as if a last commit touched them."""
    commits = history.commits.select("seq", "main", "merge", "sha", commit="id")
    placed = (
        edits.drop("key")
        .join(commits, on="commit")
        .with_columns(tip=False, status=pl.col("status").fill_null(pl.lit(Status.MODIFIED)))
    )
    added = pl.col("status") == Status.ADDED
    merges = placed.filter("merge").filter(~added | added.all().over("repository", "seq", "path"))
    at_tip = tree.rename({"source": "repository"}).with_columns(
        old_blob="blob", status=pl.lit(Status.MODIFIED), tip=True, main=True, merge=False,
        seq=pl.lit(commits.height, pl.Int32),
    )  # fmt: skip
    rows = pl.concat([placed.filter(~pl.col("merge")), merges, at_tip], how="diagonal")

    def place(path: pl.Expr) -> pl.Expr:
        return pl.col("repository").hash(1) ^ path.hash(2)

    return (
        rows.with_columns(
            place=place(pl.col("path")), source=place(pl.coalesce("old_path", "path"))
        )
        .sort("seq", "repository", "path", "status", "old_path", "old_blob")
        .with_row_index("row")
    )


def _chain(rows: pl.DataFrame) -> pl.DataFrame:
    """Add `before`, the edit that each continues, and `stretch`, its stretch's first edit."""
    status = pl.col("status")
    made = rows.filter(status != Status.DELETED).select("seq", "place", "blob", before="row")
    wanted = rows.filter(status != Status.ADDED).select(
        "row", "seq", place="source", blob="old_blob"
    )

    def latest(wanted: pl.DataFrame, key: pl.Expr) -> pl.DataFrame:
        return wanted.with_columns(key=key).join_asof(
            made.select("seq", "before", key=key), on="seq", by="key",
            allow_exact_matches=False, check_sortedness=False,
        )  # fmt: skip

    exact = latest(wanted, pl.col("place") ^ pl.col("blob").hash(3))
    # A text names no content, and a shallow clone lacks the edit that made it.
    loose = latest(exact.filter(pl.col("before").is_null()).drop("before"), pl.col("place"))
    found = pl.concat([exact.select("row", "before"), loose.select("row", "before")]).drop_nulls()
    rows = rows.join(found, on="row", how="left", maintain_order="left")
    # A merge has a row for each parent, and each follows the first of them.
    repeated = (pl.col("seq") == pl.col("seq").shift()) & (
        pl.col("place") == pl.col("place").shift()
    )
    follows = (
        pl.when(repeated).then(pl.col("row") - 1).when(status != Status.RENAMED).then("before")
    )
    stretch = rows.select(follows.fill_null(pl.col("row"))).to_series().to_numpy()
    while not np.array_equal(stretch, further := stretch[stretch]):
        stretch = further
    return rows.with_columns(stretch=stretch, earlier=pl.Series(stretch).gather(rows["before"]))


def _joins(
    history: LinkedHistory, rows: pl.DataFrame, compare: CompareContents
) -> Iterator[pl.DataFrame]:
    """Pairs of stretches that are one file, the surest first."""
    crossing = rows.filter(pl.col("stretch") != pl.col("earlier"))
    yield crossing.sort(~pl.col("main").fill_null(False), "row").select("stretch", "earlier")
    yield _returns(history, rows, compare)
    yield _copied_and_deleted(rows)


def _copied_and_deleted(rows: pl.DataFrame) -> pl.DataFrame:
    """Moves made in two commits: one name and content, added here and deleted there."""
    alike = ["repository", "name", "content"]
    ends = (
        rows.filter(among("status", [Status.ADDED, Status.DELETED]), "main", ~pl.col("merge"))
        .with_columns(name=BASE_NAME, content=pl.coalesce("blob", "old_blob"))
        .filter(pl.len().over(alike) <= 4)  # more are boilerplate
        .select(*alike, "status", "stretch")
    )
    moved = ends.filter(status=Status.ADDED).join(
        ends.filter(status=Status.DELETED).rename({"stretch": "earlier"}), on=alike
    )
    moved = moved.filter(pl.col("stretch") != pl.col("earlier")).unique(alike, keep="none")
    return moved.select("stretch", "earlier").sort("stretch")


def _returns(history: LinkedHistory, rows: pl.DataFrame, compare: CompareContents) -> pl.DataFrame:
    """Stretches that bring a path back, or add it on another branch, with like content."""
    starts = rows.filter(pl.col("row") == pl.col("stretch")).filter(pl.col("place").is_duplicated())
    ends = (
        rows.join(starts, on="stretch", how="semi", maintain_order="left")
        .group_by(earlier="stretch")
        .agg(first=pl.col("blob").first(), last=pl.coalesce("blob", "old_blob").last())
    )
    pairs = pl.concat(
        starts.with_columns(earlier=pl.col("stretch").shift(back).over("place"), back=back)
        for back in range(1, EARLIER_STRETCHES + 1)
    ).join(ends, on="earlier")
    # A path that was renamed away has not come back: that file lives on elsewhere.
    left = rows.filter(pl.col("status") == Status.RENAMED).select(
        "earlier", left="seq", in_text=pl.col("main").is_null()
    )
    suspects = pairs.join(left, on="earlier").filter(pl.col("left") <= pl.col("seq"))
    reaches = history.ancestry.test_for(suspects["left"])
    gone = [
        text or reaches(seq, left)
        for seq, left, text in suspects.select("seq", "left", "in_text").iter_rows()
    ]
    pairs = pairs.join(
        suspects.filter(pl.Series(gone, dtype=pl.Boolean)), on=["stretch", "earlier"], how="anti"
    )
    pairs = pl.concat(pairs.with_columns(other=end) for end in ("first", "last"))
    same = pl.col("blob") == pl.col("other")
    pairs = compare(
        pairs.with_columns(key=pl.when(~same).then(pl.concat_str("blob", "other", separator=" ")))
    )
    # With no content to go by, a path that is added again is taken to be the same file.
    unknown = (pl.col("status") != Status.RENAMED) & (pl.col("back") == 1)
    alike = same.fill_null(False) | (pl.col("likeness") >= ALIKE).fill_null(unknown)
    return pairs.filter(alike).sort("stretch", "back").select("stretch", "earlier")


def _ids(rows: pl.DataFrame) -> pl.DataFrame:
    """A file is named after its first path and, if that was taken, the commit that reused it."""
    scope = "file/" + pl.col("repository").str.replace(r"^repository/", "")
    plain = node_ids(scope, pl.col("path"))
    reuse = "@" + pl.coalesce(
        pl.col("sha").str.head(10), pl.col("commit").str.tail(10), pl.lit("tip")
    )
    firsts = rows.filter(pl.col("row") == pl.col("first")).with_columns(file=plain)
    file = pl.col("file")
    return firsts.select(
        "first", file=pl.when(file.is_first_distinct()).then(file).otherwise(file + reuse)
    )
