"""Which releases and branches hold a change, once its ports and reverts are counted.

A set of tips (the newest commits of releases and branches) is an integer, with one bit for each.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import or_

import polars as pl
from polars import col

from .ancestry import Ancestry
from .model import Relation, State
from .schema import Links
from .table import Id, Table, among

__all__ = ["Presence", "States", "inclusions"]


class States(Table):
    """What became of a change at the tip `bit`.

    `carrier` is the last of its commits that is in effect there, or else the last that is there.
    """

    DECLARED = {"change": Id, "bit": pl.Int32, "state": State, "carrier": pl.Int32}


@dataclass
class _Copy:
    """A change as the commit `seq` holds it, with the tips where it is in effect, where it was
    ever reverted, and where it was done again."""

    seq: int
    change: str
    part: int | None  # the commit of that change that `seq` includes, unless it is one itself
    live: int = 0
    undone: int = 0
    relanded: int = 0


class Presence:
    """For the commit numbered `seq`, the tips that reach it (`held`), those where it is in effect
    (`live`), and those where later work that does it again is in effect (`relanded`).

    A commit is also in effect where a port that includes it is, such as a cherry-picked merge.
    """

    def __init__(
        self, ancestry: Ancestry, commits: pl.DataFrame, links: Links, tips: Iterable[int]
    ) -> None:
        """`commits` needs the columns `id`, `seq` and `change`."""
        self.held = ancestry.reached_by(tips)
        self.live = self.held.copy()
        self.relanded: dict[int, int] = {}
        self._undone: dict[int, int] = {}
        self._included: dict[int, list[_Copy]] = defaultdict(list)
        reverts = _targets(commits, links, Relation.REVERTS)
        relands = _targets(commits, links, Relation.RELANDS)
        involved = {*reverts, *relands}.union(*reverts.values(), *relands.values())
        members = commits.filter(among("change", involved)).select("seq", "change")
        copies = pl.concat([members, inclusions(commits, links)], how="diagonal")
        copies = copies.sort("seq", "part", descending=True, nulls_last=False)
        spared = _spared(ancestry, copies, reverts)
        self._replay([_Copy(*row) for row in copies.iter_rows()], reverts, relands, spared)

    def _replay(
        self,
        copies: list[_Copy],
        reverts: Mapping[str, set[str]],
        relands: Mapping[str, set[str]],
        spared: Mapping[tuple[int, str], set[int]],
    ) -> None:
        """Go from the newest commit back, so that a revert which was reverted undoes nothing."""
        # For each change, the tips where one of its reverts was reverted, and where it is redone.
        restored, redone = defaultdict(int), defaultdict(int)
        reverted_by: dict[str, list[_Copy]] = defaultdict(list)
        later_copies: dict[str, list[_Copy]] = defaultdict(list)
        for copy in copies:
            seq, change = copy.seq, copy.change
            elsewhere = spared.get((seq, change), ())
            undoing = [revert for revert in reverted_by[change] if revert.seq not in elsewhere]
            # A port comes before its parts, which share what became of it.
            copy.live = self.live[seq] & ~_union(revert.live for revert in undoing)
            # Where something was reverted twice over, to revert either revert brings it back.
            for target in reverts.get(change, ()):
                copy.live &= ~restored[target]
            copy.undone = self._undone.get(seq, 0) | _union(self.held[r.seq] for r in undoing)
            if elsewhere:  # where the original stands, it does not matter what became of a port
                for port in later_copies[change]:
                    port.undone &= ~copy.live
                    self._undone[port.seq] = self._undone.get(port.seq, 0) & ~copy.live
            later_copies[change].append(copy)
            copy.relanded = self.relanded.get(seq, 0) | redone[change]
            for target in reverts.get(change, ()):
                reverted_by[target].append(copy)
                for original in reverts.get(target, ()):
                    restored[original] |= copy.live
            for target in relands.get(change, ()):
                redone[target] |= copy.live | copy.relanded
            if copy.part is None:
                self.live[seq], self._undone[seq] = copy.live, copy.undone
                self.relanded[seq] = copy.relanded
            else:
                self._included[copy.part].append(copy)
        for part, ports in self._included.items():
            for port in ports:
                self.live[part] |= port.live
                self._undone[part] = self._undone.get(part, 0) | port.undone & self.held[port.seq]
                self.relanded[part] = self.relanded.get(part, 0) | port.relanded

    def carrier(self, seq: int, bit: int) -> int | None:
        """The commit itself if that tip holds it, or else the last port there that includes it."""
        if self.held[seq] >> bit & 1:
            return seq
        ports = (port.seq for port in self._included.get(seq, ()))
        return next((port for port in ports if self.held[port] >> bit & 1), None)

    def carriers(self, seqs: pl.Series, bits: pl.Series) -> pl.Series:
        """The `carrier` of each commit at each tip. It is null where either is."""
        found, held = seqs.cast(pl.Int32), _has_bit(self.held, seqs, bits)
        rows = (~held & bits.is_not_null() & seqs.is_in(list(self._included))).arg_true()
        ports = pl.Series(list(map(self.carrier, seqs[rows], bits[rows])), dtype=pl.Int32)
        return pl.select(pl.when(held).then(found)).to_series().scatter(rows, ports)

    def states(self, asked: pl.DataFrame) -> States:
        """`asked` has the `seq` and `change` of all of a change's commits, for each tip's `bit`."""
        seqs, bits = asked["seq"], asked["bit"]
        flags = asked.select(
            "change",
            "bit",
            carrier=self.carriers(seqs, bits),
            live=_has_bit(self.live, seqs, bits),
            undone=_has_bit(self._undone, seqs, bits),
            relanded=_has_bit(self.relanded, seqs, bits),
        )
        changes = flags.group_by("change", "bit", maintain_order=True).agg(
            col("carrier").filter("live").max().fill_null(col("carrier").max()),
            col("live", "undone", "relanded").any(),
        )
        held = col("carrier").is_not_null()
        state = (
            pl.when("live", ~col("undone")).then(pl.lit(State.PRESENT))
            .when(col("live") | (held & col("relanded"))).then(pl.lit(State.RELANDED))
            .when(held).then(pl.lit(State.REVERTED))
            .when("relanded").then(pl.lit(State.RELAND_ONLY))
            .otherwise(pl.lit(State.ABSENT))
        )  # fmt: skip
        return States.of(changes.with_columns(state=state))


def inclusions(commits: pl.DataFrame, links: Links) -> pl.DataFrame:
    """The `seq` of each port that includes another commit, with that one's `change` and `part`."""
    return (
        links.filter(relation=Relation.INCLUDES)
        .join(commits.select("seq", commit="id"), on="commit")
        .join(commits.select("change", target="id", part="seq"), on="target")
        .select("seq", "change", "part")
    )


