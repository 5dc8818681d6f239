"""Array operations that the ranker's signals share.

A key is a 38-bit hash of a word, or any smaller number. A value is the number of a commit, a file
or a row, and has 24 bits. A key and a value therefore fit in one integer, which sorts quickly.
"""

import numpy as np
import polars as pl

__all__ = [
    "ALL", "NOTHING", "Index", "Lists", "distinct", "flatten", "is_in", "key", "newness",
    "pack", "ranges", "strongest", "unpack",
]  # fmt: skip

ALL = 2**24 - 1  # the largest value
NOTHING = np.array([], dtype=np.int64)


def key(texts: pl.Series) -> np.ndarray:
    """The key of each text. Keys differ between versions of Polars, so none is ever stored."""
    return (texts.hash().to_numpy() >> 26).astype(np.int64)


def pack(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    pairs = np.left_shift(keys, 24, dtype=np.int64)
    pairs |= values
    return pairs


def unpack(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return pairs >> 24, pairs & ALL


def distinct(values: np.ndarray) -> np.ndarray:
    """The distinct values in order. This is several times as fast as `np.unique`."""
    values = np.sort(values)
    return np.append(values[:1], values[1:][values[1:] != values[:-1]])


def is_in(values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """As `np.isin`, which is slow for keys since they lie far apart."""
    if not len(wanted):
        return np.zeros(len(values), dtype=bool)
    # A table of their last 16 bits rules out most values at once.
    possible = np.zeros(2**16, dtype=bool)
    possible[wanted & 0xFFFF] = True
    found = possible[values & 0xFFFF]
    wanted, suspects = np.sort(wanted), values[found]
    found[found] = wanted.take(wanted.searchsorted(suspects), mode="clip") == suspects
    return found


def flatten(lists: pl.Series) -> tuple[np.ndarray, pl.Series]:
    """The items of all the lists, and before them the position of each item's list."""
    lengths = lists.list.len().to_numpy()
    return np.repeat(np.arange(len(lists)), lengths), lists.explode(empty_as_null=False)


def ranges(stops: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `counts` numbers before each of `stops`, as pairs (position in `stops`, number)."""
    which = np.repeat(np.arange(len(stops)), counts)
    return which, np.arange(len(which)) + (stops - counts.cumsum())[which]


class Index:
    """Pairs of a key and a value, for looking up many keys at once."""

    def __init__(self, keys: np.ndarray, values: np.ndarray) -> None:
        self._pairs = pack(keys, values)
        self._pairs.sort()

    def find(
        self, keys: np.ndarray, start: int = 0, stop: int = ALL, *, last: int = ALL
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each key's `last` values in range(start, stop), as pairs (position in `keys`, value)."""
        keys = keys.astype(np.int64) << 24
        stops = self._pairs.searchsorted(keys | stop)
        counts = np.minimum(stops - self._pairs.searchsorted(keys | start), last)
        which, rows = ranges(stops, counts)
        return which, self._pairs[rows] & ALL


class Lists:
    """A list of values for each number below `count`, from pairs in the order of the numbers."""

    def __init__(self, numbers: np.ndarray, values: np.ndarray, count: int) -> None:
        self._values, self._counts = values, np.bincount(numbers, minlength=count)
        self._stops = self._counts.cumsum()

    def find(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The values of these numbers, as pairs (position in `numbers`, value)."""
        which, rows = ranges(self._stops[numbers], self._counts[numbers])
        return which, self._values[rows]


def newness(which: np.ndarray, rate: float) -> np.ndarray:
    """Weights for the result of `Index.find`, which fall from 1 by `rate` for each later value."""
    later = np.bincount(which).cumsum()[which] - np.arange(len(which)) - 1
    return np.exp(later * np.log(rate))


def strongest(scores: np.ndarray, count: int = ALL) -> np.ndarray:
    """The positions of the `count` largest scores above 0. The earlier of two equals is first."""
    best = np.flatnonzero(scores > 0)
    if len(best) > count > 0:
        best = best[scores[best] >= np.partition(scores[best], -count)[-count]]
    return best[np.argsort(-scores[best], kind="stable")[:count]]
