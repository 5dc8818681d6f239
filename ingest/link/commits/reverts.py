"""Reverts that name no commit, but a pull request, a ticket or nothing."""

import polars as pl

from ....graph.model import LinkKey, Relation
from ....graph.schema import Links
from ....graph.table import among
from ..stages import GroupedCommits
from .candidates import Candidate, Candidates, NamedCommits
from .merges import Digests
from .titles import Titles

__all__ = ["reverts_by_content", "reverts_by_request", "reverts_by_ticket"]

UNDO_DAYS = 30  # an exact undo that comes later, and does not say that it is one, is ordinary work

_REVERT_SUBJECT = r"(?i)^(\S+: )?revert"


def reverts_by_request(commits: GroupedCommits, titles: Titles) -> Links:
    """Reverts that name a pull request, each with the earlier merge or squash that landed it."""
    reverts = commits.select("repository", "seq", "id", number=titles["reverted"])
    landed = commits.select(
        "repository", "seq", "main", "merge", target="id", number=titles["request"]
    )
    pairs = reverts.drop_nulls("number").join(landed, on=["repository", "number"])
    pairs = pairs.filter(pl.col("seq_right") < pl.col("seq"))
    pairs = pairs.sort(~pl.col("main"), ~pl.col("merge"), "seq_right").unique("id", keep="first")
    return Links.of(
        pairs.with_columns(
            commit="id", relation=pl.lit(Relation.REVERTS), key=pl.lit(LinkKey.TICKET)
        )
    )


def reverts_by_ticket(
    commits: GroupedCommits, tickets: NamedCommits, candidates: Candidates
) -> Links:
    """Reverts that name only a ticket, each with the latest commit of it that they take out."""
    reverting = commits.filter(pl.col("subject").str.contains(_REVERT_SUBJECT))["id"]
    wanted = tickets.filter(among("commit", reverting))
    named = NamedCommits.of(tickets.join(wanted, on="name", how="semi"))
    taken = candidates.take(named["commit"])
    index = taken.index(named)
    links = []
    for id, names in wanted.group_by("commit").agg("name").iter_rows():
        revert = taken[id]
        earlier = {
            target.seq: target
            for name in names
            for file in revert.files
            for target in index.before(revert, name, file)
        }
        for _, target in sorted(earlier.items(), reverse=True):
            if _takes_out(revert, target) and taken.descends(revert, target):
                links.append((id, Relation.REVERTS, target.id, LinkKey.TICKET))
                break
    return Links.of_rows(links)


def _takes_out(revert: Candidate, target: Candidate) -> bool:
    """Whether it deletes about as many lines as the target added, in mostly the same files."""
    if revert.deleted is None or target.added is None:
        return False
    return (
        abs(revert.deleted - target.added) * 5 <= target.added and revert.overlap(target) >= 2 / 3
    )


def reverts_by_content(commits: GroupedCommits, digests: Digests, candidates: Candidates) -> Links:
    """Commits that put each file of a recent ancestor, or of all that it merged, back as it was."""
    edits = digests.join(commits.select("seq", "merge", commit="id"), on="seq")
    wanted = edits.filter(~pl.col("merge"), among("undoes", edits["does"]))
    named = edits.filter(among("does", wanted["undoes"])).with_columns(name="does")
    named = NamedCommits.of(named)
    taken = candidates.take(wanted["commit"], named["commit"])
    index = taken.index(named)
    links = []
    for id, name in wanted.select("commit", pl.col("undoes").cast(pl.String)).iter_rows():
        revert = taken[id]
        earlier = index.before(revert, name, None)
        target = next((other for other in earlier if taken.descends(revert, other)), None)
        if target and revert.days_after(target) <= UNDO_DAYS:
            links.append((id, Relation.REVERTS, target.id, LinkKey.CONTENT))
    return Links.of_rows(links)
