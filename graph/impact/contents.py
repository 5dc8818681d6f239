"""The evidence in what files hold: the rare identifiers that they share with a question."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl
from polars import col

from ..identifiers import identifiers
from ..schema import Files, Words
from .history import Index, Past, Timeline
from .names import exact_key
from .signals import Signals
from .terms import Terms

__all__ = ["Contents", "by_contents", "contents_at_tip"]

_NONE = np.array([], dtype=np.int64)
_COMMON = 100  # a word that more files hold says nothing about which files are alike


class Contents:
    """Pairs of the key of an identifier and a file that holds it."""

    def __init__(self, keys: np.ndarray = _NONE, files: np.ndarray = _NONE) -> None:
        self._keys, self._files = keys, files

    @cached_property
    def holders(self) -> Index:
        return Index(self._keys, self._files)

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many identifiers each file holds. Files at the end that hold none are left out."""
        return np.bincount(self._files)

    def of(self, files: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The keys that any of these files holds, and how many of them hold each."""
        return np.unique(self._keys[np.isin(self._files, files, kind="table")], return_counts=True)

    def without(self, files: np.ndarray) -> "Contents":
        kept = ~np.isin(self._files, files, kind="table")
        return Contents(self._keys[kept], self._files[kept])

    def with_texts(self, files: np.ndarray, texts: Sequence[str]) -> "Contents":
        """With these files, of which it holds none yet."""
        rows = identifiers(pl.Series(texts, dtype=pl.String))
        keys = rows.select(exact_key(col("word")))[:, 0].to_numpy()
        added = files[rows["text"].to_numpy()]
        return Contents(np.append(self._keys, keys), np.append(self._files, added))


def contents_at_tip(history: Timeline) -> Contents:
    """Built once for each open snapshot."""
    snapshot = history.snapshot
    if (Contents, history) not in snapshot.cache:
        words = snapshot.table(Words).filter(repository=history.repository)
        rows = words.select("files", key=exact_key(col("word"))).explode("files").drop_nulls()
        numbers = history.numbers(snapshot.table(Files)["id"]).fill_null(0).to_numpy()
        files = numbers[rows["files"].to_numpy()]
        snapshot.cache[Contents, history] = Contents(rows["key"].to_numpy(), files)
    return snapshot.cache[Contents, history]


def by_contents(
    past: Past, contents: Contents, asked: np.ndarray, terms: Terms
) -> tuple[Signals, dict[str, float]]:
    """Signals for each file, and what holds for the question as a whole."""
    own, holding = contents.of(asked)
    rare = contents.holders.count(own) <= _COMMON
    others = past.live.copy()
    others[asked] = False
    size = np.zeros(len(others))
    size[: len(contents.sizes)] = contents.sizes[: len(others)]
    counted = np.count_nonzero(size)
    compared = {
        "own": own[rare],
        "joint": own[rare & (holding >= max(2, holding.max(initial=0) * 0.6))],  # what unites them
        "fresh": np.setdiff1d(terms.gained, own, assume_unique=True),  # new to the asked files
        **vars(terms),
    }
    signals = {"holds_words": size}
    for name, keys in compared.items():
        which, files = contents.holders.find(keys)
        which, files = which[others[files]], files[others[files]]
        holders = np.bincount(which, minlength=len(keys))
        rarity = np.log((counted + 1) / np.maximum(holders, 1)) ** 2 * (holders > 0)
        shared = past.total(files, rarity[which])
        signals |= {
            f"holds_{name}_rare": past.total(files, 1 / holders[which]),
            f"holds_{name}_rarest": past.largest(files, 1 / holders[which]),
            f"holds_{name}_share": shared / (rarity.sum() + 1e-9),
            f"holds_{name}_dense": shared / np.sqrt((rarity.sum() + 1) * (size + 50)),
        }
    stems = past.history.names.stem_words[past.path]
    for name, keys in ("own", own), ("gained", terms.gained), ("lines", terms.lines):
        files = np.flatnonzero(np.isin(stems, keys))
        holders = contents.holders.count(stems[files])
        signals[f"named_in_{name}"] = past.total(files, 1 / np.sqrt(holders + 1))
    # What a diff uses and no file has yet is declared either by the diff or by what it lacks.
    unknown = np.count_nonzero(contents.holders.count(terms.gained) == 0) if counted else 0
    return signals, {"asked_words": len(own), "diff_unknown": int(unknown)}
