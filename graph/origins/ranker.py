"""The models that score each suspect. benchmarks/train_origins.py writes the shipped ones.

A fix's scores become probabilities by a softmax, in which "none of these" has the score 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from typing import Self

import numpy as np

from ..trees import Trees
from .features import Features

__all__ = ["Network", "Ranker", "compress", "shipped", "softmax"]

_FILE = "origins.npz"


@dataclass(frozen=True)
class Network:
    """A neural network with one hidden layer, and a direct path from its input to its output."""

    names: np.ndarray  # of the features
    mean: np.ndarray  # of each compressed feature
    spread: np.ndarray
    hidden: np.ndarray  # a weight for each feature and hidden unit
    hidden_bias: np.ndarray
    output: np.ndarray  # a weight for each hidden unit
    direct: np.ndarray  # a weight for each feature
    bias: np.ndarray

    @classmethod
    def shipped(cls, prefix: str) -> Self:
        with files("commitkg.data").joinpath(_FILE).open("rb") as stream:
            stored = np.load(stream)
            return cls(*(stored[prefix + field.name] for field in fields(cls)))

    def scores(self, features: Features) -> np.ndarray:
        rows = np.column_stack([features[name] for name in self.names])
        inputs = (compress(rows) - self.mean) / self.spread
        units = np.maximum(inputs @ self.hidden + self.hidden_bias, 0)
        return units @ self.output + inputs @ self.direct + self.bias


@dataclass(frozen=True)
class Ranker:
    models: Sequence[Trees | Network]  # whose scores are averaged

    def probabilities(self, features: Features, sizes: Sequence[int] | np.ndarray) -> np.ndarray:
        """For each suspect. `sizes` says how many belong to each fix."""
        return softmax(np.mean([model.scores(features) for model in self.models], axis=0), sizes)


def compress(values: np.ndarray) -> np.ndarray:
    """Counts and weights on a logarithmic scale."""
    return np.log1p(3 * np.maximum(values, 0))


def softmax(scores: np.ndarray, sizes: Sequence[int] | np.ndarray) -> np.ndarray:
    odds, counts = np.exp(scores), np.asarray(sizes, dtype=np.int64)
    return odds / np.repeat(1 + np.add.reduceat(odds, np.cumsum(counts) - counts), counts)


@cache
def shipped(*, with_text: bool) -> Ranker:
    """The ranker for when the repository can be read, or the one that needs only hunks."""
    if with_text:
        return Ranker([Trees.shipped(_FILE, "text_"), Network.shipped("network_")])
    return Ranker([Trees.shipped(_FILE, "hunks_")])
