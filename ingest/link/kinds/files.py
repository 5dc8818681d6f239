"""What a commit's files say of its kind: their sorts, and the changelog fragments among them."""

from enum import StrEnum

import polars as pl
from polars import Boolean, Int32, List, String, col

from ....graph import paths
from ....graph.model import CommitKind, Status
from ....graph.schema import Touches
from ....graph.table import Table
from .rules import kind_of_type, pattern, rules

__all__ = ["ChangedFiles", "Sort", "changed_files", "is_fragment"]

# A commit that adds more fragments than this gathers or restores those of other changes.
MAX_FRAGMENTS = 5


class Sort(StrEnum):
    """The one sort that a file counts as here."""

    CODE = "code"
    TEST = "test"
    DOCUMENT = "document"
    EXAMPLE = "example"
    TOOLING = "tooling"
    BUILD = "build"
    GENERATED = "generated"
    FOREIGN = "foreign"


class ChangedFiles(Table):
    """What each commit changes, if that is known. Only the last two columns count fragments."""

    DECLARED = {
        "seq": Int32,
        "sorts": List(String),
        "code_files": Int32,
        "new_code": Boolean,  # it adds a file of code
        "lost_code": Boolean,  # it deletes one
        "new_tests": Boolean,
        "code_added": Int32,  # lines, null where no diff was read
        "code_deleted": Int32,
        "test_added": Int32,
        "test_deleted": Int32,
        "fragment": CommitKind,
        "breaking_fragment": Boolean,
    }


def is_fragment(path: pl.Expr) -> pl.Expr:
    """Whether a file is in a folder of changelog entries, and is no test's data."""
    return path.str.contains(pattern("fragments", "path")) & ~paths.is_test(path)


def changed_files(touches: Touches) -> ChangedFiles:
    rows = touches.join(_sorted_paths(touches), on="path", maintain_order="left")
    # Maintainers may rename 12.feature.rst to 12.breaking.rst before they release.
    renamed = (col("breaking") & col("status").eq(Status.RENAMED)).any().over("file", "number")
    rows = rows.with_columns(breaking=col("breaking") | (renamed & col("number").is_not_null()))
    code, test = col("sort") == Sort.CODE, col("sort") == Sort.TEST
    new = col("status") == Status.ADDED
    # Plain sums of columns are far quicker than sums of filtered ones.
    sums = {
        "code_files": code,
        "new_code": code & new,
        "lost_code": code & col("status").eq(Status.DELETED),
        "new_tests": test & new,
        "breaking_fragment": col("breaking") & new,
        "counted": col("added").is_not_null(),
        "code_added": pl.when(code).then("added"),
        "code_deleted": pl.when(code).then("deleted"),
        "test_added": pl.when(test).then("added"),
        "test_deleted": pl.when(test).then("deleted"),
    }
    totals = rows.select("seq", **sums).group_by("seq").sum()
    lines = col("^.*_(added|deleted)$")
    totals = totals.with_columns(pl.when(col("counted") > 0).then(lines))
    sorts = _listed(rows.select("seq", sorts="sort").unique())
    kinds = _listed(rows.filter(new).select("seq", kinds="fragment"))
    rows = totals.join(sorts, on="seq", how="left").join(kinds, on="seq", how="left")
    rows = rows.with_columns(col("sorts", "kinds").fill_null([]))
    few = col("kinds").list.len() <= MAX_FRAGMENTS
    weightiest = pl.coalesce(
        *(
            pl.when(col("kinds").list.contains(pl.lit(kind))).then(pl.lit(kind))
            for kind in (CommitKind.FIX, CommitKind.FEATURE)
        ),
        col("kinds").list.first(),
    )
    return ChangedFiles.of(
        rows.with_columns(
            fragment=pl.when(few).then(weightiest),
            breaking_fragment=few & (col("breaking_fragment") > 0),
        )
    )


def _listed(values: pl.DataFrame) -> pl.DataFrame:
    """For each `seq`, the values of the other column, in order."""
    return values.drop_nulls().sort(pl.all()).group_by("seq").agg(pl.all())


def _sorted_paths(touches: Touches) -> pl.DataFrame:
    """Each path with its `sort` or, for a fragment, its `number`, kind and `breaking`."""
    path, fragments = col("path"), rules()["fragments"]
    name = path.str.extract(pattern("fragments", "path")).str.to_lowercase()
    rows = touches.select(path.unique()).with_columns(name=pl.when(is_fragment(path)).then(name))
    types = [col("name").str.extract(place) for place in fragments["type"]]
    breaking = fragments["breaking"].split()
    tooling = paths.is_tooling(path) | path.str.contains(pattern("files", "tooling"))
    sort = (
        pl.when(col("name").is_not_null()).then(None)
        .when(paths.is_foreign(path)).then(pl.lit(Sort.FOREIGN))
        .when(paths.is_test(path) | paths.is_benchmark(path)).then(pl.lit(Sort.TEST))
        .when(paths.is_generated(path)).then(pl.lit(Sort.GENERATED))
        .when(tooling).then(pl.lit(Sort.TOOLING))
        .when(paths.is_document(path)).then(pl.lit(Sort.DOCUMENT))
        .when(paths.is_build(path)).then(pl.lit(Sort.BUILD))
        .when(paths.is_example(path)).then(pl.lit(Sort.EXAMPLE))
        .otherwise(pl.lit(Sort.CODE))
    )  # fmt: skip
    return rows.select(
        "path",
        sort=sort,
        number=col("name").str.extract(r"\d+", 0),
        fragment=pl.coalesce(kind_of_type(word, fragments["types"]) for word in types),
        breaking=pl.any_horizontal(word.is_in(breaking) for word in types).fill_null(False),
    )
