"""The header and message of each commit, by its sha."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from ...graph.table import TableSet, conform
from ..executor import Executors
from ..schema import Order, Records
from ..sources.git.command import Git
from ..sources.git.objects import read_commits
from .layer import Batch, Holdings, Layer

__all__ = ["CommitLayer"]

MAX_BATCH = 25_000


class CommitLayer(Layer):
    """It is read before the others, which take their keys from its records."""

    NAME = "commits"
    VERSION = 1
    TABLES = (Records,)
    STAGE = "Reading commits"
    ESSENTIAL = True

    def keys(self, held: Holdings) -> pl.DataFrame:
        return held.state(Order)

    def submit(self, rows: pl.DataFrame, held: Holdings, pools: Executors) -> Iterator[Batch]:
        for source in held.repositories:
            for batch in rows.filter(source=source.id).iter_slices(MAX_BATCH):
                future = pools.reading.submit(_read, source.git, batch["key"].to_list())
                yield Batch(source, batch.height, future)

    def with_records(self, held: Holdings) -> Holdings:
        """The holdings with the records of every repository and text, each one's oldest first."""
        order = held.state(Order)
        in_git = order.join(self.parts.read(order["key"])[Records], on="key", maintain_order="left")
        records = pl.concat(
            conform(rows, Records.COLUMNS | {"source": pl.String}).with_columns(text=text)
            for rows, text in ((in_git, False), (held.state(Records), True))
        )
        return replace(held, records=records)


def _read(git: Git, shas: list[str]) -> TableSet:
    return TableSet({Records: read_commits(git, shas)})
