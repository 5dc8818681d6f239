"""The shipped model: a few small networks, whose mean output is a file's log-odds.

benchmarks/train_ranker.py writes it.
"""

from functools import cache
from importlib.resources import files

import numpy as np

from .features import Candidates
from .network import Inputs, Weights, log_odds, scaled

__all__ = ["LARGEST", "THRESHOLD", "rank", "shipped"]

THRESHOLD = 0.8  # from this probability on, an answer calls a file missing
LARGEST = 60_000  # a feature is cut off here, as training keeps it in 16 bits


@cache
def shipped() -> Weights:
    """The features' `names`, their scaling, and each layer with a first axis for the networks."""
    with files("commitkg.data").joinpath("ranker.npz").open("rb") as stream:
        return dict(np.load(stream))


def rank(found: Candidates, model: Weights) -> tuple[np.ndarray, np.ndarray]:
    """The candidates' positions, best first, and their probabilities in that order."""
    if not len(found.files):
        return found.files, np.zeros(0)
    features = np.array([found.features[name] for name in model["names"]], dtype=np.float32).T
    precedents, edits = found.precedents
    inputs = Inputs(
        scaled(model, features.clip(max=LARGEST)),
        np.ones((len(features), 1), dtype=np.float32),
        precedents,
        np.ones((len(precedents), 1), dtype=np.float32),
        edits,
    )
    odds = log_odds(model, inputs).mean(axis=0, dtype=float).round(4)
    order = np.argsort(-odds, kind="stable")
    return order, 1 / (1 + np.exp(-odds[order]))
