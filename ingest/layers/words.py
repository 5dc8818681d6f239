"""The identifiers and words of each file at a tip, by its blob."""

from collections.abc import Iterator

import polars as pl

from ...graph.identifiers import identifiers
from ...graph.table import TableSet
from ..executor import Executors
from ..schema import BlobWords
from ..sources.git.blobs import read_blobs
from ..sources.git.command import Git
from ..sources.git.patches import to_strings
from .layer import Batch, Holdings, Layer

__all__ = ["WordLayer"]

MAX_BATCH = 2000


class WordLayer(Layer):
    """A blob that is no text, or that is missing, has no words."""

    NAME = "words"
    VERSION = 1
    TABLES = (BlobWords,)
    STAGE = "Indexing the files"
    AT_TIP = True

    def keys(self, held: Holdings) -> pl.DataFrame:
        return held.files.select("source", key="blob")

    def submit(self, rows: pl.DataFrame, held: Holdings, pools: Executors) -> Iterator[Batch]:
        for source in held.repositories:
            for batch in rows.filter(source=source.id).iter_slices(MAX_BATCH):
                future = pools.reading.submit(_read_words, source.git, batch["key"].to_list())
                yield Batch(source, batch.height, future)


def _read_words(git: Git, blobs: list[str]) -> TableSet:
    texts = [blob if blob and b"\0" not in blob else b"" for blob in read_blobs(git, blobs)]
    words = identifiers(to_strings("text", texts)).group_by("text").agg(words="word")
    keys = pl.DataFrame({"key": blobs}).with_row_index("text")
    return TableSet({BlobWords: keys.join(words, "text", "left", maintain_order="left")})
