"""Boosted trees that score each suspect. benchmarks/train_origins.py writes the shipped ones.

A fix's scores become probabilities by a softmax, in which "none of these" has the score 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files

import numpy as np

from .features import Features

__all__ = ["Ranker", "shipped", "softmax"]

_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Ranker:
    """Each row is a full binary tree, in which the children of node n are 2n + 1 and 2n + 2."""

    names: np.ndarray  # of the features
    feature: np.ndarray  # that each inner node tests
    threshold: np.ndarray  # above which it goes to its second child
    leaf: np.ndarray

    def probabilities(self, features: Features, sizes: Sequence[int]) -> np.ndarray:
        """For each suspect. `sizes` says how many belong to each fix."""
        rows = np.column_stack([features[name] for name in self.names]).astype(np.float32)
        blocks = np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
        return softmax(np.concatenate([self._scores(block) for block in blocks]), sizes)

    def _scores(self, rows: np.ndarray) -> np.ndarray:
        trees, inner = np.arange(len(self.leaf)), self.feature.shape[1]
        nodes = np.zeros((len(rows), len(trees)), dtype=int)
        for _ in range(inner.bit_length()):
            values = np.take_along_axis(rows, self.feature[trees, nodes], axis=1)
            nodes = 2 * nodes + 1 + (values > self.threshold[trees, nodes])
        return self.leaf[trees, nodes - inner].sum(axis=1, dtype=float)


def softmax(scores: np.ndarray, sizes: Sequence[int] | np.ndarray) -> np.ndarray:
    odds, counts = np.exp(scores), np.asarray(sizes, dtype=np.int64)
    return odds / np.repeat(1 + np.add.reduceat(odds, np.cumsum(counts) - counts), counts)


@cache
def shipped(*, with_text: bool) -> Ranker:
    """The ranker for when the repository can be read, or the one that needs only hunks."""
    prefix = "text" if with_text else "hunks"
    with files("commitkg.data").joinpath("origins.npz").open("rb") as stream:
        stored = np.load(stream)
        return Ranker(*(stored[f"{prefix}_{field.name}"] for field in fields(Ranker)))
