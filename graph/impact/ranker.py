"""The shipped model: a few small neural networks, whose mean output is a file's log-odds.

benchmarks/train_ranker.py writes it.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from .features import Candidates

__all__ = ["LAYERS", "THRESHOLD", "Model", "activations", "inputs", "rank", "scaled", "shipped"]

THRESHOLD = 0.8  # from this probability on, an answer calls a file missing
LAYERS = 3

# The `features` by name, each one's `stretch`, `gain`, `mean` and `spread`, and for each layer n
# the `weights<n>` and `biases<n>` of every network.
Model = Mapping[str, np.ndarray]


@cache
def shipped() -> Model:
    with files("commitkg.data").joinpath("ranker.npz").open("rb") as stream:
        return dict(np.load(stream))


def scaled(model: Model, features: np.ndarray) -> np.ndarray:
    """Logarithms; and log-odds for a share, so that "always" stands well apart from "often"."""
    features = features / np.maximum(1 - features * model["stretch"], 0.01)
    return (np.log1p(features * model["gain"]) - model["mean"]) / model["spread"]


def inputs(values: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Some rows of one question's scaled features, and how they differ from the first ten's."""
    own, leaders = values[rows].astype(np.float32), values[:10].astype(np.float32)
    return np.hstack([own, own - leaders.sum(axis=0) / max(len(leaders), 1)])


def activations(model: Model, values: np.ndarray) -> list[np.ndarray]:
    """The inputs and each layer's outputs, by network, row and unit."""
    layers = [values]
    for n in range(LAYERS):
        values = layers[-1] @ model[f"weights{n}"] + model[f"biases{n}"]
        layers.append(np.maximum(values, 0) if n < LAYERS - 1 else values)
    return layers


def rank(found: Candidates, model: Model) -> tuple[np.ndarray, np.ndarray]:
    """The candidates' positions, best first, and their probabilities in that order."""
    features = np.array([found.features[name] for name in model["features"]], dtype=np.float32).T
    # A few rows at a time: a larger product wakes BLAS's threads, which cost more than the answer.
    blocks = np.array_split(inputs(scaled(model, features)), len(features) // 8 + 1)
    odds = np.concatenate([activations(model, block)[-1][..., 0] for block in blocks], axis=1)
    odds = odds.mean(axis=0, dtype=float).round(5)
    order = np.argsort(-odds, kind="stable")
    return order, 1 / (1 + np.exp(-odds[order]))
