"""Each commit's row: what its header, message, diff and people say of it."""

import polars as pl

from ..facts import Facts

__all__ = ["describe_commits"]


def describe_commits(
    commits: pl.DataFrame,
    facts: Facts,
    mentions: pl.DataFrame,
    touches: pl.DataFrame,
    roles: pl.DataFrame,
) -> pl.DataFrame:
    """The commits, with what their messages, diffs and people say of them."""

    def total(column: str) -> pl.Expr:
        return pl.when(pl.col(column).count() > 0).then(pl.col(column).sum())

    def own(kind: str, name: str) -> pl.DataFrame:
        return (
            mentions.filter(kind=kind, action="is")
            .group_by("seq")
            .agg(pl.col("name").last().alias(name))
        )

    for rows in (
        touches.group_by("seq").agg(total("added"), total("deleted"), files=pl.len()),
        own("change-id", "change_id"),
        own("changelist", "named_changelist"),
        roles.filter(role="author").select("seq", author="person"),
        roles.filter(role="committer").select("seq", committer="person"),
    ):
        commits = commits.join(rows, on="seq", how="left", maintain_order="left")
    for rows in (facts.kinds, facts.keys):
        commits = commits.join(rows, on="key", how="left", maintain_order="left")
    commits = commits.with_columns(title=_title())
    words = pl.col("title").str.head(60)
    return commits.with_columns(
        label=pl.coalesce(
            pl.col("sha").str.head(10), "change_id", "changelist", words, pl.col("key").str.head(10)
        ),
        changelist=pl.coalesce("changelist", "named_changelist"),
        committed=pl.coalesce("committed", "authored"),
        files=pl.coalesce("files", pl.when(pl.col("depth") > 0).then(0)),
        recorded_author=pl.concat_str(
            "author_name", "<" + pl.col("author_email") + ">", separator=" ", ignore_nulls=True
        ).replace("", None),
    )


def _title() -> pl.Expr:
    """The subject or, where that is lost or only a Perforce header, the next line of text."""
    subject = pl.col("subject")
    header = subject.str.contains(r"\bChange \d+ (by|on) \S+ (by|on) \S+").fill_null(False)
    text = pl.when(header | subject.is_null()).then("message").otherwise(pl.lit(""))
    text = pl.when(header).then(text.str.head(1000).str.replace(r"^.*", "")).otherwise(text)
    return pl.coalesce(text.str.extract(r"\S.{0,159}", 0).str.strip_chars(), subject)
