"""A release or a branch as the target of cherry-picks."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

import polars as pl

from ..lines.versions import file_versions
from ..model import Relation
from ..repository import Trial
from ..schema import Commits, Links, Parents
from ..snapshot import Snapshot
from ..table import among
from ..views.presence import ancestry, presence_at
from .planning import Planner
from .prerequisites import Prerequisites

__all__ = ["Target"]

MOST_WITHOUT_MERGES = 30  # picks, in a history that has merges
MOST_PORTS = 10  # of a fix, that are tried


class Target:
    """The commit onto which others are picked. Commits are given by their `seq`."""

    def __init__(self, snapshot: Snapshot, tip: int) -> None:
        self._snapshot, self._commits = snapshot, snapshot.table(Commits)
        presence = presence_at(snapshot, [tip])
        in_effect = self._commits["change"].filter(pl.Series(presence.live) > 0)
        self._has = self._commits.select(among("change", in_effect)).to_series()
        # An ancestor's lines count even if it was reverted: the revert has lines of its own.
        self._prerequisites = Prerequisites(
            file_versions(snapshot), lambda seq: bool(presence.held[seq]) or self.has(seq)
        )
        self._parts: dict[int, list[int]] = {}

    def has(self, seq: int) -> bool:
        """Whether the commit, or a port of it, is in effect there."""
        return self._has[seq]

    def parts(self, seq: int) -> list[int]:
        """The commit itself, after all that it brought if it is a merge."""
        if seq not in self._parts:
            merges = [seq] if self._commits["merge"][seq] else []
            self._parts[seq] = [*ancestry(self._snapshot).brought_by(merges).get(seq, []), seq]
        return self._parts[seq]

    def port_that_applies(self, trial: Trial, fix: int) -> str | None:
        """The sha of a port of the fix, made for another branch, that applies alone."""
        row = self._commits.row(fix, named=True)
        members = self._commits.filter(change=row["change"], repository=row["repository"])
        if members["main"].sum() > 1:  # the change came in parts, so a port may be only one
            return None
        reverted = self._snapshot.table(Links).filter(relation=Relation.REVERTS)["target"]
        ports = members.filter(
            pl.col("seq") != fix, ~among("id", reverted), merge=False, main=False
        )
        shas = ports["sha"].head(MOST_PORTS)
        return next((sha for sha in shas if trial.pick([sha]).applied), None)

    def plan(self, trial: Trial, fixes: Sequence[int], most: int) -> list[int] | None:
        """At most so many picks, which end with the fix. None if none were found that apply.

        Commits of side branches may conflict with each other in any order. So failing those,
        it tries the merges that brought them, which hold the resolutions.
        """
        alone = trial.pick(self._commits["sha"].gather(list(fixes)).to_list())
        merges = self._merges_before(fixes[0]) if alone.stuck else {}
        if not merges:
            return self._plan(trial, fixes, most, {})
        picks = self._plan(trial, fixes, min(most, MOST_WITHOUT_MERGES), {})
        return picks or self._plan(trial, fixes, most, merges)

    def _plan(
        self, trial: Trial, fixes: Sequence[int], most: int, merges: dict[int, int]
    ) -> list[int] | None:
        shas = self._commits["sha"]
        seqs = {shas[seq]: seq for seq in fixes}

        def as_picks(found: Iterable[int], parts: list[int]) -> Iterator[str]:
            for seq in found:
                pick = merges.get(seq, seq)
                if seq not in parts and (merges or not self._commits["merge"][seq]):
                    seqs[shas[pick]] = pick
                    yield shas[pick]

        def prerequisites(sha: str, conflicts: Collection[str]) -> Iterator[str]:
            parts = self.parts(seqs[sha])
            yield from as_picks(self._prerequisites.of(parts, conflicts), parts)
            if merges and len(parts) > 1:
                # A merge may overwrite edits of the line that its own side never had.
                edits = [seq for seq in self._prerequisites.editors(conflicts) if seq in merges]
                yield from as_picks((seq for seq in edits if merges[seq] < seqs[sha]), parts)

        def built_on(sha: str, conflicts: Collection[str]) -> set[str]:
            parts = self.parts(seqs[sha])
            own = [seq for seq in parts if seq == parts[-1] or not self._commits["merge"][seq]]
            return set(as_picks(self._prerequisites.built_on(own, conflicts), parts))

        picks = Planner(trial, list(seqs), prerequisites, built_on, seqs.__getitem__, most).plan()
        return [seqs[sha] for sha in picks] if picks else None

    def _merges_before(self, fix: int) -> dict[int, int]:
        """For each commit that the target lacks, the merge that brought it to the fix's line.

        A commit of that line stands for itself. With no merge on the line, the result is empty.
        """
        line, seq = [], fix
        while (seq := self._first_parents.get(seq)) is not None and not self.has(seq):
            line.append(seq)
        merges = [seq for seq in line if self._commits["merge"][seq]]
        if not merges:
            return {}
        brought_by = ancestry(self._snapshot).merged_by([fix], merges)
        sides = {seq: merge for seq, merge in enumerate(brought_by) if merge is not None}
        return sides | {seq: seq for seq in line}

    @cached_property
    def _first_parents(self) -> dict[int, int | None]:
        parents = self._snapshot.table(Parents).unique("seq", keep="first")
        return dict(parents["seq", "parent_seq"].rows())
