"""The steps of linking that give commits their kinds."""

import polars as pl
from polars import col

from ....graph.model import CommitKind, Relation
from ....graph.schema import Tickets, Touches
from ....graph.table import among
from ..commits.history import LinkedHistory
from ..earlier import Earlier
from ..stages import CommitEntities, DescribedCommits, GroupedCommits
from ..tickets.names import TicketMentions
from .requests import brought_by_requests, judge_with_requests, request_title
from .rules import pattern
from .titles import Texts, lead_of
from .verdicts import GUESSED, STATED

__all__ = ["fix_leading_tickets", "link_kinds", "share_kinds"]

# These say what a commit does to others, so a port has them or not by its own message.
_NOT_SHARED = [CommitKind.MERGE, CommitKind.REVERT, CommitKind.RELAND]


def link_kinds(
    commits: DescribedCommits,
    touches: Touches,
    mentions: CommitEntities,
    history: LinkedHistory,
    earlier: Earlier,
) -> DescribedCommits:
    """Fill in each commit's kind, scope, headline and request, and whether it says it breaks."""
    brought = brought_by_requests(history)
    # A merge's message is also on its cherry-pick, which has files of its own.
    titled = pl.when(col("merge") | (col("files") > 0)).then(request_title(col("message")))
    texts = Texts.of(commits.with_columns(title=pl.coalesce(titled, "title")))
    verdicts = judge_with_requests(texts, touches, brought, earlier)
    verdicts = verdicts.join(brought, on="seq", how="left", maintain_order="left")

    def does(action: Relation) -> pl.Expr:
        return among("seq", mentions.filter("sure", action=action)["seq"])

    reverts = does(Relation.REVERTS) & ~does(Relation.RELANDS)
    # A revert that its authors call a fix is one. `ck:reverts` still says what it undoes.
    reverts &= ~(col("kind").eq_missing(CommitKind.FIX) & (col("certainty") == STATED))
    kind = (
        pl.when("merge").then(pl.lit(CommitKind.MERGE))
        .when(reverts).then(pl.lit(CommitKind.REVERT))
        .otherwise("kind")
    )  # fmt: skip
    untitled = col("merge") & col("kind").eq_missing(CommitKind.MERGE)
    rows = commits.with_columns(verdicts.drop("seq").get_columns())
    return DescribedCommits.of(
        rows.with_columns(
            kind=kind,
            certainty=pl.when(reverts).then(STATED).otherwise("certainty"),
            headline=pl.when(~untitled).then("headline"),
            breaking=col("breaking") & ~col("merge"),
            request=col("id").gather(col("request")),
        )
    )


def share_kinds(commits: GroupedCommits) -> GroupedCommits:
    """A port has its change's kind: the main line's, or else the surest. Guesses are marked."""
    own = among("kind", _NOT_SHARED).fill_null(False)
    copies = commits.filter(col("change").is_duplicated(), ~own)
    copies = copies.sort(
        col("kind").is_not_null(), col("main").fill_null(False), "certainty", -col("seq")
    )
    changes = copies.group_by("change").agg(
        shared=col("kind").last(), as_sure=col("certainty").last(), breaks=col("breaking").any()
    )
    rows = commits.join(changes, on="change", how="left", maintain_order="left")
    takes = ~own & ~(col("main").fill_null(False) & col("kind").is_not_null())
    certainty = pl.when(takes, col("shared").is_not_null()).then("as_sure").otherwise("certainty")
    return GroupedCommits.of(
        rows.with_columns(
            kind=pl.when(takes).then(pl.coalesce("shared", "kind")).otherwise("kind"),
            kind_guessed=certainty.eq_missing(GUESSED) & ~col("merge"),
            breaking=col("breaking") | (takes & col("breaks").fill_null(False)),
        )
    )


def fix_leading_tickets(
    mentions: TicketMentions, commits: GroupedCommits, tickets: Tickets
) -> TicketMentions:
    """A fix whose title begins with a ticket fixes it, unless that is a catch-all.

    A small edit may be guessed to be a fix for its size alone, so a guess must speak of a fault.
    """
    known = (col("certainty") > GUESSED) | col("message").str.contains(pattern("wording", "fault"))
    fixes = commits.filter(known, kind=CommitKind.FIX).select("seq", lead=lead_of(col("title")))
    # `Refs #12 --` says that it does not, and `[PR #12]` is the request that it ports.
    fixes = fixes.filter(~col("lead").str.contains(r"(?i)\b(?:refs?|pr) "))
    keys = col("lead").str.to_uppercase().str.extract_all(r"[A-Z][A-Z0-9]+-\d+|[A-Z]*#\d+")
    rows = mentions.join(
        fixes.select("seq", keys=keys), on="seq", how="left", maintain_order="left"
    )
    leads = col("keys").list.contains(col("name").str.to_uppercase())
    specific = ~among("target", tickets.filter("catch_all")["id"])
    action = pl.when(leads, specific).then(pl.lit(Relation.FIXES))
    return TicketMentions.of(rows.with_columns(action=pl.coalesce("action", action)))
