"""The kind of change that a message describes."""

import polars as pl

from ..schema import MessageKinds
from .rules import rules

__all__ = ["change_kinds"]


def change_kinds(messages: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    """For each message, the first kind in kinds.toml that its subject matches, or null."""
    kinds = rules("kinds")
    subject = pl.col("message").str.head(400).str.to_lowercase().str.extract(kinds["subject"])

    def does(action: str) -> pl.Expr:
        return pl.col("key").is_in(mentions.filter(action=action)["key"].implode())

    kind = pl.coalesce(
        pl.when(does("reverts") & ~does("relands")).then(pl.lit("revert")),
        *(
            pl.when(pl.col("subject").str.contains(f"(?x){rule['match']}")).then(pl.lit(rule["is"]))
            for rule in kinds["kind"]
        ),
    )
    return MessageKinds.of(messages.with_columns(subject=subject).select("key", kind=kind))
