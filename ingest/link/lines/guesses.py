"""The likely origin of each fix that states none, from hunks alone and in one pass over them."""

from collections import defaultdict

import polars as pl
from polars import col

from ....graph.lines.replay import Replay
from ....graph.lines.versions import read_versions
from ....graph.model import CommitKind
from ....graph.origins.clues import PLACE_REACH, PLACE_SIGNS, place_clues
from ....graph.origins.features import CommitFacts, Lineup, describe
from ....graph.origins.fix import FILE_RANK
from ....graph.origins.ranker import shipped
from ....graph.schema import Corrections, Files, Guesses, Hunks
from ....graph.table import among, from_seconds
from ..stages import GroupedCommits

__all__ = ["confident_guesses", "guess_origins"]

CONFIDENT = 0.8
FAINT = 0.003  # a less likely suspect is not kept
LARGEST_FIX = 200  # changed lines in the product's files; a larger fix rarely has one origin


def guess_origins(
    commits: GroupedCommits, hunks: Hunks, files: Files, stated: Corrections
) -> Guesses:
    """Only for fixes of the product's code."""
    explained = commits.filter(among("id", stated["fix"]))["change"]
    fixes = commits.filter("ranked", ~among("change", explained), kind=CommitKind.FIX)
    product = files.filter(FILE_RANK == 0)["id"]
    edits = hunks.filter(among("seq", fixes["seq"]), among("file", product))
    edits = edits.drop_nulls(["before", "ranges"])
    size = col("ranges").list.gather_every(2, offset=1).list.sum()
    edits = edits.filter(size.sum().over("seq") <= LARGEST_FIX)
    lineups = _lineups(hunks, edits)
    if not lineups:
        return Guesses.empty()
    facts = CommitFacts(commits.with_columns(committed=from_seconds("committed")))
    features = describe(list(lineups.values()), PLACE_SIGNS, facts)
    sizes = [len(lineup.weights) for lineup in lineups.values()]
    guesses = pl.DataFrame(
        {
            "fix_seq": [seq for seq, lineup in lineups.items() for _ in lineup.weights],
            "origin_seq": [seq for lineup in lineups.values() for seq in lineup.weights],
            "probability": shipped(with_text=False).probabilities(features, sizes).round(3),
        }
    )
    return Guesses.of(guesses.filter(col("probability") >= FAINT))


def confident_guesses(guesses: Guesses, commits: GroupedCommits) -> Corrections:
    """Those where one commit is very likely."""
    rows, ids = guesses.filter(col("probability") >= CONFIDENT), commits["id"]
    fix, origin = ids.gather(rows["fix_seq"]), ids.gather(rows["origin_seq"])
    return Corrections.of(rows.with_columns(fix=fix, origin=origin, stated=False))


def _lineups(hunks: Hunks, edits: pl.DataFrame) -> dict[int, Lineup]:
    """The suspects of each commit that makes any of these edits, by its `seq`."""
    last = edits.group_by("file").agg(last=col("version").max())
    needed = hunks.join(last, on="file", maintain_order="left").filter(
        col("version") <= col("last")
    )
    versions, fixing = list(read_versions(needed)), set(edits["version"].to_list())
    seq_of = {version.number: version.seq for version in versions}
    replay = Replay(versions)
    lineups: dict[int, Lineup] = defaultdict(Lineup)
    for version in versions:
        if version.number in fixing:
            step, lineup = version.steps[0], lineups[version.seq]
            lineup.base = version.seq
            lineup.count(ranges := step.ranges)
            for clue in place_clues(replay.marks(step.before), ranges, PLACE_REACH):
                lineup.add(seq_of[clue.version], clue)
        replay.apply(version)
    return {seq: lineup for seq, lineup in lineups.items() if lineup.weights}
