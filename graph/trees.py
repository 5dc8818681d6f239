"""Boosted trees as plain arrays. LightGBM trains them, and applying them needs only NumPy."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from importlib.resources import files
from typing import Any, Self

import numpy as np

__all__ = ["Trees"]

_ROWS_AT_ONCE = 200


@dataclass(frozen=True)
class Trees:
    """Each row is a full binary tree, in which the children of node n are 2n + 1 and 2n + 2."""

    names: np.ndarray  # of the features
    feature: np.ndarray  # that each inner node tests
    threshold: np.ndarray  # above which it goes to its second child
    leaf: np.ndarray

    @classmethod
    def shipped(cls, name: str, prefix: str = "") -> Self:
        """The trees in a file of data/, whose arrays are named by `prefix` and a field."""
        with files("commitkg.data").joinpath(name).open("rb") as stream:
            stored = np.load(stream)
            return cls(*(stored[prefix + field.name] for field in fields(cls)))

    @classmethod
    def from_lightgbm(cls, names: list[str], model: dict[str, Any], depth: int) -> Self:
        """From `Booster.dump_model()`. A leaf that comes early is repeated to the full depth."""
        count, inner = len(model["tree_info"]), 2**depth - 1
        feature, threshold = np.zeros((count, inner), np.int16), np.zeros((count, inner))
        leaf = np.zeros((count, inner + 1), np.float32)

        def place(tree: int, at: int, node: dict[str, Any]) -> None:
            if at >= inner:
                leaf[tree, at - inner] = node["leaf_value"]
                return
            if "split_feature" in node:
                feature[tree, at], threshold[tree, at] = node["split_feature"], node["threshold"]
            place(tree, 2 * at + 1, node.get("left_child", node))
            place(tree, 2 * at + 2, node.get("right_child", node))

        for number, tree in enumerate(model["tree_info"]):
            place(number, 0, tree["tree_structure"])
        return cls(np.array(names), feature, threshold, leaf)

    def scores(self, features: Mapping[Any, np.ndarray]) -> np.ndarray:
        """For each row of the features, the sum of the leaves that it reaches."""
        rows = np.column_stack([features[name] for name in self.names]).astype(np.float32)
        blocks = np.array_split(rows, len(rows) // (_ROWS_AT_ONCE + 1) + 1)
        return np.concatenate([self._scores(block) for block in blocks])

    def _scores(self, rows: np.ndarray) -> np.ndarray:
        trees, inner = self.feature.shape
        first_node = np.arange(trees)[:, None] * inner
        first_value = np.arange(len(rows)) * rows.shape[1]
        nodes = np.zeros((trees, len(rows)), dtype=np.intp)
        for _ in range(inner.bit_length()):
            at = first_node + nodes
            above = rows.take(first_value + self.feature.take(at)) > self.threshold.take(at)
            nodes = 2 * nodes + 1 + above
        return np.take_along_axis(self.leaf, nodes - inner, axis=1).sum(axis=0, dtype=float)
