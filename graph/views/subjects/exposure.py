"""Whether a release or a branch has a bug, given its fix and its possible origins."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import polars as pl

from ...model import UNDOING, State
from ...paths import is_product
from ...presence import Presence
from ...schema import Commits, Hunks, Links
from ...snapshot import Snapshot
from ...table import among

__all__ = ["Cause", "Exposure", "Flaw", "Verdict", "blaming_reverts", "verdicts", "verdicts_at"]

SURE = 0.9  # how probable a verdict must be

_IN_EFFECT = (State.PRESENT, State.RELANDED, State.RELAND_ONLY)

# The probability that each commit, by its `seq`, is one cause of a bug. What is missing from a sum
# of 1 is the chance that it is none of them. An author may state several causes.
Cause = Mapping[int, float]


class Flaw(NamedTuple):
    """What `verdicts` takes to know of one bug."""

    fixes: Sequence[int]
    causes: Sequence[Cause]
    base: int | None


class Exposure(StrEnum):
    AFFECTED = "affected"
    FIXED = "fixed"
    NEVER_AFFECTED = "never affected"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Verdict:
    """How one tip stands to a bug. Commits are given by their ids."""

    state: Exposure
    fixed_by: list[str]  # its commits of the fix, which may be ports; of a part, if it is not fixed
    origin: str | None  # its commit of the likeliest origin that is in effect there
    probability: float  # that an origin is in effect there
    fix_reverted: bool
    origin_reverted: bool


def blaming_reverts(links: Links) -> pl.DataFrame:
    """The reverts that say their target is at fault. A re-land undoes a revert, and blames none."""
    undoing = links.filter(among("relation", UNDOING))
    return undoing.filter(~among("target", undoing["commit"]))


def verdicts(
    snapshot: Snapshot,
    presence: Presence,
    bits: Sequence[int],
    fixes: Sequence[int],
    causes: Sequence[Cause],
    base: int | None = None,
) -> list[Verdict]:
    """One for each of `presence`'s tips in `bits`. It takes all of `fixes` to fix the bug.

    `base` is a commit that surely has the bug, such as the fix's parent. All are given by `seq`.
    """
    return _all_verdicts(snapshot, presence, bits, [Flaw(fixes, causes, base)])


def verdicts_at(
    snapshot: Snapshot, presence: Presence, bit: int, flaws: Sequence[Flaw]
) -> list[Verdict]:
    """How one tip stands to each of many bugs."""
    return _all_verdicts(snapshot, presence, [bit], flaws) if flaws else []


def _all_verdicts(
    snapshot: Snapshot, presence: Presence, bits: Sequence[int], flaws: Sequence[Flaw]
) -> list[Verdict]:
    """For each bug, a verdict for each tip."""
    commits = snapshot.table(Commits)
    involved = [{*fixes, *(seq for cause in causes for seq in cause)} for fixes, causes, _ in flaws]
    change_of = dict(commits[sorted(set().union(*involved))]["seq", "change"].rows())
    members = commits.filter(among("change", change_of.values())).select("seq", "change")
    tips = pl.DataFrame({"bit": bits}, {"bit": pl.Int32})
    states = presence.states(tips.join(members, how="cross"))
    states = states.with_columns(carrier=commits["id"].gather(states["carrier"]))
    found = {(change, bit): (state, id) for change, bit, state, id in states.iter_rows()}
    writers = _last_writers(snapshot, [seq for flaw in flaws for seq in flaw.fixes])

    def has_files(fixes: Sequence[int], bit: int) -> bool:
        earlier = {seq for fix in fixes for seq in writers.get(fix, ())} - set(fixes)
        return bool(earlier) and all(presence.held[seq] >> bit & 1 for seq in earlier)

    return [
        _verdict(
            {seq: found[change_of[seq], bit] for seq in seqs},
            fixes,
            causes,
            has_base=base is not None and bool(presence.held[base] >> bit & 1),
            has_files=has_files(fixes, bit),
        )
        for (fixes, causes, base), seqs in zip(flaws, involved, strict=True)
        for bit in bits
    ]


def _last_writers(snapshot: Snapshot, fixes: Sequence[int]) -> dict[int, list[int]]:
    """For each fix, the commits that made the versions of the product's files that it changes."""
    hunks = snapshot.table(Hunks, "version", "seq", "path", "before")
    changed = hunks.filter(among("seq", fixes)).filter(is_product(pl.col("path")))
    made = changed.join(hunks.select(before="version", writer="seq"), on="before")
    return dict(made.group_by("seq").agg("writer").rows())


def _verdict(
    states: Mapping[int, tuple[State, str | None]],
    fixes: Sequence[int],
    causes: Sequence[Cause],
    *,
    has_base: bool,
    has_files: bool,
) -> Verdict:
    live = {seq for seq, (state, _) in states.items() if state in _IN_EFFECT}
    reverted = {seq for seq, (state, _) in states.items() if state == State.REVERTED}
    present = max((_share(cause, live) for cause in causes), default=0)
    absent = min((_share(cause, cause.keys() - live) for cause in causes), default=0)
    origin_reverted = any(_share(cause, reverted) > 0.5 for cause in causes)
    # A tip with the very code that is fixed has the bug, unless it lacks a likely origin.
    if has_files:
        lacked = [_share(cause, cause.keys() - live) for cause in causes if cause]
        present = max(1 - min(lacked, default=1), 0)
    if has_base and not origin_reverted:
        present, absent = 1, 0
    if fixes and live.issuperset(fixes):
        state = Exposure.FIXED
    elif present >= SURE:
        state = Exposure.AFFECTED
    else:
        state = Exposure.NEVER_AFFECTED if absent >= SURE else Exposure.UNKNOWN
    held = [(share, seq) for cause in causes for seq, share in cause.items() if seq in live]
    return Verdict(
        state=state,
        fixed_by=list(dict.fromkeys(id for seq in fixes if seq in live and (id := states[seq][1]))),
        origin=states[max(held)[1]][1] if held and state == Exposure.AFFECTED else None,
        probability=round(min(present, 1), 3),
        fix_reverted=not reverted.isdisjoint(fixes),
        origin_reverted=origin_reverted,
    )


def _share(cause: Cause, seqs: Iterable[int]) -> float:
    return sum(cause.get(seq, 0) for seq in seqs)
