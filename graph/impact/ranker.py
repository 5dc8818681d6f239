"""The shipped model: boosted trees whose sum is a file's log-odds.

benchmarks/train_ranker.py writes it.
"""

from functools import cache

import numpy as np

from ..trees import Trees
from .features import Candidates

__all__ = ["THRESHOLD", "rank", "shipped"]

THRESHOLD = 0.8  # from this probability on, an answer calls a file missing


@cache
def shipped() -> Trees:
    return Trees.shipped("ranker.npz")


def rank(found: Candidates, model: Trees) -> tuple[np.ndarray, np.ndarray]:
    """The candidates' positions, best first, and their probabilities in that order."""
    odds = model.scores(found.features).round(5)
    order = np.argsort(-odds, kind="stable")
    return order, 1 / (1 + np.exp(-odds[order]))
