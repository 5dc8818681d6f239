"""The parts of paths and the words in them, as keys."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from ..impact_tables import FILE_SORTS, PathParts, path_parts
from .arrays import distinct, flatten, is_in, key

__all__ = ["AskedNames", "Names"]


class _WordLists:
    """The words of many short texts, to be weighed against the words of another."""

    def __init__(self, lists: pl.Series) -> None:
        self._text, words = flatten(lists)
        self._keys, self._word = np.unique(key(words), return_inverse=True)
        self._count = len(lists)

    def keys_of(self, texts: np.ndarray) -> np.ndarray:
        """The words of these texts."""
        return distinct(self._keys[self._word[is_in(self._text, texts)]])

    def match(self, texts: np.ndarray, *others: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each set of keys, two figures for each of `texts`.

        They are the rarity of the words that the two share, and that as a share of the rarity of
        all the text's words. A word is rare if few of `texts` have it.
        """
        uses = np.bincount(texts, minlength=self._count)[self._text]
        counts = np.bincount(self._word, uses, len(self._keys))
        rarity = np.log((len(texts) + 1) / (counts + 0.5))[self._word]
        whole = np.bincount(self._text, rarity, self._count)[texts] + 1e-9
        matches = []
        for keys in others:
            hit = np.flatnonzero(is_in(self._keys, keys)[self._word])
            shared = np.bincount(self._text[hit], rarity[hit], self._count)[texts]
            matches.append((shared, shared / whole))
        return matches


class AskedNames(NamedTuple):
    """`of` and `identifiers` have an entry for each path, and the others are sets of keys."""

    of: dict[str, np.ndarray]
    identifiers: np.ndarray
    stem_words: np.ndarray
    folder_words: np.ndarray


class Names:
    """Some paths. `of` has an array for each part of a path and for each of `FILE_SORTS`."""

    def __init__(self, parts: PathParts) -> None:
        self._parts, self.paths, stems = parts, parts["path"], parts["stem"]
        texts = [
            *parts["name", "stem", "twin", "extension", "folder", "parent", "top"],
            stems.str.head(4).alias("start"),
            stems.str.head(9).alias("long_start"),
            stems.str.tail(6).alias("end"),
        ]
        self.of = {column.name: key(column) for column in texts}
        self.of |= {sort: parts[sort].to_numpy() for sort in FILE_SORTS}
        self.identifiers = key(parts["identifier"])

    def select(self, paths: Sequence[str]) -> "AskedNames":
        """The names of some paths, which need not be among its own."""
        rows = np.array([self._rows.get(path, -1) for path in paths])
        if (rows < 0).any():
            return Names(path_parts(paths)).select(paths)
        return AskedNames(
            {part: values[rows] for part, values in self.of.items()},
            self.identifiers[rows],
            self.stem_words.keys_of(rows),
            self.folder_words.keys_of(self.groups["folder"][rows]),
        )

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {path: row for row, path in enumerate(self.paths.to_list())}

    @cached_property
    def groups(self) -> dict[str, np.ndarray]:
        """Some parts as dense numbers, for adding up a score over the paths that share one."""
        parts = ("twin", "folder", "extension")
        return {part: np.unique(self.of[part], return_inverse=True)[1] for part in parts}

    @cached_property
    def stem_words(self) -> _WordLists:
        return _WordLists(self._parts["stem_words"])

    @cached_property
    def folder_words(self) -> _WordLists:
        """Its texts are the folders, numbered as in `groups`."""
        _, first = np.unique(self.of["folder"], return_index=True)
        return _WordLists(self._parts["folder_words"].gather(first))
