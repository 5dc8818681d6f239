"""What each message names, by the key of its record."""

from collections.abc import Iterator
from functools import partial
from math import ceil

import polars as pl

from ...graph.table import TableSet
from .. import language
from ..executor import Executors
from ..schema import Entities, ReadMessages
from .layer import Batch, Holdings, Layer

__all__ = ["MentionLayer"]

MAX_BATCH = 5000


class MentionLayer(Layer):
    NAME = "mentions"
    VERSION = language.VERSION
    TABLES = (ReadMessages, Entities)
    STAGE = "Reading messages"
    NEEDS_REPOSITORY = False

    def version(self) -> str:
        return f"{self.VERSION}-{self.settings.config.extraction_stamp()}"

    def keys(self, held: Holdings) -> pl.DataFrame:
        return held.records.select("source", "key", "message")

    def lacking(self, held: Holdings) -> pl.DataFrame:
        """If a commitkg.toml is lost, stale facts stay, since they hold what its patterns found."""
        rows = super().lacking(held)
        return rows.filter(pl.col("stale").is_null()) if self.settings.lost else rows

    def submit(self, rows: pl.DataFrame, held: Holdings, pools: Executors) -> Iterator[Batch]:
        pool, workers = pools.extracting(rows.height)
        batches = workers * ceil(rows.height / (workers * MAX_BATCH))
        for batch in rows.iter_slices(ceil(rows.height / batches)):
            messages = dict(batch.select("key", "message").iter_rows())
            future = pool.submit(language.read_messages, messages, self.settings.config)
            yield Batch(None, batch.height, future, partial(_tables, batch))


def _tables(messages: pl.DataFrame, entities: list[tuple]) -> TableSet:
    return TableSet({ReadMessages: messages, Entities: Entities.of_rows(entities)})
