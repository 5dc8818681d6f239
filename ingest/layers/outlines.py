"""The outline of each file at a tip, by its language and blob."""

from collections.abc import Iterator

import polars as pl

from ...graph.table import TableSet
from ..code.readers import extent_of
from ..executor import Executors
from ..parsing import MAX_BATCH, OUTLINES, OUTLINES_VERSION, UNREAD, ParsedBlobs, read_outlines
from ..schema import OptionReads, OptionSites, Outlines, SettingFields
from .layer import Batch, Holdings, Layer

__all__ = ["OutlineLayer", "outline_tables"]

MAX_NAMED = 3  # files in a note


class OutlineLayer(Layer):
    """A file that is skipped has a row too, which says why."""

    NAME = OUTLINES
    VERSION = OUTLINES_VERSION
    TABLES = (Outlines, OptionSites, SettingFields, OptionReads)
    UNLINKED = (Outlines,)
    STAGE = "Parsing the code"
    AT_TIP = True

    def keys(self, held: Holdings) -> pl.DataFrame:
        return held.files.select("source", "path", key="outline").drop_nulls("key")

    def lacking(self, held: Holdings) -> pl.DataFrame:
        """A blob that was missing may have come since, and one that moved needs another extent."""
        index = self.parts.index("skipped", "extent").rename({"extent": "stored"})
        rows = self.keys(held).with_columns(extent=extent_of(pl.col("path")).max().over("key"))
        rows = rows.join(index, on="key", how="left", maintain_order="left")
        is_wanted = pl.col("stale").fill_null(True) | (pl.col("stored") != pl.col("extent"))
        return rows.filter(is_wanted | (pl.col("skipped") == UNREAD))

    def submit(self, rows: pl.DataFrame, held: Holdings, pools: Executors) -> Iterator[Batch]:
        pool, workers = pools.parsing(rows.height)
        size = min(rows.height // workers + 1, MAX_BATCH)
        for source in held.repositories:
            for batch in rows.filter(source=source.id).iter_slices(size):
                extents = dict(batch.select("key", "extent").iter_rows())
                future = pool.submit(read_outlines, source.git, extents)
                yield Batch(source, batch.height, future, outline_tables)

    def notes(self, held: Holdings) -> Iterator[tuple[str, str]]:
        """Each source with a note on the files that were skipped."""
        rows = self.keys(held).join(self.parts.index("skipped"), on="key").drop_nulls("skipped")
        groups = rows.group_by("source", "skipped").agg(pl.col("path").sort())
        for source, reason, paths in groups.sort("source", "skipped").iter_rows():
            named = ", ".join(paths[:MAX_NAMED])
            if len(paths) > MAX_NAMED:
                named += f" and {len(paths) - MAX_NAMED:,} more"
            yield source, f"code that is {reason} was not parsed: {named}."


def outline_tables(parsed: ParsedBlobs) -> TableSet:
    return TableSet(
        {
            Outlines: Outlines.of_rows(parsed.outlines),
            OptionSites: OptionSites.of_rows(parsed.sites),
            SettingFields: SettingFields.of_rows(parsed.fields),
            OptionReads: OptionReads.of_rows(parsed.reads),
        }
    )
