"""One repository's main line as arrays, readable as it stood before any of its commits.

Commits and files are numbered in order of appearance, so later commits renumber nothing.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl
from polars import col

from ..schema import Commits, Files, Touches
from ..snapshot import Snapshot
from ..table import among
from .names import Names

__all__ = ["Timeline", "Index", "Past", "Rules", "history_of", "newness", "strongest"]

BULK = 100  # a commit of more files is no evidence at all
ALL = 2**24 - 1


class Index:
    """Pairs of a key and a value of 24 bits, for looking up many keys at once."""

    def __init__(self, keys: np.ndarray, values: np.ndarray) -> None:
        self._pairs = np.sort(keys.astype(np.int64) << 24 | values)

    def count(self, keys: np.ndarray) -> np.ndarray:
        """How many values each key has."""
        keys = keys.astype(np.int64) << 24
        return self._pairs.searchsorted(keys | ALL) - self._pairs.searchsorted(keys)

    def find(
        self, keys: np.ndarray, start: int = 0, stop: int = ALL, *, last: int = ALL
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each key's `last` values in range(start, stop), as (position in `keys`, value)."""
        keys = keys.astype(np.int64) << 24
        high = self._pairs.searchsorted(keys | stop)
        counts = np.minimum(high - self._pairs.searchsorted(keys | start), last)
        which = np.repeat(np.arange(len(keys)), counts)
        return which, self._pairs[np.arange(len(which)) + (high - counts.cumsum())[which]] & ALL


class Timeline:
    """Which commit touched which file. Row n of `commits` or `files` describes number n."""

    def __init__(self, snapshot: Snapshot, repository: str | None) -> None:
        files = snapshot.table(Files).filter(col("repository").eq_missing(repository))
        commits = snapshot.table(Commits).filter(col("main").ne_missing(False))
        touches = snapshot.table(Touches, "seq", "file", "path", "status")
        touches = touches.filter(among("seq", commits["seq"]), among("file", files["id"]))
        touches = touches.sort("seq", "path")
        self.snapshot, self.repository = snapshot, repository
        self.commits = commits.filter(among("seq", touches["seq"].unique())).rechunk()
        self.seq = self.commits["seq"].to_numpy()
        # The name in the header, since later commits can change who is known to be one person.
        name = self.commits["recorded_author"].str.replace(" *<.*", "").str.to_lowercase()
        self.author = _numbered(name.fill_null(self.commits["id"]))[1]

        count = len(touches)
        file = _numbered(pl.concat([touches["file"], files["id"]]))[1]
        self.files = files[np.argsort(file[count:])]
        paths, path = _numbered(pl.concat([touches["path"], self.files["path"]]))
        self.names = Names(paths)
        self._tip = path[count:], self.files["exists"].fill_null(True).to_numpy()

        # One entry for each touch, in order.
        self.commit = self.seq.searchsorted(touches["seq"].to_numpy())
        self.file, self.path = file[:count], path[:count]
        self.kept = touches["status"].ne_missing("D").to_numpy()

        self.focused = self.commits["focused"].to_numpy()
        self.size = np.bincount(self.commit, minlength=len(self))
        change = self.commits["change"].hash().to_numpy()[self.commit] + self.file.astype(np.uint64)
        evidence = pl.Series(change).is_first_distinct().to_numpy()
        evidence = evidence & (self.size[self.commit] <= BULK)
        self.files_of = Index(self.commit[evidence], self.file[evidence])
        self.commits_of = Index(self.file[evidence], self.commit[evidence])

    def __len__(self) -> int:
        return len(self.seq)

    def numbers(self, ids: pl.Series) -> pl.Series:
        """The number of each file, or null for one of another repository."""
        known = self.files["id"]
        return ids.replace_strict(known, range(len(known)), default=None, return_dtype=pl.Int64)

    def paths_in(self, commit: int) -> dict[int, str]:
        """The files of a commit, each with the path that it has there."""
        rows = slice(*self.commit.searchsorted([commit, commit + 1]))
        paths = self.names.paths.gather(self.path[rows])
        return dict(zip(self.file[rows].tolist(), paths, strict=True))

    def last_touches(self, now: int) -> np.ndarray:
        """For each file that appeared before commit number `now`, its last touch until then."""
        end = self.commit.searchsorted(now)
        last = np.zeros(self.file[:end].max(initial=-1) + 1, dtype=np.intp)
        np.maximum.at(last, self.file[:end], np.arange(end))
        return last

    def before(self, now: int) -> Past:
        """The history and the tree just before commit number `now`."""
        last = self.last_touches(now)
        return Past(self, now, self.path[last], self.kept[last])

    def today(self, now: int) -> Past:
        """The history before commit number `now`, with the tree of the tip."""
        return Past(self, now, *self._tip)


