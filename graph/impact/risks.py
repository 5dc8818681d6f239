"""What surrounds a change: its flags, APIs and functions, related tickets and past trouble."""

import re

import numpy as np
import polars as pl
from polars import String, col

from ..cochange import FOCUSED
from ..model import CommitKind, Kind, LinkKey, Relation
from ..schema import Declarations, Functions, Links, Symbols, Tickets, Work
from ..snapshot import Snapshot
from ..table import Id, Table, Time, among
from ..views.wording import named
from .change import ProposedChange
from .edited import Edited
from .history import Past
from .signals import overlaps

__all__ = ["BredBugs", "functions", "nearby", "symbols", "tickets", "trouble"]


class BredBugs(Table):
    """Earlier fixes that have to do with a `place`: some lines of a change, or a function."""

    DECLARED = {
        "place": String,
        "fix": String,
        "fix_id": Id,
        "why": String,
        "date": Time,
        "subject": String,
    }


def nearby(past: Past, asked: np.ndarray, likeness: np.ndarray) -> pl.DataFrame:
    """The commits to the asked files, each with a `weight` for being close, recent and alike."""
    overlap = overlaps(past, asked)
    commits = np.flatnonzero(overlap * (past.history.size[: past.now] <= FOCUSED))
    weights = overlap[commits] * past.decay(commits, 300) * (1 + 20 * likeness[commits])
    columns = "id", "seq", "committed", "title", "kind", "noise"
    return (
        past.history.commits(commits, *columns)
        .with_columns(weight=weights)
        .filter(col("noise").is_null())
    )


def symbols(snapshot: Snapshot, change: ProposedChange, reaching: pl.DataFrame) -> pl.DataFrame:
    """The flags and APIs of a diff or a message, then those of `reaching`: an `id` and `why`."""
    declared = snapshot.table(Declarations).filter(among("id", reaching["id"]))
    public = declared.select("id", name="label", kind=pl.lit(Kind.API))
    known = pl.concat([snapshot.table(Symbols), public], how="diagonal").unique("id", keep="first")
    defined = pl.DataFrame(change.definitions, {"kind": pl.String, "name": pl.String}, orient="row")
    rows = known.join(reaching.with_row_index("place"), "id", "left").join(
        defined.with_columns(redefined=True), ["kind", "name"], "full", coalesce=True
    )
    edited = (among("name", change.words) & col("exists") & (col("kind") == Kind.FLAG)).fill_null(
        False
    )
    said = among("name", re.findall(r"[\w-]+(?:\.[\w-]+)*", change.message or ""))
    said &= col("name").str.contains(r"[^a-z]").fill_null(False)  # and is no ordinary word
    why = (
        pl.when("redefined").then(pl.lit("the diff changes its definition"))
        .when(edited).then(pl.lit("the diff touches it"))
        .when(said).then(pl.lit("named in the message"))
        .otherwise("why")
    )  # fmt: skip
    rows = rows.with_columns(why=why, edited=edited, said=said).drop_nulls("why")
    rows = rows.sort(col("redefined").is_null(), ~col("edited"), ~col("said"), "place", "name")
    return rows.select("name", col("id").alias("name_id"), "kind", "default", "why")


def functions(
    snapshot: Snapshot,
    start: pl.DataFrame,
    change: ProposedChange,
    parsed: Edited,
    near: pl.DataFrame,
) -> pl.DataFrame:
    """The functions that a diff edits, with how often they were changed and fixed before."""
    edited = pl.DataFrame(
        change.functions, {"name": pl.String, "function": pl.String}, orient="row"
    )
    edited = edited.join(start, "name").select("function", file="path", file_id="id")
    if change.diff:  # a parsed file says more exactly than hunk headers what is edited
        exact = snapshot.table(Declarations).filter(
            among("id", parsed.functions), ~among("file", parsed.whole_files)
        )
        exact = exact.join(start, left_on="file", right_on="id").select(
            function="name", file="path", file_id="file"
        )
        edited = pl.concat([exact.unique(), edited.join(exact, "file_id", "anti")])
    earlier = snapshot.table(Functions) if edited.height else Functions.empty()
    earlier = earlier.filter(among("file", edited["file_id"])).join(
        near, left_on="commit", right_on="id"
    )
    bare = col("name").str.replace(".*::", "")
    edited = edited.with_columns(bare=col("function").str.replace(".*::", ""))
    counts = earlier.group_by(bare=bare, file_id="file").agg(
        changes=pl.len(), fixes=among("kind", [CommitKind.FIX, CommitKind.REVERT]).sum()
    )
    rows = (
        edited.join(counts, ["bare", "file_id"], "left")
        .drop("bare")
        .with_columns(col("changes", "fixes").fill_null(0))
    )
    return rows.sort("fixes", "changes", "file", "function", descending=[True, True, False, False])


def tickets(snapshot: Snapshot, near: pl.DataFrame) -> pl.DataFrame:
    """The tickets of nearby commits, but no catch-all."""
    real = snapshot.table(Tickets).filter(~col("catch_all"))["id"]
    work = snapshot.table(Work).filter(among("commit", near["id"]), among("ticket", real))
    rows = near.join(work, left_on="id", right_on="commit").sort("seq").group_by("ticket")
    rows = rows.agg(
        col("weight").sum(),
        commits=pl.len(),
        last=col("committed").max(),
        subject=col("title").last(),
    )
    return named(snapshot, rows.sort(-col("weight"), "ticket").drop("weight"), "ticket")


def trouble(snapshot: Snapshot, near: pl.DataFrame) -> pl.DataFrame:
    """Nearby reverts and fixes. A revert counts for more, unless it restores what was reverted."""
    links = snapshot.table(Links)
    undone = links.filter(relation=Relation.REVERTS).group_by(id="commit")
    restoring = links.filter(relation=Relation.RELANDS, key=LinkKey.REVERT)
    near = near.filter(~among("id", restoring["commit"]))
    rows = near.join(undone.agg(reverts=col("target").min()), "id", "left")
    revert = col("reverts").is_not_null() | col("kind").eq_missing(CommitKind.REVERT)
    rows = rows.filter(revert | (col("kind") == CommitKind.FIX))
    rows = rows.sort(col("weight") * pl.when(revert).then(5).otherwise(1), "seq", descending=True)
    kind = pl.when(revert).then(pl.lit(CommitKind.REVERT)).otherwise("kind")
    rows = rows.select(date="committed", commit="id", kind=kind, reverts="reverts", subject="title")
    return named(snapshot, rows, "commit", "reverts")
