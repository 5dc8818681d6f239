"""Which paths are one file.

An edit continues the edit that produced the content it starts from, which follows ancestry whatever
the dates say. That chains the edits of one path into stretches. Renames and returns then join
stretches into files, but never two that both exist at the tip.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from ....graph.ancestry import Ancestry
from ....graph.table import BASE_NAME, node_ids
from ..commits.history import History
from ..groups import Groups

__all__ = ["Lineage", "Likeness", "link_files"]

# Takes `repository` and `key` (two blobs), and adds their `likeness`.
Likeness = Callable[[pl.DataFrame], pl.DataFrame]

ALIKE = 0.35  # the share of lines that a path must bring back to be the same file
EARLIER_STRETCHES = 3  # how many of a path's earlier stretches a new one is compared with


@dataclass(frozen=True)
class Lineage:
    edits: pl.DataFrame  # the edits given, each with its `file`
    files: pl.DataFrame
    names: pl.DataFrame  # `repository`, `path`, `file` and `tip` for every path of every file


def link_files(
    history: History, edits: pl.DataFrame, trees: pl.DataFrame, likeness: Likeness
) -> Lineage:
    """`edits` are Edits with `commit` and `repository`; `trees` are the files at each tip."""
    rows = _chain(_rows(history, edits, trees))
    live = set(rows.filter("tip")["stretch"].to_list())
    groups = Groups()
    for one, other in pl.concat(_joins(history, rows, likeness)).iter_rows():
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
    return Lineage(rows.filter(~pl.col("tip")), files, names)


def _rows(history: History, edits: pl.DataFrame, trees: pl.DataFrame) -> pl.DataFrame:
    """The edits in order, then one for each file at the tip, as if a last commit touched them."""
    commits = history.commits.select("seq", "main", "merge", "sha", commit="id")
    edits = edits.join(commits, on="commit").with_columns(
        tip=False, status=pl.col("status").fill_null("M")
    )
    added = pl.col("status") == "A"
    merges = edits.filter("merge").filter(~added | added.all().over("repository", "seq", "path"))
    at_tip = trees.with_columns(
        old_blob="blob", status=pl.lit("M"), tip=True, main=True, merge=False,
        seq=pl.lit(commits.height, pl.Int32),
    )  # fmt: skip
    rows = pl.concat([edits.filter(~pl.col("merge")), merges, at_tip], how="diagonal")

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
    made = rows.filter(status != "D").select("seq", "place", "blob", before="row")
    wanted = rows.filter(status != "A").select("row", "seq", place="source", blob="old_blob")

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
    follows = pl.when(repeated).then(pl.col("row") - 1).when(status != "R").then("before")
    stretch = rows.select(follows.fill_null(pl.col("row"))).to_series().to_numpy()
    while not np.array_equal(stretch, further := stretch[stretch]):
        stretch = further
    return rows.with_columns(stretch=stretch, earlier=pl.Series(stretch).gather(rows["before"]))


def _joins(history: History, rows: pl.DataFrame, likeness: Likeness) -> Iterator[pl.DataFrame]:
    """Pairs of stretches that are one file, the surest first."""
    crossing = rows.filter(pl.col("stretch") != pl.col("earlier"))
    yield crossing.sort(~pl.col("main").fill_null(False), "row").select("stretch", "earlier")
    yield _returns(history, rows, likeness)
    yield _copied_and_deleted(rows)


def _copied_and_deleted(rows: pl.DataFrame) -> pl.DataFrame:
    """Moves made in two commits: one name and content, added here and deleted there."""
    alike = ["repository", "name", "content"]
    ends = (
        rows.filter(pl.col("status").is_in(["A", "D"]), "main", ~pl.col("merge"))
        .with_columns(name=BASE_NAME, content=pl.coalesce("blob", "old_blob"))
        .filter(pl.len().over(alike) <= 4)  # more are boilerplate
        .select(*alike, "status", "stretch")
    )
    moved = ends.filter(status="A").join(
        ends.filter(status="D").rename({"stretch": "earlier"}), on=alike
    )
    moved = moved.filter(pl.col("stretch") != pl.col("earlier")).unique(alike, keep="none")
    return moved.select("stretch", "earlier").sort("stretch")


def _returns(history: History, rows: pl.DataFrame, likeness: Likeness) -> pl.DataFrame:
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
    left = rows.filter(pl.col("status") == "R").select(
        "earlier", left="seq", in_text=pl.col("main").is_null()
    )
    suspects = pairs.join(left, on="earlier").filter(pl.col("left") <= pl.col("seq"))
    reaches = Ancestry(history.parents, history.commits.height).test_for(suspects["left"])
    gone = [
        text or reaches(seq, left)
        for seq, left, text in suspects.select("seq", "left", "in_text").iter_rows()
    ]
    pairs = pairs.join(
        suspects.filter(pl.Series(gone, dtype=pl.Boolean)), on=["stretch", "earlier"], how="anti"
    )
    pairs = pl.concat(pairs.with_columns(other=end) for end in ("first", "last"))
    same = pl.col("blob") == pl.col("other")
    pairs = likeness(
        pairs.with_columns(key=pl.when(~same).then(pl.concat_str("blob", "other", separator=" ")))
    )
    # With no content to go by, a path that is added again is taken to be the same file.
    unknown = (pl.col("status") != "R") & (pl.col("back") == 1)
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
