"""The commits that fixes blame in their messages."""

import polars as pl
from polars import col

from ....graph.ancestry import Ancestry
from ....graph.model import LinkKey, Relation
from ....graph.schema import Corrections, Links
from ....graph.table import among
from ...model import BLAMED
from ..stages import GroupedCommits
from ..tickets.names import TicketMentions

__all__ = ["link_statements"]

MOST_OF_A_TICKET = 5  # changes; to blame a ticket with more says too little
MOST_OF_A_MERGE = 50  # commits; a merge that brought more stands for itself


def link_statements(
    links: Links, mentions: TicketMentions, commits: GroupedCommits, ancestry: Ancestry
) -> tuple[Links, Corrections]:
    """`links` with those to the work of blamed tickets, and every origin that is stated."""
    by_ticket = _blamed_work(mentions, commits).join(
        links.filter(relation=Relation.FIXES), on=["commit", "target"], how="anti"
    )
    named = links.filter(relation=Relation.FIXES).select("commit", "target", blamed="target")
    stated = pl.concat([named, by_ticket]).join(
        commits.select("seq", "merge", target="id"), on="target", maintain_order="left"
    )
    stated = _with_merged_commits(stated, commits, ancestry)
    stated = stated.select("blamed", fix="commit", origin=commits["id"].gather(stated["seq"]))
    stated = stated.unique(["fix", "origin"], keep="first", maintain_order=True)
    stated = stated.with_columns(stated=True, probability=1 / pl.len().over("fix", "blamed"))
    new = by_ticket.with_columns(relation=pl.lit(Relation.FIXES), key=pl.lit(LinkKey.TICKET))
    return Links.of(pl.concat([links, Links.of(new)]).sort(pl.all())), Corrections.of(stated)


def _blamed_work(mentions: TicketMentions, commits: GroupedCommits) -> pl.DataFrame:
    """For "regression from #123", the earlier commits whose subjects name that ticket.

    Only if there are none do those count that name it in their bodies.
    """
    blames = mentions.filter(action=BLAMED).select("commit", "seq", blamed="target").unique()
    work = (
        mentions.filter(among("target", blames["blamed"]), col("action").ne_missing(BLAMED))
        .join(commits.select("seq", "subject", "change", "main"), on="seq")
        .select(
            "change",
            "main",
            blamed="target",
            target="commit",
            target_seq="seq",
            in_subject=col("start") < col("subject").str.len_chars().fill_null(0),
        )
    )
    statement = ["commit", "blamed"]
    pairs = blames.join(work, on="blamed").filter(col("target_seq") < col("seq"))
    pairs = pairs.filter(col("in_subject") == col("in_subject").max().over(statement))
    pairs = pairs.filter(col("main").eq_missing(col("main").max().over(statement)))
    pairs = pairs.sort("seq", "target_seq").unique(
        [*statement, "change"], keep="first", maintain_order=True
    )
    pairs = pairs.filter(pl.len().over(statement) <= MOST_OF_A_TICKET)
    return pairs.select("commit", "target", "blamed")


def _with_merged_commits(
    stated: pl.DataFrame, commits: GroupedCommits, ancestry: Ancestry
) -> pl.DataFrame:
    """Put the `seq` of each commit that a merge brought in the place of the merge's."""
    merges = commits["merge"].to_list()
    parts = {
        merge: [seq for seq in brought if not merges[seq]]
        for merge, brought in ancestry.brought_by(set(stated.filter("merge")["seq"])).items()
    }
    parts = {merge: seqs for merge, seqs in parts.items() if 0 < len(seqs) <= MOST_OF_A_MERGE}
    seqs = pl.Series([parts.get(seq, [seq]) for seq in stated["seq"]], dtype=pl.List(pl.Int32))
    return stated.with_columns(seq=seqs).explode("seq")
