"""What each commit changes, by its sha."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from ...graph.table import TableSet
from .. import code
from ..executor import Executors
from ..schema import Diffs
from ..sources.git.diffs import DIFF_TABLES, Depth, read_diffs, without_commits
from .layer import Batch, Holdings, Layer

__all__ = ["DiffLayer"]

MIN_BATCH = 1200  # commits; each batch has a fixed cost, about that of 200 commits
MAX_BATCH = 6000  # bounds a worker's memory, and what a killed run loses


class DiffLayer(Layer):
    """A change is read as far as its clone allows, and never replaced by a shallower reading."""

    NAME = "diffs"
    VERSION = code.VERSION
    TABLES = DIFF_TABLES
    STAGE = "Reading changes"
    ESSENTIAL = True

    def keys(self, held: Holdings) -> pl.DataFrame:
        depths = [(source.id, source.depth) for source in held.repositories]
        wanted = pl.DataFrame(depths, {"source": pl.String, "wanted": pl.Int8}, orient="row")
        commits = held.records.select("source", "key", merge=pl.col("parents").list.len() > 1)
        return commits.join(wanted, on="source", maintain_order="left")

    def lacking(self, held: Holdings) -> pl.DataFrame:
        rows = self.keys(held)
        for source in held.repositories:
            if source.boundary:  # git shows a shallow clone's oldest commits as adding every file
                rows = rows.remove(pl.col("key").is_in(source.boundary), source=source.id)
        rows = rows.join(self.parts.index("depth"), on="key", how="left", maintain_order="left")
        depth, wanted = pl.col("depth").fill_null(-1), pl.col("wanted")
        rows = rows.filter((depth < wanted) | (pl.col("stale") & (depth == wanted)))
        return rows.filter(wanted == wanted.max().over("key"))

    def submit(self, rows: pl.DataFrame, held: Holdings, pools: Executors) -> Iterator[Batch]:
        """Batches that shrink towards the end, so that all readers finish together.

        Merges take several more runs of git for each batch, so they are gathered in their own.
        """
        unless_worse = partial(_unless_worse, rows.select("key", "depth").drop_nulls())
        left = rows.filter(merge=False).height
        for source in held.repositories:
            # git stores the newest content whole, and older as differences.
            own = rows.filter(source=source.id).reverse()
            git, depth = source.git, Depth(source.depth)
            share = min(max(own["merge"].sum() // pools.readers + 1, MIN_BATCH), MAX_BATCH)
            for merges in own.filter(merge=True).iter_slices(int(share)):
                future = pools.reading.submit(read_diffs, git, [], merges["key"].to_list(), depth)
                yield Batch(source, merges.height, future, unless_worse)
            commits = own.filter(merge=False)["key"].to_list()
            while commits:
                size = min(max(left // (pools.readers + 1), MIN_BATCH), MAX_BATCH)
                if len(commits) < size + MIN_BATCH // 2:
                    size = len(commits)
                batch, commits, left = commits[:size], commits[size:], left - size
                future = pools.reading.submit(read_diffs, git, batch, [], depth)
                yield Batch(source, size, future, unless_worse)


def _unless_worse(stored: pl.DataFrame, tables: TableSet) -> TableSet:
    """Leave out a commit whose `stored` depth is greater than that to which it was now read."""
    both = tables[Diffs].join(stored, on="key", suffix="_stored")
    worse = both.filter(pl.col("depth") < pl.col("depth_stored"))["key"]
    return without_commits(tables, worse) if len(worse) else tables
