"""Where a snapshot's changes are in effect, and what became of them."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl
from polars import col

from ..ancestry import Ancestry
from ..model import Kind, State
from ..presence import Presence, States, inclusions
from ..schema import Changes, Commits, Links, Parents, Refs, Shipments
from ..snapshot import Snapshot, per_snapshot
from ..table import Id, among
from .packages import first_shipments
from .scope import commit_table

__all__ = [
    "Arrival", "BranchStates", "Outcomes", "ancestry", "arrivals", "branch_states", "history_of",
    "numbered_refs", "outcomes", "presence_at", "presence_in_refs", "with_ports",
]  # fmt: skip


class Outcomes(Commits):
    """One commit for each change, with what became of the change."""

    DECLARED = {
        "state": State,  # on the main line
        "shipped": Id,  # the first release in which it is in effect
        "shipped_as": Id,  # the commit that took it there, if that is another one
    }


class BranchStates(States):
    """What became of a change on a branch. `commit` is the last of its commits there."""

    DECLARED = {"branch": Id, "commit": Id, "main": pl.Boolean, "maintained": pl.Boolean}


@dataclass(frozen=True)
class Arrival:
    """A release that got some work: the commits that are new in it, and how many changes it has."""

    release: str
    commits: list[str]
    changes: int


@per_snapshot
def ancestry(snapshot: Snapshot) -> Ancestry:
    return Ancestry(snapshot.table(Parents, "seq", "parent_seq"), snapshot.table(Commits).height)


def history_of(snapshot: Snapshot, seq: int) -> pl.Series:
    """For each commit, whether it is this one or one of its ancestors."""
    return pl.Series(ancestry(snapshot).reached_by([seq]), dtype=pl.Int8) == 1


def presence_at(snapshot: Snapshot, tips: Iterable[int]) -> Presence:
    return Presence(ancestry(snapshot), snapshot.table(Commits), snapshot.table(Links), tips)


@per_snapshot
def numbered_refs(snapshot: Snapshot) -> pl.DataFrame:
    """The refs with their `bit`: releases, oldest first, then pre-releases, then branches."""
    order = [col("kind") != Kind.RELEASE, ~col("ships"), col("prerelease")]
    return snapshot.table(Refs).sort(order, maintain_order=True).with_row_index("bit")


@per_snapshot
def presence_in_refs(snapshot: Snapshot) -> Presence:
    """The presence of every commit in `numbered_refs`."""
    return presence_at(snapshot, numbered_refs(snapshot)["seq"])


def with_ports(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """Every commit of these commits' changes."""
    return commit_table(snapshot).filter(among("change", commits["change"]))


def outcomes(snapshot: Snapshot, commits: pl.DataFrame, paths: Iterable[str] = ()) -> Outcomes:
    """For each change of these commits, the first of them, the main line's if there is one.

    Of a change's packages, one that ships any of `paths` gives its release.
    """
    leads = commits.sort("main", "seq", descending=[True, False], nulls_last=True)
    leads = leads.unique("change", keep="first").sort("seq")
    states = snapshot.table(Changes, "id", "state").rename({"id": "change"})
    shipments = first_shipments(snapshot, leads["change"], paths)
    shipments = shipments.select("change", shipped="release", shipped_as="commit")
    rows = leads.join(states, on="change", maintain_order="left")
    rows = rows.join(shipments, on="change", how="left", maintain_order="left")
    is_port = col("release").ne_missing(col("shipped")) & col("shipped_as").ne(col("id"))
    by_another = pl.when(is_port).then("shipped_as")
    return Outcomes.of(rows.with_columns(shipped_as=by_another))


def arrivals(snapshot: Snapshot, changes: Outcomes) -> list[Arrival]:
    """The first release of each of these changes and of each of their ports, the earliest first.

    The releases of a change's other packages come after those.
    """
    commits, members = commit_table(snapshot), with_ports(snapshot, changes)
    own = among("change", members["change"])
    including = inclusions(commits, snapshot.table(Links)).filter(own)
    carriers = pl.concat([members["seq", "change"], including["seq", "change"]])
    shipments = snapshot.table(Shipments).filter(own)
    shipments = shipments.select(
        "release", "change", "commit", first=col("change").is_first_distinct()
    )
    ports = carriers.join(commits, on="seq").select("release", "change", commit="id", first=True)
    firsts = pl.concat([shipments, ports]).drop_nulls()
    if firsts.is_empty():
        return []
    live, in_effect = presence_in_refs(snapshot).live, dict.fromkeys(members["change"], 0)
    for seq, change in members["seq", "change"].rows():
        in_effect[change] |= live[seq]
    refs = numbered_refs(snapshot).select("bit", "date", release="id")
    firsts = refs.join(firsts, on="release").sort(~col("first"), "date", "bit")
    found = []
    for rows in firsts.partition_by("release"):
        release, bit = rows["release", "bit"].row(0)
        there = {change for change, tips in in_effect.items() if tips >> bit & 1}
        if new := sorted({id for change, id in rows["change", "commit"].rows() if change in there}):
            found.append(Arrival(release, new, len(there)))
    return found


def branch_states(snapshot: Snapshot, commits: pl.DataFrame) -> BranchStates:
    """The state of these commits' changes on each branch.

    The main line comes first, then release branches and then the others, each newest first.
    """
    members = with_ports(snapshot, commits)
    branches = numbered_refs(snapshot).filter(
        among("repository", members["repository"]), kind=Kind.BRANCH
    )
    # An old release branch may have the latest commit.
    series = col("name").str.extract_all(r"\d{1,9}").cast(pl.List(pl.Int32))
    series = pl.when("maintained").then(series)
    branches = branches.sort("main", "maintained", series, "date", "id", descending=True)
    branches = branches.select(col("bit").cast(pl.Int32), "main", "maintained", branch="id")
    states = presence_in_refs(snapshot).states(branches.join(members["seq", "change"], how="cross"))
    rows = branches.join(states, on="bit", maintain_order="left_right")
    return BranchStates.of(
        rows.with_columns(commit=commit_table(snapshot)["id"].gather(rows["carrier"]))
    )