def _has_bit(sets: list[int] | dict[int, int], seqs: pl.Series, bits: pl.Series) -> pl.Series:
    """For each commit, whether its set has that tip. False where either is null."""
    known = seqs.is_in(list(sets)) if isinstance(sets, dict) else seqs.is_not_null()
    rows = (known & bits.is_not_null()).arg_true()
    pairs = zip(seqs[rows].to_list(), bits[rows].to_list(), strict=True)
    found = pl.Series([sets[seq] >> bit & 1 for seq, bit in pairs], dtype=pl.Int8)
    return pl.zeros(len(seqs), pl.Int8, eager=True).scatter(rows, found) == 1


def _union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def _spared(
    ancestry: Ancestry, copies: pl.DataFrame, reverts: Mapping[str, set[str]]
) -> dict[tuple[int, str], set[int]]:
    """For the `seq` and `change` of an original, the reverts that take out only a port of it.

    A port and its revert cancel out, so to merge their branch leaves the original as it was.
    """
    seqs = dict(copies.group_by("change").agg(col("seq").unique().sort()).rows())
    ported = [
        (revert, target)
        for revert, targets in reverts.items()
        for target in targets
        if len(seqs[target]) > 1
    ]
    reaches = ancestry.test_for(seq for _, target in ported for seq in seqs[target])
    spared = defaultdict(set)
    for revert, target in ported:
        original, *ports = seqs[target]
        for seq in seqs[revert]:
            if not reaches(seq, original) and any(reaches(seq, port) for port in ports):
                spared[original, target].add(seq)
    return spared


def _targets(commits: pl.DataFrame, links: Links, relation: Relation) -> dict[str, set[str]]:
    """For each change, the changes that any of its commits has this relation to."""
    pairs = (
        links.filter(relation=relation)
        .join(commits.select("change", commit="id"), on="commit")
        .join(commits.select(target="id", acted_on="change"), on="target")
    )
    targets = defaultdict(set)
    for change, target in pairs["change", "acted_on"].rows():
        targets[change].add(target)
    return targets
