"""The later commits that mend or undo picked ones."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import polars as pl
from polars import col

from ..model import UNDOING, Relation, State
from ..schema import Changes, Commits, Corrections, Links
from ..snapshot import Snapshot
from ..table import among

__all__ = ["FollowUp", "find_follow_ups"]


@dataclass(frozen=True)
class FollowUp:
    """The commit `sha` fixes or reverts the commit `of`. If not `stated`, that is a guess."""

    sha: str
    subject: str | None
    relation: Relation
    of: str
    stated: bool
    probability: float


def find_follow_ups(
    snapshot: Snapshot, seqs: Iterable[int], has: Callable[[int], bool]
) -> list[FollowUp]:
    """The follow-ups of some commits, and theirs in turn, less those that the target `has`."""
    commits = snapshot.table(Commits)
    ties = _ties(snapshot)
    seen = set(commits["change"].gather(list(seqs)))
    found, latest = {}, seen.copy()
    while latest:
        rows = ties.filter(among("mended", latest), ~among("change", seen))
        rows = rows.unique("change", keep="first", maintain_order=True)
        latest = set(rows["change"])
        seen |= latest
        columns = ("seq", "sha", "title", "relation", "of", "stated", "probability")
        for seq, sha, title, relation, *rest in rows.select(columns).rows():
            if not has(seq):
                found[seq] = FollowUp(sha, title, Relation(relation), *rest)
    return [found[seq] for seq in sorted(found)]


def _ties(snapshot: Snapshot) -> pl.DataFrame:
    """Each commit that mends a change and was not itself reverted, the best evidence first."""
    commits = snapshot.table(Commits).drop_nulls("sha")
    undoing = among("relation", UNDOING)
    reverts = snapshot.table(Links).filter(undoing)
    reverts = reverts.select("relation", id="commit", origin="target", stated=True, probability=1.0)
    fixes = snapshot.table(Corrections).rename({"fix": "id"})
    fixes = fixes.with_columns(relation=pl.lit(Relation.FIXES)).select(reverts.columns)
    reverted = snapshot.table(Changes).filter(state=State.REVERTED)["id"]
    return (
        pl.concat([reverts, fixes])
        .join(commits.select("id", "seq", "sha", "title", "change", "main"), on="id")
        .join(commits.select(origin="id", of="sha", mended="change"), on="origin")
        .filter(~among("change", reverted))
        .sort(~col("main"), ~col("stated"), -col("probability"), "seq", "of", nulls_last=True)
    )
