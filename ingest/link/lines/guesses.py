"""The likely origin of each fix that states none, from hunks alone.

A guess depends only on the history before its fix, so an update keeps the earlier ones.
"""

import numpy as np
import polars as pl
from polars import col

from ....graph.lines.replay import UNKNOWN
from ....graph.model import CommitKind
from ....graph.origins.clues import PLACE_REACH, PLACE_SIGNS, Sign
from ....graph.origins.features import CommitFacts, Lineups, describe
from ....graph.origins.fix import FILE_RANK
from ....graph.origins.ranker import shipped
from ....graph.schema import Commits, Corrections, Guesses, Hunks
from ....graph.table import among, from_seconds
from ..earlier import Earlier
from ..stages import GroupedCommits
from .writers import find_writers, hunk_numbers

__all__ = ["confident_guesses", "guess_origins"]

CONFIDENT = 0.8
FAINT = 0.003  # a less likely suspect is not kept
LARGEST_FIX = 200  # deleted and added lines in the product's files; more rarely have one origin


def guess_origins(
    commits: GroupedCommits, hunks: Hunks, stated: Corrections, earlier: Earlier
) -> Guesses:
    """The suspects of each small fix of the product's code that names no origin."""
    explained = commits.filter(among("id", stated["fix"]))["change"]
    fixes = commits.filter("ranked", ~among("change", explained), kind=CommitKind.FIX)["seq"]
    facts = commits.select("id", "seq", *CommitFacts.COLUMNS)
    facts = facts.with_columns(committed=from_seconds("committed"))
    kept = _still_true(earlier, facts, hunks).filter(among("fix_seq", fixes))
    edits = _product_edits(hunks.filter(among("seq", fixes), ~among("seq", kept["fix_seq"])))
    new = _rank(_weigh_suspects(hunks, edits), facts) if edits.height else Guesses.empty()
    return Guesses.of(pl.concat([kept, new]).sort("fix_seq", "origin_seq"))


def confident_guesses(guesses: Guesses, commits: GroupedCommits) -> Corrections:
    """The guesses in which one commit is very likely."""
    rows, ids = guesses.filter(col("probability") >= CONFIDENT), commits["id"]
    fix, origin = ids.gather(rows["fix_seq"]), ids.gather(rows["origin_seq"])
    return Corrections.of(rows.with_columns(fix=fix, origin=origin, stated=False))


def _still_true(earlier: Earlier, facts: pl.DataFrame, hunks: Hunks) -> Guesses:
    """The earlier guesses with today's `seq`, or none unless history has only gained commits."""
    guesses = earlier[Guesses]
    if guesses.is_empty():
        return guesses
    before = earlier[Commits].select("id", *CommitFacts.COLUMNS)
    staying = facts.filter(among("id", before["id"]))
    if not staying.drop("seq").equals(before):
        return Guesses.empty()
    seqs, old = staying["seq"], earlier[Hunks]
    now = hunks.select("version", "seq", "before", "ranges").filter(among("seq", seqs))
    numbers = now["version"].unique(maintain_order=True)  # today's, by the earlier number
    if not (
        now["seq"].equals(seqs.gather(old["seq"]))
        and now["ranges"].equals(old["ranges"])
        and now["before"].equals(numbers.gather(old["before"]))
    ):
        return Guesses.empty()
    renumbered = {name: seqs.gather(guesses[name]) for name in ("fix_seq", "origin_seq")}
    return Guesses.of(guesses.with_columns(**renumbered))


def _product_edits(edits: pl.DataFrame) -> pl.DataFrame:
    """The edits to the product's code, of the fixes that change little of it."""
    edits = edits.drop_nulls(["before", "ranges"]).filter(col("ranges").list.len() > 0)
    product = edits.select(col("path").unique()).filter(FILE_RANK == 0)["path"]
    size = col("ranges").list.gather_every(2, offset=1).list.sum()
    edits = edits.filter(among("path", product)).with_columns(size=size)
    return edits.filter(col("size").sum().over("seq") <= LARGEST_FIX)


def _weigh_suspects(hunks: Hunks, edits: pl.DataFrame) -> pl.DataFrame:
    """A row for each fix and suspect, with the sum of each sign's clues as in `place_clues`."""
    edits = edits.sort("before", "seq")
    counts, numbers = hunk_numbers(edits)
    edit = np.repeat(np.arange(edits.height, dtype=np.int32), counts)
    places = pl.DataFrame(numbers, ["start", "deleted", "new_start", "added"]).with_columns(
        edit=edit, fix_seq=edits["seq"].gather(edit), version=edits["before"].gather(edit)
    )
    start, end, line = col("start"), col("start") + col("deleted"), col("line")
    reach = pl.int_ranges((start - PLACE_REACH).clip(1), end + PLACE_REACH, dtype=pl.Int32)
    lines = places.drop("new_start", "added").with_row_index("hunk")
    lines = lines.with_columns(line=reach).explode("line")
    writers = find_writers(hunks, lines["version"].to_numpy(), lines["line"].to_numpy())
    lines = lines.with_columns(
        origin_seq=writers, distance=pl.max_horizontal(start - line, line - end + 1, 0)
    ).filter(col("origin_seq") != UNKNOWN)

    # A line near several hunks counts once, at its least distance.
    place, distance = col("edit").cast(pl.Int64) * 2**32 + line, col("distance")
    lines = lines.sort("distance").with_columns(
        nearest=place.is_first_distinct(), own=distance == (col("deleted") == 0).cast(pl.Int32)
    )
    weights = {
        Sign.TOUCHED_CHANGED: col("nearest") & (distance == 0),
        Sign.TOUCHED_NEXT: col("nearest") & (distance == 1),
        Sign.TOUCHED_NEAR: pl.when("nearest", distance > 1).then(1 / distance),
        Sign.TOUCHED_HUNK: pl.when("own").then(1 / col("own").sum().over("hunk")),
    }
    pair = ["fix_seq", "origin_seq"]
    suspects = lines.select(*pair, **weights).group_by(pair).sum()
    # Rounding undoes the effect of the order in which the weights were added.
    suspects = suspects.with_columns(col(*PLACE_SIGNS).cast(pl.Float64).round(9))
    sizes = places.group_by("fix_seq").agg(col("deleted", "added").sum())
    return suspects.join(sizes, on="fix_seq").sort(pair)


def _rank(suspects: pl.DataFrame, facts: pl.DataFrame) -> Guesses:
    if suspects.is_empty():
        return Guesses.empty()
    fixes = suspects.group_by("fix_seq", "deleted", "added", maintain_order=True).len()
    lineups = Lineups(
        sizes=fixes["len"].cast(pl.Int64).to_numpy(),
        bases=fixes["fix_seq"].to_numpy(),
        deleted=fixes["deleted"].to_numpy(),
        added=fixes["added"].to_numpy(),
        seqs=suspects["origin_seq"].to_numpy(),
        weights={sign: suspects[sign].to_numpy() for sign in PLACE_SIGNS},
    )
    features = describe(lineups, CommitFacts(facts))
    probabilities = shipped(with_text=False).probabilities(features, lineups.sizes).round(3)
    guesses = suspects.with_columns(probability=probabilities)
    return Guesses.of(guesses.filter(col("probability") >= FAINT))
