"""The commits that do each ticket's work."""

import polars as pl
from polars import col

from ....graph.model import Relation, Tie
from ....graph.schema import Links, Tickets, Work
from ....graph.table import among
from ..commits.history import LinkedHistory
from ..stages import GroupedCommits
from .names import TicketMentions

__all__ = ["first_tickets", "link_work"]

# Commits with more tickets than this between them share a key by accident, and pass none on.
MAX_TICKETS_OF_A_CHANGE = 50


def link_work(
    mentions: TicketMentions, commits: GroupedCommits, links: Links, history: LinkedHistory
) -> Work:
    """The commits that name a ticket, those that its pull request's merge brought, and ports.

    A commit's tickets are in that order, and those that it names are in the message's.
    """
    named = mentions.sort("seq", "start", "target").select("seq", ticket="target")
    named = named.unique(maintain_order=True)
    requests = named.unique("seq", keep="first").join(commits.filter("merge"), on="seq", how="semi")
    brought = commits.select("seq", merge=history.merged_by_any(requests["seq"]))
    merged = brought.join(requests.rename({"seq": "merge"}), on="merge").drop("merge")
    copies = commits.filter(~col("merge"), col("change").is_duplicated()).select("seq", "change")
    changes = pl.concat([named, merged]).join(copies, on="seq").select("change", "ticket").unique()
    changes = changes.filter(pl.len().over("change") <= MAX_TICKETS_OF_A_CHANGE)
    ported = copies.join(changes, on="change").drop("change")
    seqs = commits.filter(~col("merge")).select("id", "seq")
    included = links.filter(relation=Relation.INCLUDES).join(seqs, left_on="target", right_on="id")
    included = included.join(pl.concat([named, merged, ported]), on="seq").select(
        "commit", "ticket"
    )
    included = included.join(seqs, left_on="commit", right_on="id").select("seq", "ticket")
    ported = pl.concat([ported, included]).sort("ticket")
    ties = {Tie.NAMED: named, Tie.MERGED: merged, Tie.PORTED: ported}
    work = pl.concat(rows.with_columns(tie=pl.lit(tie)) for tie, rows in ties.items())
    work = work.unique(["seq", "ticket"], keep="first", maintain_order=True)
    work = work.sort("seq", maintain_order=True)
    return Work.of(work.with_columns(commit=commits["id"].gather(work["seq"])))


def first_tickets(commits: GroupedCommits, work: Work, tickets: Tickets) -> pl.Series:
    """For each commit, the first of its tickets that is no catch-all."""
    real = work.filter(~among("ticket", tickets.filter("catch_all")["id"]))
    first = real.unique("commit", keep="first")
    return commits["id"].replace_strict(
        first["commit"], first["ticket"], default=None, return_dtype=pl.String
    )
