"""Each commit's row: what its header, message, diff and people say of it."""

import polars as pl

from ....graph.model import Role
from ....graph.schema import Roles, Touches
from ...model import OWN_IDENTITY, EntityKind
from ...schema import Diffs
from ...sources.imported import is_import_header
from ..stages import CommitEntities, DescribedCommits, OrderedCommits

__all__ = ["describe_commits"]


def describe_commits(
    ordered: OrderedCommits,
    diffs: Diffs,
    mentions: CommitEntities,
    touches: Touches,
    roles: Roles,
) -> DescribedCommits:
    """The commits, with what their messages, diffs and people say of them."""

    def total(column: str) -> pl.Expr:
        return pl.when(pl.col(column).count() > 0).then(pl.col(column).sum())

    def own(kind: EntityKind, name: str) -> pl.DataFrame:
        return (
            mentions.filter(kind=kind, action=OWN_IDENTITY)
            .group_by("seq")
            .agg(pl.col("name").last().alias(name))
        )

    commits: pl.DataFrame = ordered
    for key, rows in (
        ("seq", touches.group_by("seq").agg(total("added"), total("deleted"), files=pl.len())),
        ("seq", own(EntityKind.CHANGE_ID, "change_id")),
        ("seq", own(EntityKind.CHANGELIST, "named_changelist")),
        ("id", roles.filter(role=Role.AUTHOR).select(id="commit", author="person")),
        ("id", roles.filter(role=Role.COMMITTER).select(id="commit", committer="person")),
        ("key", diffs),
    ):
        commits = commits.join(rows, on=key, how="left", maintain_order="left")
    commits = commits.with_columns(title=_title())
    words = pl.col("title").str.head(60)
    commits = commits.with_columns(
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
    return DescribedCommits.of(commits)


def _title() -> pl.Expr:
    """The subject or, where that is lost or an importer's header, the next line of text."""
    subject = pl.col("subject")
    header = is_import_header(subject).fill_null(False)
    text = pl.when(header | subject.is_null()).then("message").otherwise(pl.lit(""))
    text = pl.when(header).then(text.str.head(1000).str.replace(r"^.*", "")).otherwise(text)
    return pl.coalesce(text.str.extract(r"\S.{0,159}", 0).str.strip_chars(), subject)
