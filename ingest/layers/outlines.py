"""The outline of each file at a tip, by its language and blob."""

from collections.abc import Iterator

import polars as pl

from ...graph.table import TableSet, among
from ..code import options, structure
from ..code.structure.collector import collector_paused
from ..code.structure.parse import UnreadableError, parse
from ..code.structure.syntax import Syntax
from ..code.structure.tree import READERS, outline_keys
from ..executor import Executors
from ..schema import OptionReads, OptionSites, Outlines, SettingFields, Tree
from ..sources.git.command import Git
from ..sources.git.diffs import Depth
from ..sources.git.objects import read_blobs
from .layer import Batch, Holdings, Layer

__all__ = ["OutlineLayer", "read_outlines"]

MAX_BATCH = 400
MAX_NAMED = 3  # files in a note

_UNREAD = "missing or too large"


class OutlineLayer(Layer):
    """A file that is skipped has a row too, which says why."""

    NAME = "outlines"
    VERSION = structure.VERSION + options.VERSION
    TABLES = (Outlines, OptionSites, SettingFields, OptionReads)
    UNLINKED = (Outlines,)
    STAGE = "Parsing the code"

    def keys(self, held: Holdings) -> pl.DataFrame:
        whole = [source.id for source in held.repositories if source.depth == Depth.LINES]
        files = held.state(Tree).filter(among("source", whole))
        return files.select("source", "path", key=outline_keys()).drop_nulls("key")

    def lacking(self, held: Holdings) -> pl.DataFrame:
        """A blob that was missing may have come since."""
        index = self.parts.index("skipped")
        rows = self.keys(held).join(index, on="key", how="left", maintain_order="left")
        return rows.filter(pl.col("stale").fill_null(True) | (pl.col("skipped") == _UNREAD))

    def submit(self, rows: pl.DataFrame, held: Holdings, pools: Executors) -> Iterator[Batch]:
        pool, workers = pools.parsing(rows.height)
        size = min(rows.height // workers + 1, MAX_BATCH)
        for source in held.repositories:
            for batch in rows.filter(source=source.id).iter_slices(size):
                future = pool.submit(read_outlines, source.git, batch["key"].to_list())
                yield Batch(source, batch.height, future)

    def notes(self, held: Holdings) -> Iterator[tuple[str, str]]:
        """Each source with a note on the files that were skipped."""
        rows = self.keys(held).join(self.parts.index("skipped"), on="key").drop_nulls("skipped")
        groups = rows.group_by("source", "skipped").agg(pl.col("path").sort())
        for source, reason, paths in groups.sort("source", "skipped").iter_rows():
            named = ", ".join(paths[:MAX_NAMED])
            if len(paths) > MAX_NAMED:
                named += f" and {len(paths) - MAX_NAMED:,} more"
            yield source, f"code that is {reason} was not parsed: {named}."


@collector_paused()
def read_outlines(git: Git, keys: list[str]) -> TableSet:
    """Parse the blobs that these keys name."""
    readers, blobs = zip(*(key.split(":") for key in keys), strict=True)
    outlines, found = [], {}
    for key, reader, source in zip(keys, readers, read_blobs(git, blobs), strict=True):
        try:
            if source is None:
                raise UnreadableError(_UNREAD)
            parsed = parse(READERS[reader], source)
        except UnreadableError as error:
            outlines.append((key, None, str(error), None))
            continue
        outlines.append((key, parsed.outline.to_json(), None, None))
        if parsed.root and isinstance(parsed.reader, Syntax):
            found[key] = options.find_options(parsed.reader.language, parsed.root)
    return TableSet({Outlines: Outlines.of_rows(outlines)}) | options.option_tables(found)
