"""The files that change together."""

import polars as pl

__all__ = ["link_partners"]

MAX_FILES = 30  # a larger commit says little about any one pair
STRONGEST = 8
LEAST_TOGETHER = 2


def link_partners(
    commits: pl.DataFrame, touches: pl.DataFrame, files: pl.DataFrame
) -> pl.DataFrame:
    """Each file's strongest partners, among the files not known to be gone."""
    counted = commits.filter("ranked", pl.col("files").is_between(2, MAX_FILES))
    live = (
        files.filter(pl.col("exists").fill_null(True))
        .select(file="id")
        .sort("file")
        .with_row_index("n")
    )
    rows = touches.join(counted, on="seq", how="semi").join(live, on="file").select("seq", "n")
    pairs = (
        rows.join(rows, on="seq")
        .filter(pl.col("n") != pl.col("n_right"))
        .group_by("n", "n_right")
        .len("together")
        .filter(pl.col("together") >= LEAST_TOGETHER)
        .sort("n", "together", "n_right", descending=[False, True, False])
        .group_by("n", maintain_order=True)
        .head(STRONGEST)
    )
    ones, others = (live["file"].gather(pairs[side]) for side in ("n", "n_right"))
    return pairs.with_columns(file=ones, partner=others)
