"""Which files at the tip hold each word."""

import polars as pl

from ....graph.schema import Files, Words
from ...schema import BlobWords, Tree

__all__ = ["link_words"]


def link_words(files: Files, tree: Tree, words: BlobWords) -> Words:
    """`tree` comes with the `source` of each row."""
    live = files.with_row_index("row").filter("exists").lazy()
    rows = live.join(tree.lazy(), left_on=["repository", "path"], right_on=["source", "path"]).join(
        words.lazy(), left_on="blob", right_on="key"
    )
    pairs = rows.select("repository", "row", word="words").explode("word").drop_nulls("word")
    held = pairs.group_by("repository", "word").agg(files=pl.col("row").sort())
    return Words.of(held.sort("repository", "word").collect())
