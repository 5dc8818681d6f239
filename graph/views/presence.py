"""Which releases and branches hold a change, once its ports and reverts are counted.

A set of tips (the newest commits of releases and branches) is an integer, with one bit for each.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

import polars as pl
from polars import col

from ..snapshot import Snapshot, per_snapshot
from ..table import among

__all__ = ["STATES", "Presence", "first_release", "in_refs", "refs", "trusted_events", "version"]

STATES = ("present", "re-landed", "reverted", "re-land only", "absent")


class Presence:
    """For the commit numbered `seq`, the tips that reach it and those where it is in effect."""

    def __init__(self, snapshot: Snapshot, tips: Sequence[int]) -> None:
        self.held = held = [0] * snapshot.table("commits").height
        for bit, tip in enumerate(tips):
            held[tip] |= 1 << bit
        for child, parent in zip(*_edges(snapshot), strict=True):
            held[parent] = held[parent] | held[child] if held[parent] else held[child]
        self.live = live = held.copy()
        self._undone: dict[int, int] = defaultdict(int)
        # Newest first, so that a revert which was itself reverted undoes nothing.
        for target, revert in _linked(snapshot, "reverts"):
            live[target] &= ~live[revert]
            self._undone[target] |= held[revert]
        self.relanded: dict[int, int] = defaultdict(int)
        for target, reland in _linked(snapshot, "relands"):
            self.relanded[target] |= live[reland] | self.relanded[reland]

    def in_effect(self, seqs: Iterable[int]) -> int:
        """The tips where any of these commits is in effect."""
        return reduce(or_, (self.live[seq] for seq in seqs), 0)

    def state(self, seqs: Sequence[int], bit: int) -> str:
        """What became, at one tip, of the change that these commits make."""
        undone, relanded = (
            any(tips.get(seq, 0) >> bit & 1 for seq in seqs)
            for tips in (self._undone, self.relanded)
        )
        if self.in_effect(seqs) >> bit & 1:
            return "re-landed" if undone else "present"
        if self.carrier(seqs, bit) is None:
            return "re-land only" if relanded else "absent"
        return "re-landed" if relanded else "reverted"

    def carrier(self, seqs: Sequence[int], bit: int) -> int | None:
        """The last of these commits that one tip reaches."""
        return max((seq for seq in seqs if self.held[seq] >> bit & 1), default=None)


@per_snapshot
def _edges(snapshot: Snapshot) -> tuple[list[int], list[int]]:
    edges = snapshot.table("parents", "seq", "parent_seq").drop_nulls().sort("seq").reverse()
    return edges["seq"].to_list(), edges["parent_seq"].to_list()


def _linked(snapshot: Snapshot, relation: str) -> list[tuple[int, int]]:
    """Pairs of a target and a later commit that acts on it, through the ports of both."""
    commits = snapshot.table("commits").select("id", "seq", "change")
    links = snapshot.table("links").filter(relation=relation)
    involved = commits.filter(among("id", pl.concat([links["commit"], links["target"]])))
    members = commits.filter(among("change", involved["change"]))
    for end in ("target", "commit"):
        ends = involved.join(members, on="change").select(col("id").alias(end), "seq_right")
        links = links.join(ends.rename({"seq_right": f"{end}_seq"}), on=end)
    pairs = links.select(target="target_seq", commit="commit_seq").unique()
    if relation == "reverts":
        # Where something was reverted twice over, to revert either revert brings it back.
        twins = pairs.join(pairs, on="target").select(target="commit", twin="commit_right")
        pairs = pl.concat(
            [pairs, pairs.join(twins, on="target").select(target="twin", commit="commit")]
        )
    pairs = pairs.unique().filter(col("commit") > col("target"))
    return pairs.sort("target", "commit", descending=True).rows()


@per_snapshot
def refs(snapshot: Snapshot) -> pl.DataFrame:
    """The refs with their `bit`: releases, oldest first, then pre-releases, then branches."""
    order = [col("kind") != "release", ~col("ships"), col("prerelease").fill_null(False)]
    known = snapshot.table("refs").drop_nulls("seq")
    return known.sort(order, maintain_order=True).with_row_index("bit")


def version(tag: str) -> tuple[str, list[int]]:
    """A tag's prefix and its numbers."""
    return re.split(r"\d", tag)[0], [int(n) for n in re.findall(r"\d{1,20}", tag)]


@per_snapshot
def in_refs(snapshot: Snapshot) -> Presence:
    """The presence of every commit in `refs`."""
    return Presence(snapshot, refs(snapshot)["seq"].to_list())


def first_release(snapshot: Snapshot, tips: int) -> int | None:
    """The bit of the first release among some of `refs`."""
    bit = (tips & -tips).bit_length() - 1
    return bit if tips and refs(snapshot).item(bit, "ships") else None


@per_snapshot
def trusted_events(snapshot: Snapshot) -> pl.DataFrame:
    """What happened to flags and APIs, in order. Where the code says, the text has no vote."""
    in_code = col("evidence") != "text"
    events = snapshot.table("events").filter(in_code | ~in_code.any().over("symbol"))
    commits = snapshot.table("commits").select("seq", "change", commit="id")
    alive = ~col("action").is_in(["removes", "renames-from"])
    events = events.join(commits, on="commit").with_columns(alive=alive)
    return events.sort("seq", "symbol", "alive", "action")
