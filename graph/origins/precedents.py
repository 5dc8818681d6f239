"""What the fixes before this one say of its suspects.

A commit that has needed fixes is likely to need more. And projects differ in how old and how large
the commits are that bring their bugs.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from polars import col

from ..schema import Commits, Corrections, Guesses
from ..snapshot import Snapshot, per_snapshot
from .features import CommitFacts, Features

__all__ = ["Precedents", "precedents"]

LATEST = 100  # statements, which show what is usual
_MONTH = 30  # days


class Precedents(NamedTuple):
    """The origins of the main line's fixes, stated or guessed, in the order of the fixes.

    Commits are given by their `seq`.
    """

    fix: np.ndarray
    origin: np.ndarray
    probability: np.ndarray
    stated: np.ndarray

    def before(self, base: int) -> "Precedents":
        """Those of the fixes up to a commit."""
        end = np.searchsorted(self.fix, base, side="right")
        return Precedents(*(column[:end] for column in self))

    def stated_by(self, fix: int) -> list[int]:
        """The earlier commits that a fix's message blames."""
        rows = slice(*np.searchsorted(self.fix, [fix, fix + 1]))
        return self.origin[rows][self.stated[rows]].tolist()

    def describe(
        self, suspects: Sequence[int], base: int, nearby: Collection[int], commits: CommitFacts
    ) -> Features:
        """`nearby` are the commits that changed the fixed files."""
        seqs, days, added = np.array(suspects), commits.days, commits.sizes["added"]
        own = np.isin(self.origin, seqs)
        fixes = self.fix[own]
        chances = (seqs[:, None] == self.origin[own]) * self.probability[own]
        months_ago = np.maximum(days[base] - days[fixes], 0) / _MONTH
        fix, origin = (column[self.stated][-LATEST:] for column in (self.fix, self.origin))
        return {
            "fixed": chances.sum(axis=1),
            "fixed_nearby": chances @ np.array([seq in nearby for seq in fixes.tolist()], float),
            "fixed_lately": chances @ (1 / (1 + months_ago)),
            "fixed_just_now": chances @ (1 / (1 + (base - fixes) / 5)),
            "usual_age": _how_usual(days[base] - days[seqs], days[fix] - days[origin]),
            "usual_size": _how_usual(added[seqs], added[origin]),
        }


@per_snapshot
def precedents(snapshot: Snapshot) -> Precedents:
    commits = snapshot.table(Commits)
    stated = snapshot.table(Corrections).filter("stated")
    stated = stated.join(commits.select(fix="id", fix_seq="seq"), on="fix")
    stated = stated.join(commits.select(origin="id", origin_seq="seq"), on="origin")
    guessed = snapshot.table(Guesses).with_columns(stated=False)
    rows = pl.concat([stated.select(guessed.columns), guessed])
    rows = rows.filter(commits["main"].gather(rows["fix_seq"]), col("origin_seq") < col("fix_seq"))
    return Precedents(*(column.to_numpy() for column in rows.sort("fix_seq", "origin_seq")))


def _how_usual(values: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """For each value, the share of examples of about its magnitude. With few, it is near 0.2."""
    own, others = (np.log1p(np.maximum(each, 0)) for each in (values, examples))
    alike = np.exp(-((own[:, None] - others) ** 2)).sum(axis=1)
    return (alike + 2) / (len(examples) + 10)
