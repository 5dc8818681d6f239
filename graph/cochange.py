"""How often files change together. Only `focused` commits are evidence of that."""

import polars as pl

__all__ = ["FOCUSED", "co_changes"]

FOCUSED = 30  # a commit of more files says little about any two of them


def co_changes(touches: pl.DataFrame, others: pl.DataFrame | None = None) -> pl.DataFrame:
    """For each `file` of `touches` and each other `partner`, the commits that they share.

    Both frames hold a commit's `seq` and a `file`. Partners come from `others` if that is given.
    The count is in the column `together`.
    """
    partners = (touches if others is None else others).select("seq", partner="file")
    pairs = touches.select("seq", "file").join(partners, on="seq")
    pairs = pairs.filter(pl.col("file") != pl.col("partner"))
    return pairs.group_by("file", "partner").len("together")
