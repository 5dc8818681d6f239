"""How each candidate is tied to the single asked files that are closest to it.

Other signals pool the asked files, and so cannot say that one file has both a like name and a
shared past with the candidate, or that this file is a header.
"""

import numpy as np

from ..impact_tables import FILE_SORTS
from .arrays import newness
from .code import Code
from .history import Past
from .names import AskedNames
from .signals import Signals

__all__ = ["by_pairs"]

MOST_ASKED = 30  # of the files of a large change
_RARE = 60  # an identifier that more files hold ties no two of them
_PARTS = ("twin", "folder", "parent", "top", "extension", "start", "long_start", "end")


def by_pairs(
    past: Past,
    code: Code,
    asked: np.ndarray,
    names: AskedNames,
    holdings: tuple[np.ndarray, np.ndarray],
    files: np.ndarray,
) -> tuple[Signals, dict[str, float]]:
    """Features of the candidate `files`, and of the whole question.

    `holdings` is what `Contents.of` gives for the asked files.
    """
    grid = _Grid(past, asked[:MOST_ASKED], min(len(names.identifiers), MOST_ASKED), files)
    ties = grid.by_commits() | grid.by_code(code, *holdings) | grid.by_names(names)
    inner = {name: grid.among_asked(values) for name, values in ties.items()}
    ties = {name: values[:, : len(files)] for name, values in ties.items()}

    traits = {f"inner_{n}": inner[n] for n in ("slow", "reverse", "twin", "folder", "words")}
    traits |= grid.habits(code) | {"best": ties["slow"].max(axis=1, initial=0)}
    whole = {f"asked_mean_{name}": values.mean() for name, values in traits.items()}
    traits |= {sort: names.of[sort][: grid.rows] for sort in FILE_SORTS}

    strength, columns = _strength(ties), np.arange(len(files))
    order = np.argsort(-strength, axis=0, kind="stable")
    first, second = order[0], order[min(1, grid.rows - 1)]
    features = {f"first_{name}": values[first, columns] for name, values in ties.items()}
    features |= {f"first_is_{name}": values[first] for name, values in traits.items()}
    for name in ("slow", "fast", "reverse", "words", "twin", "folder"):
        features[f"second_{name}"] = ties[name][second, columns] * (grid.rows > 1)
    for name in ("slow", "words", "words_share", "reverse"):
        best = ties[name].max(axis=1, keepdims=True, initial=0)
        features[f"top_{name}"] = (ties[name] / (best + 1e-6)).max(axis=0)
    # An asked file that no other asked file accounts for may well have its partner still to come.
    lonely = 1 - np.maximum(inner["slow"], inner["reverse"])
    for name in ("slow", "words"):
        features[f"lonely_{name}"] = (ties[name] * lonely[:, None]).max(axis=0)
    features["strength"], features["strength_least"] = strength.max(axis=0), strength.min(axis=0)
    return features | {"strength_mean": strength.mean(axis=0)}, whole


def _strength(ties: Signals) -> np.ndarray:
    """A rough measure, by which the closest asked file is chosen."""
    roots = {"slow": 1, "last": 0.5, "reverse": 0.5, "words": 2}
    plain = {"twin": 0.5, "folder": 0.1, "extension": 0.03, "imports": 0.05, "imported": 0.05}
    parts = [weight * np.sqrt(ties[name]) for name, weight in roots.items()]
    return np.sum(parts + [weight * ties[name] for name, weight in plain.items()], axis=0)


