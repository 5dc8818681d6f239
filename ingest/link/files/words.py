"""Which files at the tip hold each word."""

import polars as pl

from ....graph.schema import Files, Words
from ...schema import BlobWords, Tree

__all__ = ["link_words"]


def link_words(files: Files, tree: Tree, words: BlobWords) -> Words:
    """`tree` comes with the `source` of each row."""
    live = files.with_row_index("row").filter("exists").select("repository", "path", "row")
    blobs = tree.select("path", repository="source", key="blob")
    rows = live.join(blobs, on=["repository", "path"]).join(words, on="key").sort("row")
    parts = [Words.empty()]
    # Grouping by one column of text is far quicker than by two.
    for (repository,), own in sorted(rows.partition_by("repository", as_dict=True).items()):
        pairs = own.select("row", word="words").explode("word").drop_nulls("word")
        held = pairs.group_by("word").agg(files="row").sort("word")
        parts.append(Words.of(held.with_columns(repository=pl.lit(repository))))
    return Words.of(pl.concat(parts))
