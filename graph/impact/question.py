"""What the ranker is asked."""

from dataclasses import dataclass

import numpy as np

from .terms import Diff

__all__ = ["Question"]


@dataclass(frozen=True)
class Question:
    """A change so far. The `paths` that the history knows come first, and `files` numbers them."""

    paths: list[str]
    files: np.ndarray
    message: str | None = None
    own: np.ndarray | None = None  # the author's commits, in order
    diff: Diff = Diff()
