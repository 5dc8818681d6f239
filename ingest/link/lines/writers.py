"""Which commit last touched each of many lines, found in one pass over the hunks.

This gives what `Blame` gives, and is several times as fast since it keeps nothing else.
"""

from array import array
from collections import Counter
from itertools import islice

import numpy as np
import polars as pl
from polars import col

from ....graph.lines.replay import UNKNOWN
from ....graph.schema import Hunks

__all__ = ["find_writers", "hunk_numbers"]

_UNKNOWN = array("i", [UNKNOWN])


def hunk_numbers(rows: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """For some rows of `Hunks`: how many hunks each has, and the four numbers of every hunk."""
    counts = rows["ranges"].list.len().fill_null(0).to_numpy() // 4
    return counts.astype(np.int64), rows["ranges"].explode().drop_nulls().to_numpy().reshape(-1, 4)


def find_writers(hunks: Hunks, versions: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """For each line of a version, the `seq` of its commit, or UNKNOWN. `versions` are in order."""
    asked, starts, sizes = (
        values.tolist() for values in np.unique(versions, return_index=True, return_counts=True)
    )
    furthest = np.maximum.reduceat(lines, starts).tolist()
    questions = dict(zip(asked, zip(starts, sizes, furthest, strict=True), strict=True))
    found, indices = np.empty(len(lines), np.int32), lines - 1

    rows = _history(hunks, asked)
    counts, numbers = hunk_numbers(rows)
    first_lines = numbers[:, 2] - 1
    columns = first_lines, first_lines + numbers[:, 1], numbers[:, 3]
    edits = zip(*(column.tolist() for column in columns), strict=True)
    uses = Counter(rows["before"].to_list())
    kept: dict[int | None, array[int]] = {}  # the writer of each line, by version
    merged = None  # the same for a merge, by those of its parents that have been seen
    for (version, seq, before, length, is_last), count in zip(
        rows.select("version", "seq", "before", "length", "is_last").iter_rows(),
        counts.tolist(),
        strict=True,
    ):
        uses[before] -= 1
        if before not in kept:
            writers = array("i")
        else:
            writers = kept[before][:] if uses[before] else kept.pop(before)
        if len(writers) < length:
            _pad(writers, length)
        if merged is None:
            own = array("i", [seq])
            for start, end, added in islice(edits, count):
                writers[start:end] = own * added
        else:
            for start, end, added in islice(edits, count):
                writers[start:end] = _pad(merged, start + added)[start : start + added]
        if not is_last:
            merged = writers
            continue
        merged = None
        if version in uses:
            kept[version] = writers
        if version in questions:
            start, size, line = questions[version]
            part = slice(start, start + size)
            found[part] = np.frombuffer(_pad(writers, line), np.int32)[indices[part]]
    return found


def _history(hunks: Hunks, versions: list[int]) -> pl.DataFrame:
    """The rows that lead to these versions, in the order in which they are applied.

    A merge's first parent comes last, as it has the last word on who wrote a line. `length` is the
    least number of lines that the version `before` must have had.
    """
    needed = set(versions)
    newest_first = (hunks[name].reverse().to_list() for name in ("version", "before"))
    for version, before in zip(*newest_first, strict=True):
        if version in needed:
            needed.add(before)
    rows = hunks.select("version", "seq", "before", "ranges")
    rows = rows.filter(col("version").is_in(pl.Series(list(needed), dtype=pl.Int32).implode()))
    old_start, deleted = (col("ranges").list.get(at, null_on_oob=True) for at in (-4, -3))
    rows = rows.with_columns(
        before=pl.when(col("ranges").is_not_null()).then("before"),
        length=(old_start + deleted - 1).fill_null(0),
    )
    rows = rows.reverse().sort("version", maintain_order=True)
    return rows.with_columns(is_last=col("version").is_last_distinct())


def _pad(writers: "array[int]", length: int) -> "array[int]":
    """Lines that are older than the hunks, as in a shallow clone, are added as they are met."""
    writers += _UNKNOWN * (length - len(writers))
    return writers
