"""A ticket's work: what was done for it, and what became of that."""

from dataclasses import dataclass
from enum import StrEnum

import polars as pl
from polars import col

from ...model import Kind, Relation, State
from ...schema import Commits, Links, Shipments, Tickets, Work
from ...snapshot import Snapshot
from ...table import among
from ..names.resolve import resolve
from ..presence import Arrival, Outcomes, arrivals, outcomes
from ..scope import commit_table, row_of

__all__ = ["Reversal", "TicketOutcome", "TicketWork", "ticket_work"]


class TicketOutcome(StrEnum):
    """What became of a ticket's work on the main line."""

    LANDED = "landed"
    RELANDED = "reverted and re-landed"
    PARTLY_REVERTED = "partly reverted"
    REVERTED = "reverted"
    ELSEWHERE = "not on the main line"
    UNKNOWN = "unknown"  # only a text has it, and a text shows no branches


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
    outcome: TicketOutcome
    releases: list[Arrival]  # each that first had one of `efforts` or a port, the earliest first
    releases_unknown: bool  # some of the work is in no package that has release tags
    commits: Commits  # with their ports; merges only if the ticket has nothing else
    merges: Commits  # the others
    changes: Outcomes
    efforts: Outcomes  # the changes, less those that only revert others of them
    reversals: list[Reversal]

    @property
    def first_release(self) -> str | None:
        """The earliest release in which any of the work is in effect."""
        return self.releases[0].release if self.releases else None


def ticket_work(snapshot: Snapshot, name: str) -> TicketWork:
    """The work done for the ticket that `name` means."""
    id = resolve(snapshot, name, kinds=[Kind.TICKET])
    ticket = row_of(snapshot, Tickets, id)
    own = commit_table(snapshot).filter(
        among("id", snapshot.table(Work).filter(ticket=id)["commit"])
    )
    is_mere_merge = col("merge") & ~col("merge").all()
    commits = Commits.of(own.filter(~is_mere_merge))
    links = snapshot.table(Links)
    # The links from one of the ticket's commits to another.
    inner = links.filter(among("target", commits["id"])).join(
        commits.select("change", commit="id"), on="commit"
    )
    # A port of a whole pull request is no further change.
    whole_ports = inner.filter(relation=Relation.INCLUDES)["change"]
    changes = outcomes(snapshot, commits.filter(~among("change", whole_ports)))
    undoing = inner.filter(relation=Relation.REVERTS)
    efforts = Outcomes.of(changes.filter(~among("change", undoing["change"])))
    # A revert of work that never shipped ships nothing, unless it brings other work back.
    unshipped = commits.join(changes.filter(col("shipped").is_null()), on="change", how="semi")
    ships_nothing = among("change", undoing.filter(among("target", unshipped["id"]))["change"])
    ships_nothing &= ~among("change", inner.filter(relation=Relation.RELANDS)["change"])
    changes = changes.with_columns(pl.when(~ships_nothing).then(col("shipped", "shipped_as")))
    partly_reverted = links.filter(
        among("target", efforts["id"]),
        among("commit", commit_table(snapshot).filter("main")["id"]),
        relation=Relation.PARTLY_REVERTS,
    )
    return TicketWork(
        id=id,
        name=ticket["name"],
        url=ticket["url"],
        catch_all=ticket["catch_all"],
        outcome=_outcome(set(efforts["state"]), in_part=not partly_reverted.is_empty()),
        releases=arrivals(snapshot, efforts),
        releases_unknown=snapshot.table(Shipments)
        .filter(among("change", efforts["change"]))["unknown"]
        .any(),
        commits=commits,
        merges=Commits.of(own.filter(is_mere_merge)),
        changes=Outcomes.of(changes),
        efforts=efforts,
        reversals=_reversals(links, changes["id"]),
    )


def _outcome(states: set[str | None], *, in_part: bool) -> TicketOutcome:
    standing = states & {State.PRESENT, State.RELANDED, State.RELAND_ONLY}
    if State.REVERTED in states or in_part:
        return TicketOutcome.PARTLY_REVERTED if standing else TicketOutcome.REVERTED
    if standing:
        return TicketOutcome.RELANDED if State.RELANDED in states else TicketOutcome.LANDED
    return TicketOutcome.ELSEWHERE if State.ABSENT in states else TicketOutcome.UNKNOWN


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
