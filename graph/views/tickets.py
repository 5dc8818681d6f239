"""A ticket's work: what was done for it, and what became of that."""

from dataclasses import dataclass

import polars as pl
from polars import col

from ..model import Kind, Relation
from ..schema import Commits, Links, Tickets, Work
from ..snapshot import Snapshot
from ..table import among
from .presence import Outcomes, outcomes
from .scope import commit_table, row_of
from .search import resolve

__all__ = ["Reversal", "TicketWork", "ticket_work"]


@dataclass(frozen=True)
class Reversal:
    """A commit that was taken out, the commits that did so, and those that brought it back."""

    commit: str
    reverted_by: list[str]
    relanded_by: list[str]


@dataclass(frozen=True)
class TicketWork:
    """Commits, releases and tickets are given by their ids."""

    id: str
    name: str
    url: str | None
    catch_all: bool
    commits: Commits  # with their ports; merges only if the ticket has nothing else
    merges: Commits  # the others
    changes: Outcomes
    reversals: list[Reversal]


def ticket_work(snapshot: Snapshot, name: str) -> TicketWork:
    """The work done for the ticket that `name` means."""
    id = resolve(snapshot, name, kinds=[Kind.TICKET])
    ticket = row_of(snapshot, Tickets, id)
    own = commit_table(snapshot).filter(
        among("id", snapshot.table(Work).filter(ticket=id)["commit"])
    )
    only_merges_it = col("merge") & ~col("merge").all()
    commits = Commits.of(own.filter(~only_merges_it))
    changes = outcomes(snapshot, commits)
    return TicketWork(
        id=id,
        name=ticket["name"],
        url=ticket["url"],
        catch_all=ticket["catch_all"],
        commits=commits,
        merges=Commits.of(own.filter(only_merges_it)),
        changes=changes,
        reversals=_reversals(snapshot.table(Links), changes["id"]),
    )


def _reversals(links: Links, commits: pl.Series) -> list[Reversal]:
    def acting(relation: Relation) -> dict[str, list[str]]:
        rows = links.filter(among("target", commits), relation=relation)
        return dict(rows.group_by("target").agg(col("commit").sort()).rows())

    reverts, relands = acting(Relation.REVERTS), acting(Relation.RELANDS)
    reverting = set(links.filter(relation=Relation.REVERTS)["commit"])
    return [
        Reversal(id, reverts[id], relands.get(id, []))
        for id in commits
        if id in reverts and id not in reverting
    ]
