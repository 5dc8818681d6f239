"""The files that change together."""

import polars as pl
from polars import col

from ....graph.cochange import co_changes
from ....graph.schema import Files, Partners, Touches
from ..stages import GroupedCommits

__all__ = ["link_partners"]

STRONGEST = 8
LEAST_TOGETHER = 2


def link_partners(commits: GroupedCommits, touches: Touches, files: Files) -> Partners:
    """Each file's strongest partners, among the files not known to be gone."""
    live = files.filter(col("exists").fill_null(True))["id"].sort()
    numbered = pl.DataFrame({"id": live}).with_row_index("number")  # numbers pair up faster
    counted = touches.join(commits.filter("focused"), on="seq", how="semi")
    counted = counted.join(numbered, left_on="file", right_on="id").select("seq", file="number")
    pairs = (
        co_changes(counted)
        .filter(col("together") >= LEAST_TOGETHER)
        .sort("file", "together", "partner", descending=[False, True, False])
        .group_by("file", maintain_order=True)
        .head(STRONGEST)
    )
    return Partners.of(
        pairs.with_columns(file=live.gather(pairs["file"]), partner=live.gather(pairs["partner"]))
    )
