"""Version bumps and bulk commits, known by how they behave."""

import polars as pl

from ....graph.model import CommitKind, Noise
from ....graph.schema import Touches
from ..stages import DescribedCommits

__all__ = ["mark_noise"]

BULK_FILES = 50
BUMP_FILES = 15


def mark_noise(commits: DescribedCommits, touches: Touches) -> DescribedCommits:
    """Fill in `noise`.

    A version file is one that is bumped again and again, and little else: its commits change only
    numbers, or say that they are bumps. A commit is a bump if it touches only such files and is not
    known to change more than numbers, or if it is small and says that it is one.
    """
    says = pl.col("kind").eq_missing(CommitKind.VERSION_BUMP)
    bumps = pl.col("numeric").fill_null(False) | says
    rows = touches.select("seq", "file").join(commits.select("seq", bumps=bumps), on="seq")
    often = (pl.col("bumps").sum() >= 5) & (pl.col("bumps").mean() >= 0.6)
    only = (
        rows.with_columns(version=often.over("file")).group_by("seq").agg(pl.col("version").all())
    )
    in_version_files = pl.col("seq").is_in(only.filter("version")["seq"].implode())
    bump = (in_version_files & pl.col("numeric").fill_null(True)) | (
        says & (pl.col("files").fill_null(0) <= BUMP_FILES)
    )
    noise = (
        pl.when(bump & ~pl.col("merge")).then(pl.lit(Noise.VERSION_BUMP))
        .when(pl.col("files") > BULK_FILES).then(pl.lit(Noise.BULK))
    )  # fmt: skip
    return DescribedCommits.of(commits.with_columns(noise=noise))
