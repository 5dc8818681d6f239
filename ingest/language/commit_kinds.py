"""The kind of work that a message describes."""

import polars as pl

from ...graph.model import CommitKind, Relation
from ..schema import MessageKinds
from .rules import expand, rules

__all__ = ["commit_kinds"]


def commit_kinds(messages: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    """For each message, the first kind in kinds.toml that its subject matches, or null."""
    kinds = rules("kinds")
    opening = pl.col("message").str.head(400).str.to_lowercase()
    subject = opening.str.extract(expand(kinds["subject"]))

    def does(action: Relation) -> pl.Expr:
        return pl.col("key").is_in(mentions.filter("sure", action=action)["key"].implode())

    kind = pl.coalesce(
        pl.when(does(Relation.REVERTS) & ~does(Relation.RELANDS)).then(pl.lit(CommitKind.REVERT)),
        *(
            pl.when(pl.col("subject").str.contains(f"(?x){rule['match']}")).then(pl.lit(rule["is"]))
            for rule in kinds["kind"]
        ),
    )
    return MessageKinds.of(messages.with_columns(subject=subject).select("key", kind=kind))
