"""Which releases and branches hold a change, once its ports and reverts are counted.

A set of tips (the newest commits of releases and branches) is an integer, with one bit for each.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import polars as pl
from polars import col

from .ancestry import Ancestry
from .model import Relation, State
from .schema import Links
from .table import Id, Table, among

__all__ = ["Presence", "States", "lowest_bit"]


class States(Table):
    """What became of a change at the tip `bit`. `carrier` is the last of its commits there."""

    DECLARED = {"change": Id, "bit": pl.Int32, "state": State, "carrier": pl.Int32}


class Presence:
    """For the commit numbered `seq`, the tips that reach it (`held`), those where it is in effect
    (`live`), and those where later work that does it again is in effect (`relanded`)."""

    def __init__(
        self, ancestry: Ancestry, commits: pl.DataFrame, links: Links, tips: Iterable[int]
    ) -> None:
        """`commits` needs the columns `id`, `seq` and `change`."""
        self.held = ancestry.reached_by(tips)
        self.live = self.held.copy()
        self.relanded: dict[int, int] = {}
        self._undone: dict[int, int] = {}
        reverts = _targets(commits, links, Relation.REVERTS)
        relands = _targets(commits, links, Relation.RELANDS)
        involved = {*reverts, *relands}.union(*reverts.values(), *relands.values())
        members = commits.filter(among("change", involved)).sort("seq", descending=True)
        self._replay(members["seq", "change"].rows(), reverts, relands)

    def _replay(
        self,
        members: list[tuple[int, str]],
        reverts: Mapping[str, set[str]],
        relands: Mapping[str, set[str]],
    ) -> None:
        """Go from the newest commit back, so that a revert which was reverted undoes nothing."""
        # For each change, the tips where a later commit reverts it, where such a revert is in
        # effect, where one of its reverts was reverted, and where it is done again.
        ever_reverted, reverted, restored, redone = (defaultdict(int) for _ in range(4))
        for seq, change in members:
            self.live[seq] &= ~reverted[change]
            # Where something was reverted twice over, to revert either revert brings it back.
            for target in reverts.get(change, ()):
                self.live[seq] &= ~restored[target]
            self._undone[seq], self.relanded[seq] = ever_reverted[change], redone[change]
            for target in reverts.get(change, ()):
                ever_reverted[target] |= self.held[seq]
                reverted[target] |= self.live[seq]
                for original in reverts.get(target, ()):
                    restored[original] |= self.live[seq]
            for target in relands.get(change, ()):
                redone[target] |= self.live[seq] | self.relanded[seq]

    def states(self, asked: pl.DataFrame) -> States:
        """`asked` has the `seq` and `change` of all of a change's commits, for each tip's `bit`."""
        places = list(zip(asked["seq"].to_list(), asked["bit"].to_list(), strict=True))

        def everywhere(sets: list[int]) -> pl.Series:
            return pl.Series([sets[seq] >> bit & 1 for seq, bit in places], dtype=pl.Int8) == 1

        def sparse(sets: dict[int, int]) -> pl.Series:
            bits = [sets.get(seq, 0) >> bit & 1 for seq, bit in places]
            return pl.Series(bits, dtype=pl.Int8) == 1

        flags = asked.select(
            "change",
            "bit",
            carrier=pl.when(everywhere(self.held)).then("seq"),
            live=everywhere(self.live),
            undone=sparse(self._undone),
            relanded=sparse(self.relanded),
        )
        changes = flags.group_by("change", "bit", maintain_order=True).agg(
            col("carrier").max(), col("live", "undone", "relanded").any()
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


def lowest_bit(sets: Iterable[int]) -> pl.Series:
    """For each set of tips the first, or null if it is empty."""
    return pl.Series([(s & -s).bit_length() - 1 for s in sets], dtype=pl.Int32).replace(-1, None)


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
