"""The numbers by which suspects are ranked. The suspects of many fixes can be described at once."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from polars import col

from .clues import Sign

__all__ = ["CommitFacts", "Features", "Lineups", "describe"]

Features = dict[str, np.ndarray]  # each has a value for every suspect

_DAY = 86_400  # seconds


@dataclass(frozen=True)
class Lineups:
    """The suspects of some fixes. Every fix has at least one."""

    # For each fix:
    sizes: np.ndarray  # its number of suspects
    bases: np.ndarray  # the `seq` of a commit from its time
    deleted: np.ndarray  # lines
    added: np.ndarray
    # For each suspect of each fix in turn:
    seqs: np.ndarray
    weights: Mapping[Sign, np.ndarray]  # the sum of its clues with each sign


class CommitFacts:
    """The size and the date of each commit, which no later commit changes."""

    COLUMNS = ("files", "added", "deleted", "merge", "committed")

    def __init__(self, commits: pl.DataFrame) -> None:
        sizes = commits.select(
            col("files", "added", "deleted", "merge"),
            deleting=col("deleted") / (col("added") + col("deleted") + 1),
        )
        self.sizes = {c.name: c.cast(pl.Float32).fill_null(0).to_numpy() for c in sizes}
        self.days = commits["committed"].dt.epoch("s").fill_null(0).to_numpy() / _DAY


def describe(lineups: Lineups, commits: CommitFacts) -> Features:
    """The features of each suspect that follow from its clues, its size and its date."""
    sizes, seqs = lineups.sizes, lineups.seqs
    fix, starts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes) - sizes
    newest_first = np.lexsort((-seqs, fix))

    def total(values: np.ndarray) -> np.ndarray:
        """The sum over all suspects of the same fix."""
        return np.add.reduceat(values, starts, dtype=float)[fix]

    def newer(chosen: np.ndarray) -> np.ndarray:
        """How many of a fix's chosen suspects came after each one."""
        before = np.cumsum(chosen[newest_first]) - chosen[newest_first]
        counts = np.empty(len(seqs))
        counts[newest_first] = before - before[starts][fix]
        return counts

    features: Features = {name: values[seqs] for name, values in commits.sizes.items()}
    for sign, weight in lineups.weights.items():
        features[sign] = weight
        features[f"{sign}_share"] = weight / np.maximum(total(weight), 1e-9)
    changed, beside = features[Sign.TOUCHED_CHANGED] > 0, features[Sign.TOUCHED_NEXT] > 0
    near = changed | beside | (features[Sign.TOUCHED_NEAR] > 0)
    age = commits.days[lineups.bases][fix] - commits.days[seqs]
    youngest = np.minimum.reduceat(np.where(near, age, 1e5), starts)[fix]
    return features | {
        "age": age,
        "age_against_youngest": (np.maximum(age, 0) + 1) / (np.maximum(youngest, 0) + 1),
        "newer_changed": newer(changed),
        "newer_next": newer(changed | beside),
        "newer_near": newer(near),
        "all_changed": total(changed),
        "all_near": total(near),
        "fix_deleted": lineups.deleted[fix],
        "fix_added": lineups.added[fix],
    }
