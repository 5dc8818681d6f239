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
# A forge writes its own subject, and the title of the pull request on the next line of text.
_TITLE_LINES = r"\AMerged? (?:pull request #|in |branch ).*\n\s*.*|\A.*"


def link_work(
    mentions: TicketMentions, commits: GroupedCommits, links: Links, history: LinkedHistory
) -> Work:
    """The commits that name a ticket, those that its pull request's merge brought, and ports.

    A commit's tickets are in that order, and those that it names are in the message's.
    """
    named = mentions.sort("seq", "start", "target").select("seq", ticket="target")
    named = named.unique(maintain_order=True)
    requests = _tickets_of_merges(mentions, commits)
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


def _tickets_of_merges(mentions: TicketMentions, commits: GroupedCommits) -> pl.DataFrame:
    """The first `ticket` of each merge and, for a pull request, all in its title or fixed.

    The rest of a merge's message may list the tickets of single commits.
    """
    merges = commits.filter("merge").select(
        "seq",
        is_request=among("id", commits["request"].drop_nulls()),
        title_end=col("message").str.extract(_TITLE_LINES, 0).str.len_chars(),
    )
    rows = mentions.join(merges, on="seq").sort("seq", "start", "target")
    own = (col("start") < col("title_end")) | (col("action") == Relation.FIXES)
    rows = rows.filter(col("seq").is_first_distinct() | (col("is_request") & own))
    return rows.select("seq", ticket="target").unique(maintain_order=True)


def first_tickets(commits: GroupedCommits, work: Work, tickets: Tickets) -> pl.Series:
    """For each commit, the first of its tickets that is no catch-all."""
    real = work.filter(~among("ticket", tickets.filter("catch_all")["id"]))
    first = real.unique("commit", keep="first")
    return commits["id"].replace_strict(
        first["commit"], first["ticket"], default=None, return_dtype=pl.String
    )
