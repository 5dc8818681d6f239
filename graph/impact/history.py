"""One repository's main line as arrays, readable as it stood before any of its commits.

Commits and files are numbered in order of appearance, so later commits renumber nothing.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ..impact_tables import MainTouches, PathParts
from ..schema import Commits, Files
from ..snapshot import Snapshot, per_snapshot
from .arrays import ALL, Index, Lists, distinct, is_in, pack, unpack
from .names import Names

__all__ = ["Past", "Rules", "Timeline", "history_of"]

BULK = 100  # a commit of more files is no evidence at all


class Timeline:
    """Which commit touched which file. Row n of `files` describes file number n."""

    def __init__(self, snapshot: Snapshot, repository: str | None) -> None:
        self.snapshot, self.repository, self.names = snapshot, repository, _names(snapshot)
        files, touches = snapshot.table(Files), snapshot.table(MainTouches)
        own = files["repository"].eq_missing(repository)
        if not own.all():
            touches = touches.filter(own.gather(touches["file"]))
        rows = pl.concat([touches["file"], own.arg_true().cast(pl.Int32)])
        rows = rows.unique(maintain_order=True)
        self.files = files[rows]
        self.number_of_row = np.full(len(files), -1)  # for each row of `Files`
        self.number_of_row[rows.to_numpy()] = np.arange(len(rows))

        # These have an entry for each touch, in order.
        seq = touches["seq"].to_numpy()
        begins = np.diff(seq, prepend=np.int32(-1)) != 0
        self.commit = begins.cumsum(dtype=np.int32) - 1
        self.file = self.number_of_row[touches["file"].to_numpy()]
        self.path = touches["path"].to_numpy()
        self.lines = touches["lines"].to_numpy()
        self.kept = ~touches["deletes"].to_numpy()

        # These have an entry for each commit.
        self.seq = seq[begins]
        self.author = touches["author"].to_numpy()[begins]
        self.size = np.bincount(self.commit)

        evidence = ~touches["repeats"].to_numpy() & (self.size <= BULK)[self.commit]
        commit, file = self.commit[evidence], self.file[evidence]
        self.files_of, self.commits_of = Lists(commit, file, len(self)), Index(file, commit)

    def __len__(self) -> int:
        return len(self.seq)

    def commits(self, numbers: np.ndarray | slice, *columns: str) -> pl.DataFrame:
        """Some columns of `Commits` for the commits with these numbers."""
        return self.snapshot.table(Commits, *columns)[self.seq[numbers]]

    def numbers_of_commits(self, seqs: np.ndarray) -> np.ndarray:
        """The number of each commit, or -1 for one that is not on this main line."""
        numbers = np.full(max(seqs.max(initial=0), self.seq.max(initial=0)) + 1, -1, np.int32)
        numbers[self.seq] = np.arange(len(self))
        return numbers[seqs]

    @cached_property
    def focused(self) -> np.ndarray:
        return self.snapshot.table(Commits, "focused")["focused"].to_numpy()[self.seq]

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
        path = self.names.paths.search_sorted(self.files["path"], "left").to_numpy()
        return Past(self, now, path, self.files["exists"].fill_null(True).to_numpy())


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

    @cached_property
    def last_year(self) -> tuple[np.ndarray, str]:
        """Which commits are of the year before the latest one, and that year in words."""
        dates = self.history.commits(slice(self.now), "committed")["committed"]
        if not len(known := dates.drop_nulls()):
            return np.ones(self.now, dtype=bool), ""
        since = known.tail(1).dt.offset_by("-1y").dt.truncate("1d")[0]
        recent = (dates >= since).fill_null(True).to_numpy()
        return recent, "" if recent.all() else f" since {since:%Y-%m-%d}"

    @cached_property
    def activity(self) -> np.ndarray:
        """For every file, the weight of its recent commits."""
        history, rows = self.history, self.latest_touches(10_000)
        return self.total(history.file[rows], self.decay(history.commit[rows], 1500))

    def latest_touches(self, commits: int) -> np.ndarray:
        """The touches of so many of the latest commits."""
        return np.arange(*self.history.commit.searchsorted([self.now - commits, self.now]))

    def positions(self, files: np.ndarray) -> np.ndarray:
        """For every file, its position among `files`, or -1."""
        positions = np.full(len(self.live), -1)
        positions[files] = np.arange(len(files))
        return positions

    def in_folders(self, folders: np.ndarray) -> np.ndarray:
        """The latest commits to the folders with these keys."""
        history, rows = self.history, self.latest_touches(2000)
        inside = is_in(history.names.of["folder"][history.path[rows]], folders)
        return distinct(history.commit[rows][inside])[-400:]

    def paths(self, files: np.ndarray) -> list[str]:
        return self.history.names.paths.gather(self.path[files]).to_list()

    def decay(self, commits: np.ndarray, half_life: float) -> np.ndarray:
        """A weight for each commit, which is less for a large one and for an old one.

        It halves within `half_life` commits and then falls slowly, as old evidence beats none.
        """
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
    """Association rules `antecedent -> file`. An antecedent is an asked file or a word.

    They are made from pairs of an antecedent's number (`which`) and one of its commits.
    """

    def __init__(self, past: Past, which: np.ndarray, commits: np.ndarray) -> None:
        self._which = which
        self._pair, files = past.history.files_of.find(commits)
        rules, self._rule = np.unique(pack(which[self._pair], files), return_inverse=True)
        self.antecedent, self.file = unpack(rules)

    def support(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self._rule, weights[self._pair])

    def confidence(self, weights: np.ndarray, prior: float) -> np.ndarray:
        return self.support(weights) / (np.bincount(self._which, weights)[self.antecedent] + prior)


def history_of(snapshot: Snapshot, repository: str | None) -> Timeline:
    """A repository's history, built once for each open snapshot."""
    if (Timeline, repository) not in snapshot.cache:
        snapshot.cache[Timeline, repository] = Timeline(snapshot, repository)
    return snapshot.cache[Timeline, repository]


@per_snapshot
def _names(snapshot: Snapshot) -> Names:
    return Names(snapshot.table(PathParts))
