"""Dates each function and class by the commit that first declared its name in its file."""

import polars as pl
from polars import col

from ....graph.model import DeclarationKind
from ....graph.schema import Declarations
from ...schema import EditedWords, TipWords
from ..commits.history import LinkedHistory
from ..files.edits import LinkedEdits
from ..stages import GroupedCommits
from .words import CodeWords, code_words

__all__ = ["with_arrivals"]

_NAME = ["file", "word"]


def with_arrivals(
    declarations: Declarations,
    history: LinkedHistory,
    commits: GroupedCommits,
    edits: LinkedEdits,
    edited_words: EditedWords,
    tip_words: TipWords,
) -> Declarations:
    """Fill in `arrived` and `moved`, where the counts of words in diffs leave no doubt."""
    rows = declarations.drop("arrived", "moved").with_columns(word=col("name") + "()")
    code = code_words(edited_words, tip_words, edits, commits, rows["word"].unique())
    # The oldest commits of a shallow clone seem to add everything.
    cut = history.parents.filter(col("parent_seq").is_null())
    firsts = _first_declarations(code).join(cut, on="seq", how="anti")

    # A diff that edits the function earlier shows that it was there in a form that is not counted.
    edited = edits.functions.join(commits.filter("main").select("seq", commit="id"), on="commit")
    edited = edited.group_by("file", word=col("name").str.extract(r"([^:]*)$") + "()").agg(
        edited=col("seq").min()
    )
    firsts = firsts.join(edited, on=_NAME, how="left")
    firsts = firsts.filter(col("edited").is_null() | (col("edited") >= col("seq")))
    firsts = firsts.join(commits.select("seq", arrived="id"), on="seq")

    # A class shares its word with its constructors, which cannot be older than it is.
    is_class = col("kind") == DeclarationKind.CLASS
    is_outer_class = is_class & (is_class.sum().over(_NAME) == 1)
    alone = (col("label").n_unique().over(_NAME) == 1) | is_outer_class
    rows = rows.with_columns(word=pl.when(alone).then("word"))
    dates = firsts.select(*_NAME, "arrived", "moved")
    return Declarations.of(rows.join(dates, on=_NAME, how="left", maintain_order="left"))


def _first_declarations(code: CodeWords) -> pl.DataFrame:
    """The `seq` at which each `file` gained each `word`, and whether it may have `moved` there."""
    lives = (
        code.edits.filter("main")
        .group_by("repository", *_NAME)
        .agg(col("seq").first(), gained=col("count").first() > 0, net=col("count").sum())
        .join(code.tip.select(*_NAME, today="count"), on=_NAME, how="left")
    )
    lost = col("today").is_null() | (col("net") <= 0)
    earliest_loser = pl.when(lost).then("seq").min().over("repository", "word")
    lives = lives.with_columns(moved=(earliest_loser < col("seq")).fill_null(False))
    # What the diffs do not add up to came unseen, as inside a merge.
    return lives.filter("gained", col("net") >= col("today"))
