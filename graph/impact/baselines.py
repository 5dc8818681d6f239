"""The methods that the ranker is measured against. Each returns live files, best first."""

import numpy as np

from ..cochange import FOCUSED
from .arrays import strongest
from .history import Past

__all__ = ["BASELINES", "pairwise", "rose", "tarmaq"]


def rose(past: Past, asked: np.ndarray) -> np.ndarray:
    """Rules from the commits that hold every asked file (Zimmermann et al., 2005)."""
    commits, held = _holdings(past, asked)
    # All rules share one antecedent, so support and confidence give the same order.
    return _ranking(past, asked, _counts(past, commits[held.all(axis=1)]))


def tarmaq(past: Past, asked: np.ndarray) -> np.ndarray:
    """Rules from the commits that hold the most asked files (Rolfsnes et al., 2016)."""
    commits, held = _holdings(past, asked)
    most = held.sum(axis=1) == held.sum(axis=1).max(initial=0)
    best = np.zeros(len(past.live))
    for antecedent in np.unique(held[most], axis=0):
        holders = commits[(held == antecedent).all(axis=1)]
        support = _counts(past, holders)
        # Halved, the confidence only breaks ties of support.
        best = np.maximum(best, support + support / len(holders) / 2)
    return _ranking(past, asked, best)


def pairwise(past: Past, asked: np.ndarray) -> np.ndarray:
    """The confidence of `asked file -> file`, summed over the asked files."""
    commits, held = _holdings(past, asked)
    weights = (held / np.maximum(held.sum(axis=0), 1)).sum(axis=1)
    return _ranking(past, asked, _counts(past, commits, weights))


BASELINES = {"ROSE": rose, "TARMAQ": tarmaq, "pairwise confidence": pairwise}


def _holdings(past: Past, asked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The commits that touch an asked file, and for each a row that says which."""
    which, commits = past.commits(asked)
    focused = past.history.size[commits] <= FOCUSED
    commits, row = np.unique(commits[focused], return_inverse=True)
    held = np.zeros((len(commits), len(asked)), dtype=bool)
    held[row, which[focused]] = True
    return commits, held


def _counts(past: Past, commits: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    which, files = past.history.files_of.find(commits)
    return past.total(files, None if weights is None else weights[which])


def _ranking(past: Past, asked: np.ndarray, scores: np.ndarray) -> np.ndarray:
    scores = scores * past.live
    scores[asked] = 0
    return strongest(scores)
