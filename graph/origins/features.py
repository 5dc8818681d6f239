"""The numbers by which suspects are ranked. The suspects of many fixes can be described at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from polars import col

from ..lines.versions import Range
from ..model import CommitKind
from .clues import Clue, Sign

__all__ = ["CommitFacts", "Features", "Lineup", "describe"]

Features = dict[str, np.ndarray]  # each has a value for every suspect

_KINDS = (CommitKind.FIX, CommitKind.FEATURE, CommitKind.REFACTOR)
_DAY = 86_400  # seconds


@dataclass
class Lineup:
    """The suspects of one fix, with the sum of each sign's clues for each one's `seq`."""

    base: int = 0  # the `seq` of a commit from the time of the fix
    weights: dict[int, dict[Sign, float]] = field(default_factory=dict)
    deleted: int = 0  # lines, by the fix
    added: int = 0

    def count(self, ranges: Sequence[Range]) -> None:
        self.deleted += sum(hunk.deleted for hunk in ranges)
        self.added += sum(hunk.added for hunk in ranges)

    def add(self, seq: int, clue: Clue) -> None:
        weights = self.weights.setdefault(seq, {})
        weights[clue.sign] = weights.get(clue.sign, 0) + clue.weight


class CommitFacts:
    """What counts of each commit, whichever the fix."""

    def __init__(self, commits: pl.DataFrame) -> None:
        sizes = commits.select(
            col("files", "added", "deleted", "merge"),
            *(col("kind").eq_missing(kind).alias(f"is_{kind}") for kind in _KINDS),
            deleting=col("deleted") / (col("added") + col("deleted") + 1),
        )
        self.own = {c.name: c.cast(pl.Float32).fill_null(0).to_numpy() for c in sizes}
        self.days = commits["committed"].dt.epoch("s").fill_null(0).to_numpy() / _DAY


def describe(lineups: Sequence[Lineup], signs: Sequence[Sign], commits: CommitFacts) -> Features:
    """For the suspects of each lineup in turn, none of which may be empty."""
    sizes = np.array([len(lineup.weights) for lineup in lineups])
    fix, starts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes) - sizes
    seqs = np.array([seq for lineup in lineups for seq in lineup.weights])
    suspects = [weights for lineup in lineups for weights in lineup.weights.values()]

    def of_fix(values: Sequence[float] | np.ndarray) -> np.ndarray:
        return np.asarray(values)[fix]

    def newer(among: np.ndarray) -> np.ndarray:
        """How many of a fix's chosen suspects came after each one."""
        order = np.lexsort((-seqs, fix))
        before = np.cumsum(among[order]) - among[order]
        counts = np.empty(len(seqs))
        counts[order] = before - of_fix(before[starts])
        return counts

    features: Features = {name: values[seqs] for name, values in commits.own.items()}
    for sign in signs:
        weight = features[sign] = np.array([weights.get(sign, 0.0) for weights in suspects])
        features[f"{sign}_share"] = weight / np.maximum(
            of_fix(np.add.reduceat(weight, starts)), 1e-9
        )
    changed, beside = features[Sign.TOUCHED_CHANGED] > 0, features[Sign.TOUCHED_NEXT] > 0
    near = changed | beside | (features[Sign.TOUCHED_NEAR] > 0)
    age = commits.days[of_fix([lineup.base for lineup in lineups])] - commits.days[seqs]
    youngest = of_fix(np.minimum.reduceat(np.where(near, age, 1e5), starts))
    return features | {
        "age": age,
        "age_against_youngest": (np.maximum(age, 0) + 1) / (np.maximum(youngest, 0) + 1),
        "newer_changed": newer(changed),
        "newer_next": newer(changed | beside),
        "newer_near": newer(near),
        "all_changed": of_fix(np.add.reduceat(changed.astype(int), starts)),
        "all_near": of_fix(np.add.reduceat(near.astype(int), starts)),
        "fix_deleted": of_fix([lineup.deleted for lineup in lineups]),
        "fix_added": of_fix([lineup.added for lineup in lineups]),
    }
