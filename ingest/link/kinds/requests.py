"""Pull requests that were merged whole: their titles, their commits and their kinds."""

import polars as pl
from polars import Int32, col

from ....graph.model import CommitKind
from ....graph.schema import Touches
from ....graph.table import Table, among
from ..commits.history import LinkedHistory
from ..earlier import Earlier
from .guesses import BODY_LENGTH
from .rules import kind_of_type, pattern
from .titles import Texts
from .verdicts import GUESSED, SHOWN, STATED, Verdicts, judge

__all__ = ["Brought", "brought_by_requests", "judge_with_requests", "request_title"]

# A merge that brings more than this joins two lines of development, and is not one piece of work.
MAX_COMMITS = 40


class Brought(Table):
    """Each commit of a pull request, with the `seq` of the request's merge."""

    DECLARED = {"seq": Int32, "request": Int32}


def request_title(message: pl.Expr) -> pl.Expr:
    """The title that a forge wrote under its own subject, or null."""
    # Polars searches the text under a null too, so the other messages are emptied.
    merge = pl.when(message.str.contains(pattern("request", "merge"))).then(message)
    line = merge.otherwise(pl.lit("")).str.extract(r"\n\s*(\S[^\n]*)")
    return pl.when(~line.str.contains(pattern("request", "not-a-title"))).then(line)


def brought_by_requests(history: LinkedHistory) -> Brought:
    forms = (col("message").str.contains(pattern("request", name)) for name in ("merge", "titled"))
    merges = history.commits.filter("merge").filter(pl.any_horizontal(forms))["seq"]
    rows = history.commits.select("seq", "merge", request=history.merged_by_any(merges))
    rows = rows.filter(~col("merge"), col("request").is_not_null())
    return Brought.of(rows.filter(pl.len().over("request") <= MAX_COMMITS))


def judge_with_requests(
    texts: Texts, touches: Touches, brought: Brought, earlier: Earlier
) -> Verdicts:
    """Judge each request as if it were one commit. Its commits take its kind if that is surer."""
    together = touches.join(brought, on="seq").with_columns(seq="request")
    together = together.group_by("seq", "file", "path").agg(
        col("status").min(),  # added, if any commit adds it
        pl.when(col("added").count() > 0).then(col("added", "deleted").sum()),
    )
    texts = _with_commits_messages(texts, brought)
    verdicts = judge(texts, Touches.of(pl.concat([touches, together], how="diagonal")), earlier)
    requests = _with_branch_names(verdicts.filter(among("seq", brought["request"])), texts)
    rows = verdicts.join(brought, on="seq", how="left", maintain_order="left").join(
        requests,
        left_on="request",
        right_on="seq",
        how="left",
        suffix="_all",
        maintain_order="left",
    )
    # Within a request, `Fix the loop` and `Implement a helper` are steps towards its purpose.
    step = among("kind", [CommitKind.FIX, CommitKind.FEATURE]) & (col("certainty_all") >= SHOWN)
    learns = ((col("certainty") <= GUESSED) | step & (col("certainty") < STATED)) & ~among(
        "kind_all", [CommitKind.MERGE, CommitKind.REVERT, CommitKind.RELAND]
    )
    breaks = col("breaking_all").fill_null(False) & ~col("breaking").any().over("request")
    return Verdicts.of(
        rows.with_columns(
            kind=pl.when(learns).then("kind_all").otherwise("kind"),
            certainty=pl.when(learns).then("certainty_all").otherwise("certainty"),
            breaking=col("breaking") | breaks,
            upgrade_note=pl.when(breaks).then("upgrade_note_all").otherwise("upgrade_note"),
        )
    )


def _with_commits_messages(texts: Texts, brought: Brought) -> Texts:
    """A request's message goes on with those of its commits, as the message of a squash does."""
    own = texts.join(brought, on="seq", maintain_order="left").group_by(seq="request")
    rows = texts.join(
        own.agg(listed=col("message").str.head(BODY_LENGTH).str.join("\n\n")),
        on="seq",
        how="left",
        maintain_order="left",
    )
    message = pl.concat_str("message", "listed", separator="\n\n", ignore_nulls=True)
    return Texts.of(rows.with_columns(message=message))


def _with_branch_names(requests: pl.DataFrame, texts: Texts) -> pl.DataFrame:
    named = kind_of_type(col("message").str.extract(pattern("request", "branch")))
    rows = requests.join(texts.select("seq", "message"), on="seq").with_columns(named=named)
    counts = col("named").is_not_null() & (col("certainty") < SHOWN)
    return rows.with_columns(
        kind=pl.when(counts).then("named").otherwise("kind"),
        certainty=pl.when(counts).then(SHOWN).otherwise("certainty"),
    ).drop("message", "named")
