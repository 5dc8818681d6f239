"""The ranker's neural network. JAX trains this very code, and applying it needs only NumPy.

The last two axes of each array are rows and columns. Any axes before them count the questions of
a batch when training, and the networks whose mean is taken when answering.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

__all__ = ["LEADERS", "Inputs", "Weights", "layer_sizes", "log_odds", "scaled"]

Array = Any  # of NumPy or of JAX
Weights = Mapping[str, Array]

LEADERS = 32  # the first candidates, with which each candidate is compared
UNITS = 64  # for each candidate
PRECEDENT_UNITS = 32
VOTES = 12  # how many ways of weighing the precedents are learned
PRIOR = -3.0  # the log-odds from which training starts


class Inputs(NamedTuple):
    """Training pads every question to one size. `candidate` and `precedent` are 0 for padding."""

    features: Array  # a row for each candidate, already `scaled`
    candidate: Array  # one column
    precedents: Array  # a row for each precedent
    precedent: Array  # one column
    edits: Array  # a row for each precedent, and a column for each candidate


def layer_sizes(features: int, precedent_features: int) -> dict[str, tuple[int, int]]:
    """Each layer's inputs and outputs. `Weights` has its matrix, and a row `<name>_bias`."""
    return {
        "precedent_in": (precedent_features, PRECEDENT_UNITS),
        "precedent_hidden": (PRECEDENT_UNITS, PRECEDENT_UNITS),
        "precedent_out": (PRECEDENT_UNITS, VOTES),
        "own": (features, UNITS),
        "leaders": (2 * features, UNITS),
        "votes": (3 * VOTES, UNITS),
        "hidden": (UNITS, UNITS),
        "residual": (UNITS, UNITS),
        "out": (UNITS, 1),
    }


def scaled(scaling: Weights, features: Array) -> Array:
    """Features as logarithms with a spread of about 1.

    A share has a `stretch`, which turns it into odds so that "always" stands apart from "often".
    """
    xp = features.__array_namespace__()
    features = features / xp.maximum(1 - features * scaling["stretch"], 0.01)
    return (xp.log1p(features * scaling["gain"]) - scaling["mean"]) / scaling["spread"]


def log_odds(weights: Weights, inputs: Inputs) -> Array:
    """For each candidate, the log-odds that the change lacks it."""
    xp, features = inputs.features.__array_namespace__(), inputs.features * inputs.candidate
    count = inputs.candidate[..., :10, :].sum(axis=-2, keepdims=True)
    typical = features[..., :10, :].sum(axis=-2, keepdims=True) / count
    best = features[..., :LEADERS, :].max(axis=-2, keepdims=True)
    units = _relu(
        _layer(weights, "own", features)
        + _layer(weights, "leaders", xp.concat([typical, best], axis=-1))
        + _layer(weights, "votes", _votes(weights, inputs))
    )
    units = units + _layer(weights, "residual", _relu(_layer(weights, "hidden", units)))
    return _layer(weights, "out", units)[..., 0] + PRIOR


def _votes(weights: Weights, inputs: Inputs) -> Array:
    """Each precedent votes for the candidates that it touches, with weights that are learned.

    A candidate gets the sum of its votes, their odds among all votes, and its edits' mean size.
    """
    xp, edits = inputs.edits.__array_namespace__(), inputs.edits.mT
    units = _relu(_layer(weights, "precedent_in", inputs.precedents - 0.5))
    units = _relu(_layer(weights, "precedent_hidden", units))
    votes = xp.exp(xp.minimum(2 * _layer(weights, "precedent_out", units) - 2, 8))
    votes = votes * inputs.precedent
    own, total = xp.sign(edits) @ votes, votes.sum(axis=-2, keepdims=True)
    odds = (own + 0.01 * total + 0.01) / (1.05 * total - own + 0.3)
    size = edits @ votes / (own + 0.1)
    return xp.concat([xp.log1p(3 * own), (xp.log(odds) + 3) / 2, size / 4], axis=-1)


def _layer(weights: Weights, name: str, values: Array) -> Array:
    return values @ weights[name] + weights[f"{name}_bias"]


def _relu(values: Array) -> Array:
    return values * (values > 0)
