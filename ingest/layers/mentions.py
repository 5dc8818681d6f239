"""What each message names, by the key of its record."""

from collections.abc import Iterator

import polars as pl

from ...graph.table import TableSet
from .. import language
from ..config import Config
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
        """What the patterns of a lost commitkg.toml found could not be found again."""
        rows = super().lacking(held)
        return rows.filter(pl.col("stale").is_null()) if self.settings.lost else rows

    def submit(self, rows: pl.DataFrame, held: Holdings, pools: Executors) -> Iterator[Batch]:
        pool, workers = pools.extracting(rows.height)
        size = min(rows.height // workers + 1, MAX_BATCH)
        for batch in rows.select("key", "message").iter_slices(size):
            yield Batch(None, batch.height, pool.submit(_read, batch, self.settings.config))


def _read(messages: pl.DataFrame, config: Config) -> TableSet:
    entities = language.extract_facts(messages, config)[Entities.NAME]
    return TableSet({ReadMessages: messages, Entities: entities})