class _Grid:
    """Makes matrices with a row for each asked path, and a column for each of `columns`.

    The columns are the candidates and then the asked files. New paths have the last rows.
    """

    def __init__(self, past: Past, asked: np.ndarray, rows: int, files: np.ndarray) -> None:
        self.past, self.asked, self.rows = past, asked, rows
        self.columns = np.append(files, asked)
        self._row, self._column = past.positions(asked), past.positions(self.columns)

    def by_commits(self) -> Signals:
        """The share of an asked file's commits that the other file is in, and the reverse."""
        past, history = self.past, self.past.history
        which, commits = past.commits(self.asked, last=200)
        pair, touched = history.files_of.find(commits)
        size = history.size[commits]
        scales = {
            "slow": past.decay(commits, 1500),
            "fast": past.decay(commits, 80),
            "last": newness(which, 0.8),
            "small": past.decay(commits, 4000) * 3 / size,
        }
        ties = {}
        for name, scale in scales.items():
            weights = scale * (size > 1)
            together = self._sums(self.asked[which[pair]], touched, weights[pair])
            ties[name] = together / (np.bincount(which, weights, self.rows)[:, None] + 0.4)

        which, commits = past.commits(self.columns, last=30)
        pair, touched = history.files_of.find(commits)
        size = history.size[commits]
        weights = newness(which, 0.93) * (size > 1) * np.minimum(1, 8 / size)
        together = self._sums(touched, self.columns[which[pair]], weights[pair])
        ties["reverse"] = together / (np.bincount(which, weights, len(self.columns)) + 0.4)
        # Files are numbered in order of appearance, so close numbers were added together.
        return ties | {"born": self._padded(1 / (np.abs(self.asked[:, None] - self.columns) + 1))}

    def by_code(self, code: Code, holder: np.ndarray, keys: np.ndarray) -> Signals:
        holders = code.contents.count(keys)
        rare = (holders > 1) & (holders <= _RARE) & (self._row[holder] >= 0)
        holder, holders = holder[rare], holders[rare]
        which, others = code.contents.holders(keys[rare])
        shared = self._sums(holder[which], others, 1 / (holders[which] - 1))
        own_size = self._padded(code.contents.sizes(self.asked))[:, None]
        importer, imported = code.structure.imports
        caller, _, callee, _ = code.structure.calls
        return {
            "words": shared / np.sqrt((own_size + 30) * (code.contents.sizes(self.columns) + 30)),
            "words_share": shared / (np.bincount(self._row[holder], None, self.rows)[:, None] + 3),
            "imports": self._sums(importer, imported),
            "imported": self._sums(imported, importer),
            "calls": self._sums(caller, callee),
            "called": self._sums(callee, caller),
        }

    def by_names(self, names: AskedNames) -> Signals:
        of, paths = self.past.history.names.of, self.past.path[self.columns]
        return {
            part: 1.0 * (names.of[part][: self.rows, None] == of[part][paths]) for part in _PARTS
        }

    def habits(self, code: Code) -> Signals:
        """How each asked file tends to change."""
        past = self.past
        which, commits = past.commits(self.asked, last=30)
        size, weights = past.history.size[commits], newness(which, 0.9)
        total = np.bincount(which, weights, self.rows) + 0.3
        return {
            "activity": self._padded(past.activity[self.asked]),
            "size": self._padded(code.contents.sizes(self.asked)),
            "solo": np.bincount(which, weights * (size == 1), self.rows) / total,
            "log_size": np.bincount(which, weights * np.log(size), self.rows) / total,
            "fresh": np.bincount(which, 1 / (past.now - commits), self.rows),
        }

    def among_asked(self, ties: np.ndarray) -> np.ndarray:
        """For each asked path, its strongest tie to another asked file."""
        others = 1 - np.eye(self.rows, len(self.asked))
        return (ties[:, len(self.columns) - len(self.asked) :] * others).max(axis=1, initial=0)

    def _sums(
        self, asked: np.ndarray, others: np.ndarray, weights: np.ndarray | None = None
    ) -> np.ndarray:
        """The weights of some pairs of files, added up. Pairs outside the grid are left out."""
        inside = np.flatnonzero(self._row[asked] >= 0)
        inside = inside[self._column[others[inside]] >= 0]
        cells = self._row[asked[inside]] * len(self.columns) + self._column[others[inside]]
        weights = np.ones(len(cells)) if weights is None else weights[inside]
        sums = np.bincount(cells, weights, self.rows * len(self.columns))
        return sums.reshape(self.rows, len(self.columns))

    def _padded(self, values: np.ndarray) -> np.ndarray:
        """With zeros for the new paths."""
        return np.concatenate([values, np.zeros((self.rows - len(values), *values.shape[1:]))])
