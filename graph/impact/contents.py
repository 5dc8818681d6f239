"""The evidence in what files hold: the rare identifiers that they share with a question."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from ..identifiers import identifiers
from ..schema import Words
from .arrays import NOTHING, distinct, is_in, key, pack, ranges, unpack
from .history import Past, Timeline
from .names import AskedNames
from .signals import Signals
from .terms import Terms

__all__ = ["Contents", "by_contents", "contents_at_tip"]

_COMMON = 100  # a word that more files hold says nothing about which files are alike


class Contents:
    """The files that hold each identifier.

    `files` has the first `counts[0]` for `keys[0]`, then those for `keys[1]`, and so on. A key
    may come more than once.
    """

    def __init__(
        self, keys: np.ndarray = NOTHING, counts: np.ndarray = NOTHING, files: np.ndarray = NOTHING
    ) -> None:
        self._keys, self._counts, self._files = keys, counts, files
        self._stops, self._order = counts.cumsum(), np.argsort(keys)
        self._sorted_keys = keys[self._order]

    @cached_property
    def _sizes(self) -> np.ndarray:
        """The last entry is 0, and stands for all the files after the last that holds any."""
        sizes = np.zeros(self._files.max(initial=-1) + 2, dtype=np.intp)
        np.add.at(sizes, self._files, 1)  # `bincount` would first copy them all to a wider type
        return sizes

    def sizes(self, files: np.ndarray) -> np.ndarray:
        """How many identifiers each of these files holds."""
        return self._sizes.take(files, mode="clip")

    def count(self, keys: np.ndarray) -> np.ndarray:
        """How many files hold each key."""
        known, rows = self._rows(keys)
        return np.bincount(known, self._counts[rows], len(keys))

    def holders(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The files that hold each key, as pairs (position in `keys`, file)."""
        known, rows = self._rows(keys)
        which, places = ranges(self._stops[rows], self._counts[rows])
        return known[which], self._files[places]

    def of(self, files: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """All that these files hold, as pairs (file, key)."""
        places = np.flatnonzero(self._held_by(files))
        return self._files[places], self._keys[self._stops.searchsorted(places, "right")]

    def with_texts(self, files: np.ndarray, texts: Sequence[str]) -> "Contents":
        """With these texts in place of what the files held."""
        stale = self._held_by(files)
        rows = self._stops.searchsorted(np.flatnonzero(stale), "right")
        counts = self._counts - np.bincount(rows, minlength=len(self._counts))
        words = identifiers(pl.Series(texts, dtype=pl.String))
        keys, holders = unpack(np.sort(pack(key(words["word"]), files[words["text"].to_numpy()])))
        keys, added = np.unique(keys, return_counts=True)
        return Contents(
            np.append(self._keys[counts > 0], keys),
            np.append(counts[counts > 0], added),
            np.concatenate([self._files[~stale], holders], dtype=np.int32),
        )

    def _held_by(self, files: np.ndarray) -> np.ndarray:
        wanted = np.zeros(len(self._sizes), dtype=bool)
        wanted[files[files < len(wanted)]] = True
        return wanted[self._files]

    def _rows(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows of some keys, as pairs (position in `keys`, row)."""
        starts, stops = (self._sorted_keys.searchsorted(keys, side) for side in ("left", "right"))
        known, places = ranges(stops, stops - starts)
        return known, self._order[places]


def contents_at_tip(history: Timeline) -> Contents:
    """The contents at the tip, which are read once for each open snapshot."""
    snapshot = history.snapshot
    if (Contents, history) not in snapshot.cache:
        words = snapshot.table(Words)
        words = words.filter(words["repository"] == history.repository)
        rows = words["files"].explode(empty_as_null=False).to_numpy()
        counts = words["files"].list.len().to_numpy().astype(np.intp)
        snapshot.cache[Contents, history] = Contents(
            key(words["word"]), counts, history.number_of_row.astype(np.int32)[rows]
        )
    return snapshot.cache[Contents, history]


def by_contents(
    past: Past,
    contents: Contents,
    asked: np.ndarray,
    held: np.ndarray,
    names: AskedNames,
    terms: Terms,
) -> tuple[Signals, dict[str, float]]:
    """Signals for each file, and features of the whole question. The asked files hold `held`."""
    own, holding = np.unique(held, return_counts=True)
    rare = contents.count(own) <= _COMMON
    others = past.live.copy()
    others[asked] = False
    size = contents.sizes(np.arange(len(others)))
    counted = np.count_nonzero(size)
    compared = {
        "own": own[rare],
        "joint": own[rare & (holding >= max(2, holding.max(initial=0) * 0.6))],  # what unites them
        "fresh": terms.gained[~is_in(terms.gained, own)],  # new to the asked files
        **terms._asdict(),
        "stems": distinct(names.identifiers),
    }
    signals = {"holds_words": size}
    for name, keys in compared.items():
        which, files = contents.holders(keys)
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
    stems = past.history.names.identifiers[past.path]
    for name, keys in ("own", own), ("gained", terms.gained), ("lines", terms.lines):
        files = np.flatnonzero(is_in(stems, keys))
        holders = contents.count(stems[files])
        signals[f"named_in_{name}"] = past.total(files, 1 / np.sqrt(holders + 1))
    # What a diff uses and no file has yet is declared either by the diff or by what it lacks.
    unknown = np.count_nonzero(contents.count(terms.gained) == 0) if counted else 0
    return signals, {"asked_words": len(own), "diff_unknown": int(unknown)}
