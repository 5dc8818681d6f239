"""The evidence in words: what earlier commits that used the same words touched.

A ticket, a flag or an API is a rare word here, so sharing one counts for much.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from polars import col

from ..schema import Functions, Messages
from ..table import among
from .history import Index, Past, Rules, Timeline, strongest
from .names import key, words
from .signals import Signals

__all__ = ["Wording", "prose"]

WINDOW = 4000  # how many commits back messages are compared
LENGTH = 1000  # how many characters of a message are compared
_TRAILER = r"(?im)^[a-z-]+-(by|id|to):.*$"


def prose(messages: pl.Series) -> pl.Series:
    """The start of each message, without its trailers."""
    return messages.fill_null("").str.head(LENGTH).str.replace_all(_TRAILER, "").str.strip_chars()


class _Indexes:
    """From `start` on, the commits that use a word, and their edits to a function of that name."""

    def __init__(self, history: Timeline, start: int) -> None:
        self.start = start
        recent = history.commits.select(commit="id").with_row_index("number").slice(start)
        messages = history.snapshot.table(Messages).filter(among("commit", recent["commit"]))
        texts = prose(recent.join(messages, "commit", "left", maintain_order="left")["message"])
        commits, keys = words(texts)
        self.bodies = Index(keys, commits + start)
        self.length = np.bincount(commits + start, minlength=len(history))
        commits, self.subject_word = words(texts.str.extract("(.*)"))
        self.subject_commit = commits + start
        self.subjects = Index(self.subject_word, self.subject_commit)

        files = history.files.select(file="id").with_row_index("file_number")
        edits = history.snapshot.table(Functions).join(recent, "commit").join(files, "file")
        edits = edits.select("number", "file_number", key(col("name").str.replace(".*[:.]", "")))
        self.edit_commit, self.edit_file, keys = (c.to_numpy() for c in edits.sort(pl.all()))
        self.edits = Index(keys, np.arange(len(keys)))


class Wording:
    """The words of the `WINDOW` commits before `past.now`."""

    def __init__(self, past: Past, overlap: np.ndarray) -> None:
        self._past, self._overlap, self._start = past, overlap, max(past.now - WINDOW, 0)
        cache, name = past.history.snapshot.cache, (_Indexes, past.history)
        if name not in cache or cache[name].start > self._start:
            cache[name] = _Indexes(past.history, self._start)
        self._index: _Indexes = cache[name]

    def topic(self) -> np.ndarray:
        """The words in the subjects of the latest commits to the asked files."""
        commits = np.arange(self._start, self._past.now)
        weights = self._overlap[commits] ** 2 * self._past.decay(commits, 100)
        rows = np.isin(self._index.subject_commit, commits[strongest(weights, 2)])
        return np.unique(self._index.subject_word[rows])

    def likeness(self, body: np.ndarray) -> np.ndarray:
        """For every commit, how much its message resembles these words."""
        found = self._index.bodies.find(body, self._start, self._past.now)
        length = np.maximum(self._index.length[: self._past.now], 1)
        return self._covered(*found, len(body)) * np.sqrt(np.minimum(1, len(body) / length))

    def by_body(self, body: np.ndarray, label: str) -> Signals:
        past, index, alike = self._past, self._index, self.likeness(body)
        top = strongest(alike, 20)
        nearest, files = past.history.files_of.find(top)
        which, commits = index.bodies.find(body, self._start, past.now)
        rare = np.bincount(which)[which] <= 12
        rules = Rules(past, which[rare], commits[rare])
        confidence = rules.confidence(past.decay(commits[rare], 1000), 1)
        name, edits = index.edits.find(
            body, *index.edit_commit.searchsorted([self._start, past.now])
        )
        return {
            f"{label}_similar": self._vote(alike),
            f"{label}_neighbours": self._vote(alike * np.sqrt(self._overlap)),
            f"{label}_nearest": past.largest(files, alike[top][nearest]),
            f"{label}_rare": past.total(rules.file, confidence**2),
            f"{label}_function": past.total(
                index.edit_file[edits], 1 / (np.bincount(name)[name] + 0.5)
            ),
        }

    def by_subject(self, subject: np.ndarray, label: str) -> Signals:
        past, subjects = self._past, self._index.subjects
        alike = self._covered(*subjects.find(subject, self._start, past.now), len(subject))
        which, commits = subjects.find(subject, self._start, past.now, last=60)
        rules = Rules(past, which, commits)
        confidence = rules.confidence(past.decay(commits, 1000), 1)
        return {
            f"{label}_titled": self._vote(alike),
            f"{label}_word_sum": past.total(rules.file, confidence**2),
            f"{label}_word_max": past.largest(rules.file, confidence),
        }

    def by_functions(self, names: Sequence[str], asked: np.ndarray) -> Signals:
        """What the commits that edited the same functions also touched."""
        past, index = self._past, self._index
        keys = pl.select(key(pl.lit(pl.Series(names, dtype=pl.String))))[:, 0].to_numpy()
        which, edits = index.edits.find(
            keys, *index.edit_commit.searchsorted([self._start, past.now])
        )
        own = np.isin(index.edit_file[edits], asked)
        which, commits = which[own], index.edit_commit[edits[own]]
        weights = past.decay(commits, 1500) * (past.history.size[commits] > 1)
        rules = Rules(past, which, commits)
        shared = np.bincount(commits, 1 / np.sqrt(np.bincount(which)[which]), past.now)
        return {
            "functions_max": past.largest(rules.file, rules.confidence(weights, 0.4)),
            "functions_share": past.share(commits, weights * shared[commits], 0.1),
        }

    def _covered(self, which: np.ndarray, commits: np.ndarray, count: int) -> np.ndarray:
        """For every commit, its share of `count` words, of which the rare ones weigh more."""
        seen = self._past.now - self._start
        rarity = np.log((seen + 1) / (np.bincount(which, minlength=count) + 1)) ** 2
        return np.bincount(commits, rarity[which], self._past.now) / (rarity.sum() + 1e-9)

    def _vote(self, scores: np.ndarray) -> np.ndarray:
        commits = np.flatnonzero(scores)
        weights = scores[commits] ** 3 * self._past.decay(commits, 1000)
        top = strongest(weights, 50)
        return self._past.share(commits[top], weights[top], 1e-4)
