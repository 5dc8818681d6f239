"""How alike two contents are, by their blobs."""

from collections.abc import Iterator
from contextlib import suppress

import polars as pl

from ...graph.errors import CommitkgError
from ...graph.table import TableSet
from ..executor import Executors
from ..schema import Likeness
from ..sources.git.objects import read_likeness
from ..sources.git.source import GitSource
from .layer import Batch, Holdings, Layer

__all__ = ["LikenessLayer"]


class LikenessLayer(Layer):
    """Only linking knows which contents need comparing, so none is read beforehand."""

    NAME = "likeness"
    VERSION = 1
    TABLES = (Likeness,)
    STAGE = "Comparing files"
    HOLDS_TEXT = False

    def keys(self, held: Holdings) -> pl.DataFrame:
        return held.records.select("source", "key").clear()

    def submit(self, rows: pl.DataFrame, held: Holdings, pools: Executors) -> Iterator[Batch]:
        yield from ()

    def compare(self, repositories: list[GitSource], pairs: pl.DataFrame) -> pl.DataFrame:
        """Add `likeness` to rows of `repository` and `key`, reading and keeping what is new."""
        for source in repositories:
            own = pairs.filter(repository=source.id).drop_nulls("key")
            missing = own.join(self.parts.index(), on="key", how="anti")["key"].unique().sort()
            if len(missing):
                with suppress(CommitkgError):  # a blobless clone, or one that is no longer there
                    self.keep(TableSet({Likeness: read_likeness(source.git, missing.to_list())}))
        return pairs.join(self.parts.read(pairs["key"])[Likeness], on="key", how="left")
