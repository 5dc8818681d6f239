"""Which commits reach which. Commits are known by `seq`, which puts parents before children."""

from collections.abc import Iterable

import polars as pl

__all__ = ["Ancestry", "reach"]


def reach(parents: pl.DataFrame, count: int, tips: Iterable[int]) -> pl.Series:
    """For each of `count` commits, the index of the first of `tips` that reaches it, or null."""
    tips = list(tips)
    never = len(tips)
    first = [never] * count
    for index, tip in enumerate(tips):
        first[tip] = min(first[tip], index)
    for child, parent in reversed(_edges(parents)):
        if first[child] < first[parent]:
            first[parent] = first[child]
    return pl.Series(first, dtype=pl.Int32).replace(never, None)


class Ancestry:
    """Answers in constant time whether one of some `marked` commits is an ancestor of another."""

    def __init__(self, parents: pl.DataFrame, count: int, marked: Iterable[int]) -> None:
        self._bit = {seq: bit for bit, seq in enumerate(sorted(set(marked)))}
        self._seen = seen = [0] * count
        for seq, bit in self._bit.items():
            seen[seq] = 1 << bit
        for child, parent in _edges(parents) if self._bit else ():
            # A commit that adds no mark shares its parent's integer, which bounds the memory.
            seen[child] = seen[child] | seen[parent] if seen[child] else seen[parent]

    def reaches(self, commit: int, marked: int) -> bool:
        """Whether `marked` is `commit` or one of its ancestors."""
        return bool(self._seen[commit] >> self._bit[marked] & 1)


def _edges(parents: pl.DataFrame) -> list[tuple[int, int]]:
    known = parents.select("seq", "parent_seq").drop_nulls().sort("seq")
    return list(zip(known["seq"].to_list(), known["parent_seq"].to_list(), strict=True))
