"""The tables that a text's state holds, and how those of a file's contents add up."""

import polars as pl

from ...graph.table import Table, TableSet
from ..code.patches import scan_patches
from ..schema import Edits, ListedPeople, Records
from ..sources.git.patches import count_lines
from ..sources.texts.source import TextSource
from ..texts import Text
from .state import STATE_TABLES

__all__ = ["add_records", "tables_of"]

_TABLES = STATE_TABLES[TextSource]


def tables_of(text: Text) -> TableSet:
    """A text's records and files, and what its patches do to the code."""
    counts = count_lines(text.patches).group_by("key", "path").agg(pl.col("added", "deleted").sum())
    counted = text.edits.join(counts, on=["key", "path"], how="left", maintain_order="left")
    edits = counted.with_columns(
        pl.coalesce(name, f"{name}_right") for name in ("added", "deleted")
    )
    scanned = scan_patches(text.patches)
    frames = {table: scanned[table.NAME] for table in _TABLES if table.NAME in scanned}
    return TableSet(frames | {Records: text.commits, Edits: edits, ListedPeople: text.contributors})


def add_records(old: TableSet, new: TableSet) -> tuple[TableSet, bool]:
    """The records of both, each from the one that says more, and whether `old` adds anything."""
    records = _both_in_order(old[Records], new[Records])
    frames: dict[type[Table], pl.DataFrame] = {Records: records}
    for table in _TABLES:
        if table is Records:
            continue
        if "key" not in table.COLUMNS:
            frames[table] = pl.concat([new[table], old[table]]).unique(maintain_order=True)
            continue
        kept = old[table].join(records, on="key", how="semi", maintain_order="left")
        fuller = _fuller(kept, new[table])
        frames[table] = pl.concat(
            [
                kept.join(fuller, on="key", how="semi", maintain_order="left"),
                new[table].join(fuller, on="key", how="anti", maintain_order="left"),
            ]
        )
    return TableSet(frames), any(not frame.equals(new[table]) for table, frame in frames.items())


def _both_in_order(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Oldest first. A changelist whose description was edited counts once, as it now reads."""
    again = pl.any_horizontal(
        pl.col(name).is_in(new[name].drop_nulls().implode()).fill_null(False)
        for name in ("key", "changelist")
    )
    earlier = again.cum_sum() == 0
    return pl.concat([old.filter(earlier), new, old.filter(~earlier, ~again)])


def _fuller(one: pl.DataFrame, other: pl.DataFrame) -> pl.DataFrame:
    """The keys for which `one` has more values than `other`."""
    values = pl.sum_horizontal(pl.exclude("key").count())
    ones, others = (rows.group_by("key").agg(values=values) for rows in (one, other))
    both = ones.join(others, on="key", how="left")
    return both.filter(pl.col("values") > pl.col("values_right").fill_null(0))
