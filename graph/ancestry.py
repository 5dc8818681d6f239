"""Which commits reach which. Commits are known by `seq`, which puts parents before children."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from heapq import heappop, heappush

import polars as pl

__all__ = ["Ancestry"]

# Sets of bits are the quickest test of ancestry, until commits times ancestors pass this number.
_MOST_BITS = 4_000_000_000


class Ancestry:
    """The commit graph. A set of commits in its answers is an integer, with one bit for each."""

    def __init__(self, parents: pl.DataFrame, size: int) -> None:
        """`parents` needs the columns `seq` and `parent_seq` of the table Parents."""
        edges = parents.select("seq", "parent_seq").drop_nulls().sort("seq", maintain_order=True)
        self.size, self._edges = size, edges
        self._children: list[int] = edges["seq"].to_list()
        self._parents: list[int] = edges["parent_seq"].to_list()

    def reached_by(self, tips: Iterable[int]) -> list[int]:
        """For each commit, the tips that reach it. Bit n stands for the nth of `tips`."""
        return self._spread(tips, reversed(self._children), reversed(self._parents))

    def test_for(self, ancestors: Iterable[int]) -> Callable[[int, int], bool]:
        """A quick test of whether a commit is, or descends from, one of these `ancestors`."""
        bits = {seq: bit for bit, seq in enumerate(sorted(set(ancestors)))}
        if len(bits) * self.size > _MOST_BITS:
            return self._intervals.reaches
        start = bisect_left(self._children, min(bits, default=self.size))  # older ones reach none
        sets = self._spread(bits, self._parents[start:], self._children[start:])
        return lambda commit, ancestor: bool(sets[commit] >> bits[ancestor] & 1)

    def reaches(self, commits: pl.Series, ancestors: pl.Series) -> pl.Series:
        """For each pair, whether the commit is the ancestor or descends from it."""
        test = self.test_for(ancestors)
        return pl.Series(list(map(test, commits, ancestors)), dtype=pl.Boolean)

    def merged_by(self, tips: Sequence[int], merges: Iterable[int]) -> pl.Series:
        """For each commit, the innermost of these `merges` that brought it to a branch, or null.

        Earlier `tips` have the first say on which side of a merge is the branch.
        """
        if not (wanted := set(merges)):
            return pl.repeat(None, self.size, dtype=pl.Int32, eager=True)
        is_first = pl.col("seq").is_first_distinct()
        firsts, others = self._edges.filter(is_first), self._edges.filter(~is_first)
        first_parents = pl.repeat(None, self.size, dtype=pl.Int32, eager=True)
        first_parents = first_parents.scatter(firsts["seq"], firsts["parent_seq"]).to_list()
        sides = dict(others.group_by("seq").agg("parent_seq").iter_rows())
        brought_by: list[int | None] = [None] * self.size
        seen = bytearray(self.size)
        stack: list[tuple[int | None, int | None]] = [(tip, None) for tip in reversed(tips)]
        while stack:  # first parents are finished first, so a side branch stops where it forked
            seq, merge = stack.pop()
            while seq is not None and not seen[seq]:
                seen[seq], brought_by[seq] = True, merge
                for side in sides.get(seq, ()):
                    stack.append((side, seq if seq in wanted else merge))
                seq = first_parents[seq]
        return pl.Series(brought_by, dtype=pl.Int32)

    def brought_by(self, merges: Iterable[int]) -> dict[int, list[int]]:
        """For each merge, what it reaches and its first parent does not, oldest first."""
        brought: dict[int, list[int]] = {merge: [] for merge in merges}
        if not brought:
            return brought
        whole = [merge for merge in brought if len(self._parents_of(merge)) > 1]
        before = self.reached_by(self._parents_of(merge)[0] for merge in whole)
        for bit, merge in enumerate(whole):
            found, stack = set(), self._parents_of(merge)[1:]
            while stack:
                seq = stack.pop()
                if seq not in found and not before[seq] >> bit & 1:
                    found.add(seq)
                    stack += self._parents_of(seq)
            brought[merge] = sorted(found)
        return brought

    def latest(self, tip: int, most: int) -> list[int]:
        """A commit and its ancestors, the newest first, up to a number."""
        found, waiting = [], [-tip]
        while waiting and len(found) < most:
            seq = -heappop(waiting)
            if not found or found[-1] != seq:
                found.append(seq)
                for parent in self._parents_of(seq):
                    heappush(waiting, -parent)
        return found

    @cached_property
    def _intervals(self) -> "_Intervals":
        parents: list[list[int]] = [[] for _ in range(self.size)]
        for child, parent in zip(self._children, self._parents, strict=True):
            parents[child].append(parent)
        return _Intervals(parents)

    def _parents_of(self, seq: int) -> list[int]:
        return self._parents[bisect_left(self._children, seq) : bisect_right(self._children, seq)]

    def _spread(
        self, starts: Iterable[int], tails: Iterable[int], heads: Iterable[int]
    ) -> list[int]:
        """Give each of `starts` a bit, and pass the bits along the edges from tail to head."""
        sets = [0] * self.size
        for bit, seq in enumerate(starts):
            sets[seq] |= 1 << bit
        for tail, head in zip(tails, heads, strict=True):
            # A commit that adds no bit shares its neighbour's integer, which bounds the memory.
            sets[head] = sets[head] | sets[tail] if sets[head] else sets[tail]
        return sets


class _Intervals:
    """A test of ancestry whose size, in a real history, grows only with the number of commits.

    Commits are numbered as a depth-first walk finishes them, first parents first. The ancestors
    of a commit are then a few runs of numbers: the run that the walk finished below it, and those
    that it had finished earlier.
    """

    def __init__(self, parents: list[list[int]]) -> None:
        self._first = [-1] * len(parents)  # the lowest number of the run below each commit
        self._number = [0] * len(parents)
        self._number_all(parents)
        # For each commit, the start and the end of each earlier run, in one sorted list.
        self._earlier: list[Sequence[int]] = [()] * len(parents)
        for seq, own in enumerate(parents):
            if len(own) == 1 and self._first[own[0]] == self._first[seq]:
                self._earlier[seq] = self._earlier[own[0]]
            elif self._first[seq]:
                self._earlier[seq] = self._runs_of(own, before=self._first[seq])

    def reaches(self, commit: int, ancestor: int) -> bool:
        number = self._number[ancestor]
        if self._first[commit] <= number <= self._number[commit]:
            return True
        return bisect_right(self._earlier[commit], number) % 2 == 1

    def _number_all(self, parents: list[list[int]]) -> None:
        finished, stack = 0, list(range(len(parents)))
        while stack:
            seq = stack.pop()
            if seq < 0:  # `~seq` marks a commit whose parents are all finished
                self._number[~seq] = finished
                finished += 1
            elif self._first[seq] < 0:
                self._first[seq] = finished
                stack += [~seq, *reversed(parents[seq])]

    def _runs_of(self, commits: list[int], before: int) -> list[int]:
        """The runs that these commits reach and that start below a number, joined if they meet."""
        runs = [(self._first[seq], self._number[seq] + 1) for seq in commits]
        for seq in commits:
            runs += zip(self._earlier[seq][::2], self._earlier[seq][1::2], strict=True)
        bounds: list[int] = []
        for start, end in sorted(run for run in runs if run[0] < before):
            if bounds and start <= bounds[-1]:
                bounds[-1] = max(bounds[-1], end)
            else:
                bounds += [start, end]
        return bounds
