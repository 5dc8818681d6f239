"""Commits that do earlier work again, but do not say so."""

from collections.abc import Iterator

import polars as pl

from ....graph.model import LinkKey, Relation
from ....graph.schema import Links
from ....graph.table import among
from ..stages import GroupedCommits
from .candidates import Candidate, Candidates, NamedCommits

__all__ = ["relands_by_patch", "relands_by_revert", "relands_by_rework"]

REWORK_DAYS = 90
SAME_PATCHES = 5  # how many earlier commits with its patch a commit is compared with


def relands_by_revert(reverts: Links) -> Links:
    """A revert of a revert re-lands what that one took out."""
    twice = reverts.join(reverts.select(target="commit", original="target"), on="target")
    return Links.of(
        twice.with_columns(
            relation=pl.lit(Relation.RELANDS), target="original", key=pl.lit(LinkKey.REVERT)
        )
    )


def relands_by_patch(work: GroupedCommits, candidates: Candidates) -> Links:
    """Commits that have the patch of an ancestor, and are another change."""
    same = work.select("id", "change", "patch").drop_nulls("patch")
    same = same.filter(pl.col("patch").is_duplicated())
    earlier = pl.col("id", "change").name.prefix("earlier_")
    same = same.with_columns(earlier)
    pairs = pl.concat(
        same.with_columns(pl.col("earlier_id", "earlier_change").shift(back).over("patch"))
        for back in range(1, SAME_PATCHES + 1)
    ).filter(pl.col("change") != pl.col("earlier_change"))
    taken = candidates.take(pairs["id"], pairs["earlier_id"])
    links = []
    for id, others in pairs.group_by("id").agg("earlier_id").iter_rows():
        commit = taken[id]
        targets = (taken[other] for other in others)
        target = taken.likeliest(commit, (t for t in targets if t.repository == commit.repository))
        if target and taken.descends(commit, target):
            links.append((id, Relation.RELANDS, target.id, LinkKey.PATCH))
    return Links.of_rows(links)


def relands_by_rework(
    reverts: Links, work: GroupedCommits, tickets: NamedCommits, candidates: Candidates
) -> Links:
    """The first commit after a revert with the subject, or else ticket and files, of its target."""
    subjects = work.select(commit="id", name="subject").filter(pl.col("name") != "")
    in_work = tickets.filter(among("commit", work["id"]))
    found: dict[str, tuple[str, LinkKey]] = {}
    for key, named in ((LinkKey.SUBJECT, subjects), (LinkKey.TICKET_AND_FILES, in_work)):
        reworks = _reworks(reverts, NamedCommits.of(named), candidates, key)
        for _, rework, original in sorted(reworks):
            found.setdefault(original, (rework, key))
    return Links.of_rows(
        (rework, Relation.RELANDS, original, key) for original, (rework, key) in found.items()
    )


def _reworks(
    reverts: Links, named: NamedCommits, candidates: Candidates, key: LinkKey
) -> Iterator[tuple[int, str, str]]:
    """The seq and id of the first rework of each revert, name and file, and the original's id."""
    lost = reverts.select("target", revert="commit").join(
        named, left_on="target", right_on="commit"
    )
    named = NamedCommits.of(named.join(lost, on="name", how="semi"))
    taken = candidates.take(lost["revert"], named["commit"])
    index = taken.index(named)
    for target, reverted_by, name in lost.iter_rows():
        original, revert = taken[target], taken[reverted_by]
        for file in original.files:
            for later in index.after(revert, name, file):
                if (
                    later is not original
                    and later.days_after(revert) <= REWORK_DAYS
                    and (key == LinkKey.SUBJECT or _alike(later, original))
                    and taken.descends(later, revert)
                ):
                    yield later.seq, later.id, original.id
                    break


def _alike(one: Candidate, other: Candidate) -> bool:
    """Whether two commits share half their files, and neither adds thrice as much as the other."""
    fewer, more = sorted((commit.added or 0) + 5 for commit in (one, other))
    return more <= 3 * fewer and one.overlap(other) >= 1 / 2
