"""The evidence in a repository's customs: which folders and sorts of file change together.

They hold even for files that have never changed together themselves.
"""

import numpy as np

from .arrays import distinct, is_in, pack, unpack
from .history import Past
from .names import AskedNames
from .signals import Signals

__all__ = ["by_customs"]

WINDOW = 1500  # commits
LARGEST = 40  # the files of a commit that still shows a custom
_MOST_TWINS, _MOST_ASKED, _MOST_PAIRINGS = 200, 30, 8  # limits on the work for a large change
_USUAL_TWIN_RATE = 0.3


def by_customs(past: Past, names: AskedNames, asked: np.ndarray) -> Signals:
    recent, of = _RecentTouches(past, asked), past.history.names.of
    return {
        **recent.by_groups("folder", of["folder"], names.of["folder"]),
        **recent.by_groups("kind", _sort(of) ^ of["top"], _sort(names.of) ^ names.of["top"]),
        **recent.by_sizes(len(names.identifiers)),
        "twin_rate": recent.twin_rates(names),
    }


def _sort(of: dict[str, np.ndarray]) -> np.ndarray:
    """A key for each path's extension together with whether it is a test."""
    return of["extension"] ^ of["test"]


class _RecentTouches:
    """The touches of the latest `commits`. `commit` counts from the first of those."""

    def __init__(self, past: Past, asked: np.ndarray) -> None:
        history, start = past.history, max(past.now - WINDOW, 0)
        rows = past.latest_touches(WINDOW)
        rows = rows[history.size[history.commit[rows]] <= LARGEST]
        self.past, self.asked, self.commits = past, asked, np.arange(start, past.now)
        self.commit, self.file = history.commit[rows] - start, history.file[rows]
        self.path, self.lines = history.path[rows], history.lines[rows]
        self.weights = past.decay(self.commits, 400) * (history.size[self.commits] > 1)

    def by_groups(self, label: str, group_of_path: np.ndarray, asked: np.ndarray) -> Signals:
        """How often each file, and any file of its group, changes with the `asked` groups."""
        asked, group = distinct(asked), group_of_path[self.path]
        groups, commits = unpack(distinct(pack(group, self.commit)))
        covered = np.bincount(commits, is_in(groups, asked), len(self.commits)) / len(asked)
        alike = covered**2 * self.weights

        # An asked file does not show that its group's other files change.
        other = ~is_in(self.file, self.asked)
        groups, commits = unpack(distinct(pack(group[other], self.commit[other])))
        group_of_file = group_of_path[self.past.path]
        first, stop = (groups.searchsorted(group_of_file, side) for side in ("left", "right"))

        def share_of_group(weights: np.ndarray) -> np.ndarray:
            sums = np.append(0, weights[commits].cumsum())
            return (sums[stop] - sums[first]) / (weights.sum() + 0.5)

        return {
            f"with_{label}": self._share(alike),
            f"{label}_follows": share_of_group(alike),
            f"{label}_busy": share_of_group(self.weights),
        }

    def by_sizes(self, asked: int) -> Signals:
        """How often each file is in commits of the likely size, and how large its edits are."""
        past, sizes = self.past, self.past.history.size[self.commits]
        fitting = np.exp(-2 * np.abs(np.log(sizes / (2 * asked + 0.5))))
        slow, fast = (past.decay(self.commits, age)[self.commit] for age in (400, 30))
        lines = np.log1p(self.lines)
        return {
            "busy_sized": self._share(fitting * self.weights),
            "edit_lines": past.total(self.file, lines * slow) / (past.total(self.file, slow) + 0.1),
            "churn_fast": past.total(self.file, lines * fast),
        }

    def twin_rates(self, names: AskedNames) -> np.ndarray:
        """For a twin of an asked file, how often twins of those two sorts change together."""
        past, of = self.past, self.past.history.names.of
        is_twin = past.live & is_in(of["twin"][past.path], names.of["twin"])
        is_twin[self.asked] = False
        twins = np.flatnonzero(is_twin)[:_MOST_TWINS]
        paths = past.path[twins]
        which, given = np.nonzero(of["twin"][paths, None] == names.of["twin"][:_MOST_ASKED])
        pairings = list(zip(_sort(names.of)[given], _sort(of)[paths[which]], strict=True))
        rates = {
            pair: self._twin_rate(*pair) for pair in list(dict.fromkeys(pairings))[:_MOST_PAIRINGS]
        }
        return past.largest(
            twins[which], np.array([rates.get(pair, _USUAL_TWIN_RATE) for pair in pairings])
        )

    def _twin_rate(self, changed: int, following: int) -> float:
        """Of the touches of one sort that have a twin of the other, the share where it follows."""
        of, live = self.past.history.names.of, self.past.path[self.past.live]
        sort, twin = _sort(of), of["twin"][self.path]

        def having_twin(keys: np.ndarray) -> np.ndarray:
            keys, counts = np.unique(keys, return_counts=True)
            return keys[counts > 1] if changed == following else keys  # no file is its own twin

        possible = having_twin(of["twin"][live[sort[live] == following]])
        tried = (sort[self.path] == changed) & is_in(twin, possible)
        pairs = pack(twin, self.commit)
        followed = is_in(pairs[tried], having_twin(pairs[sort[self.path] == following]))
        weights = self.weights[self.commit[tried]]
        return (weights[followed].sum() + _USUAL_TWIN_RATE) / (weights.sum() + 1)

    def _share(self, weights: np.ndarray) -> np.ndarray:
        return self.past.total(self.file, weights[self.commit]) / (weights.sum() + 0.5)