@dataclass(frozen=True)
class Past:
    """All that an answer may see: the commits before `now`, and each file's path and life."""

    history: Timeline
    now: int
    path: np.ndarray
    live: np.ndarray

    def commits(self, files: np.ndarray, *, last: int = ALL) -> tuple[np.ndarray, np.ndarray]:
        """The `last` commits of each file, as (position in `files`, commit), oldest first."""
        return self.history.commits_of.find(files, stop=self.now, last=last)

    def in_folders(self, folders: np.ndarray) -> np.ndarray:
        """The latest commits to the folders with these keys."""
        history = self.history
        rows = slice(*history.commit.searchsorted([self.now - 2000, self.now]))
        inside = np.isin(history.names.of["folder"], folders)[history.path[rows]]
        return np.unique(history.commit[rows][inside])[-400:]

    def paths(self, files: np.ndarray) -> list[str]:
        return self.history.names.paths.gather(self.path[files]).to_list()

    def decay(self, commits: np.ndarray, half_life: float) -> np.ndarray:
        """Less for a large commit and for an old one. The tail is long: old evidence beats none."""
        age = (self.now - commits) / half_life
        return np.minimum(1, 8 / self.history.size[commits]) / (1 + age / 2.4) ** 2

    def total(self, files: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        """For every file, the sum of its `values`."""
        return np.bincount(files, values, len(self.live)).astype(float)

    def largest(self, files: np.ndarray, values: np.ndarray) -> np.ndarray:
        """For every file, the largest of its `values`."""
        largest = np.zeros(len(self.live))
        np.maximum.at(largest, files, values.astype(float))
        return largest

    def share(self, commits: np.ndarray, weights: np.ndarray, prior: float) -> np.ndarray:
        """For every file, the weighted share of `commits` that touch it."""
        which, files = self.history.files_of.find(commits)
        return self.total(files, weights[which]) / (weights.sum() + prior)


class Rules:
    """Rules `antecedent -> file`, from pairs (an antecedent's number, one of its commits)."""

    def __init__(self, past: Past, which: np.ndarray, commits: np.ndarray) -> None:
        self._which = which
        self._pair, files = past.history.files_of.find(commits)
        rules, self._rule = np.unique(which[self._pair] << 24 | files, return_inverse=True)
        self.antecedent, self.file = rules >> 24, rules & ALL

    def support(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self._rule, weights[self._pair])

    def confidence(self, weights: np.ndarray, prior: float) -> np.ndarray:
        return self.support(weights) / (np.bincount(self._which, weights)[self.antecedent] + prior)


def history_of(snapshot: Snapshot, repository: str | None) -> Timeline:
    """A repository's history, built once for each open snapshot."""
    if (Timeline, repository) not in snapshot.cache:
        snapshot.cache[Timeline, repository] = Timeline(snapshot, repository)
    return snapshot.cache[Timeline, repository]


def newness(which: np.ndarray, rate: float) -> np.ndarray:
    """For what `Index.find` gives: 1 for a key's last value, `rate` for the one before..."""
    return rate ** (np.bincount(which).cumsum()[which] - np.arange(len(which)) - 1)


def strongest(scores: np.ndarray, count: int = ALL) -> np.ndarray:
    """The positions of the `count` largest scores above 0. The earlier of two equals is first."""
    positive = np.flatnonzero(scores > 0)
    return positive[np.argsort(-scores[positive], kind="stable")[:count]]


def _numbered(values: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """The distinct values in order of appearance, and each value's number among them."""
    distinct = values.unique(maintain_order=True)
    return distinct, values.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.intp)
