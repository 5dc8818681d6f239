"""Made-up trees, by which one run of git compares many contents."""

from collections.abc import Iterable

import polars as pl

from .command import Git, lines

__all__ = ["held_blobs", "write_trees"]


def held_blobs(git: Git, names: pl.Series) -> pl.Series:
    """Those that are neither a submodule's commit nor missing."""
    names = names.unique()
    kinds = git.text("cat-file", "--batch-check=%(objecttype)", stdin=lines(names)).split("\n")
    return names.filter(pl.Series(kinds[: len(names)], dtype=pl.String) == "blob")


def write_trees(git: Git, trees: Iterable[Iterable[tuple[int, str]]]) -> list[str]:
    """Each has one or more files, as a number and a blob. A file's name begins with its number.

    The names are unusual because git would update the time of an equal tree in the repository.
    """
    listings = (
        "".join(f"100644 blob {blob}\t{number}.commitkg\n" for number, blob in files)
        for files in trees
    )
    return git.text("mktree", "--batch", "--missing", stdin=lines(listings)).split()
