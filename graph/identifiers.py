"""The identifiers and words of any text, in one spelling."""

import polars as pl
from polars import col

__all__ = ["IDENTIFIER", "identifiers", "plain"]

IDENTIFIER = "[A-Za-z_][A-Za-z0-9_]*(?:-[A-Za-z0-9]+)*"
MAX_BYTES = 1 << 20  # a larger text is data


def plain(word: pl.Expr) -> pl.Expr:
    """`maxdepth` for `max_depth`, `maxDepth` and `--max-depth`."""
    return word.str.to_lowercase().str.replace_many(["_", "-"], [""])


def identifiers(texts: pl.Series) -> pl.DataFrame:
    """Each distinct `word` of each text, with the number of that `text`."""
    rows = pl.LazyFrame({"word": texts}, {"word": pl.String}).with_row_index("text")
    rows = rows.filter(col("word").str.len_bytes() <= MAX_BYTES)
    rows = rows.with_columns(col("word").str.extract_all(IDENTIFIER).list.unique()).explode("word")
    rows = rows.with_columns(plain(col("word")))
    return rows.filter(col("word").str.len_bytes().is_between(3, 60)).unique().collect()
