"""Boosted trees that score each suspect. benchmarks/train_origins.py writes the shipped ones.

A fix's scores become probabilities by a softmax, in which "none of these" has the score 0.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..trees import Trees
from .features import Features

__all__ = ["Ranker", "shipped", "softmax"]


class Ranker(Trees):
    def probabilities(self, features: Features, sizes: Sequence[int] | np.ndarray) -> np.ndarray:
        """For each suspect. `sizes` says how many belong to each fix."""
        return softmax(self.scores(features), sizes)


def softmax(scores: np.ndarray, sizes: Sequence[int] | np.ndarray) -> np.ndarray:
    odds, counts = np.exp(scores), np.asarray(sizes, dtype=np.int64)
    return odds / np.repeat(1 + np.add.reduceat(odds, np.cumsum(counts) - counts), counts)


@cache
def shipped(*, with_text: bool) -> Ranker:
    """The ranker for when the repository can be read, or the one that needs only hunks."""
    return Ranker.shipped("origins.npz", "text_" if with_text else "hunks_")
