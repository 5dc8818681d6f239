"""The evidence in words: what earlier commits that used the same words touched.

A ticket, a flag or an API is a rare word here, so sharing one counts for much.
"""

import numpy as np

from ..impact_tables import INDEXED, MessageWords, RecentEdits, message_words, recent_edits
from ..schema import Files, Functions, Messages
from .arrays import Index, distinct, is_in, key, strongest
from .history import Past, Rules, Timeline
from .signals import Signals
from .terms import Wording

__all__ = ["RecentWords", "word_index"]

WINDOW = 3000  # how many commits back messages are compared


class WordIndex:
    """From commit number `start` on, the commits that use each word or edit each function."""

    def __init__(
        self, history: Timeline, start: int, words: MessageWords, edits: RecentEdits
    ) -> None:
        self.start = start
        keys = key(words["word"])

        def uses(column: str) -> tuple[np.ndarray, np.ndarray]:
            lists = words[column]
            commits = history.numbers_of_commits(lists.explode(empty_as_null=False).to_numpy())
            used, own = np.repeat(keys, lists.list.len().to_numpy()), commits >= 0
            return (used, commits) if own.all() else (used[own], commits[own])

        word, commit = uses("messages")
        self.bodies, self.length = Index(word, commit), np.bincount(commit, minlength=len(history))
        self.subject_word, self.subject_commit = uses("subjects")
        self.subjects = Index(self.subject_word, self.subject_commit)

        commit = history.numbers_of_commits(edits["seq"].to_numpy())
        file = history.number_of_row[edits["file"].to_numpy()]
        own = (commit >= 0) & (file >= 0)
        self.edit_commit, self.edit_file = commit[own], file[own]
        self.edits = Index(key(edits["name"])[own], np.arange(own.sum()))


def word_index(past: Past) -> WordIndex:
    """The stored words serve any recent question. For an older one, messages are split again."""
    history, start = past.history, max(past.now - WINDOW, 0)
    snapshot, name = history.snapshot, (WordIndex, history)
    if name not in snapshot.cache or snapshot.cache[name].start > start:
        if start >= len(history) - INDEXED:
            start = len(history) - INDEXED
            words, edits = snapshot.table(MessageWords), snapshot.table(RecentEdits)
        else:
            commits = history.commits(slice(start, None), "seq", "id").rename({"id": "commit"})
            words = message_words(snapshot.table(Messages), commits)
            edits = recent_edits(snapshot.table(Functions), snapshot.table(Files), commits)
        snapshot.cache[name] = WordIndex(history, start, words, edits)
    return snapshot.cache[name]


class RecentWords:
    """The words of the `WINDOW` commits before `past.now`."""

    def __init__(self, past: Past, overlap: np.ndarray) -> None:
        self._past, self._overlap, self._start = past, overlap, max(past.now - WINDOW, 0)
        self._index = word_index(past)

    def signals(self, wording: Wording, stems: np.ndarray, asked: np.ndarray) -> Signals:
        """Even with no message, the files' `stems` and last commits say what the work is about."""
        return {
            **self._by_body(wording.message, "message"),
            **self._by_subject(wording.subject, "message"),
            **self._by_body(stems, "stems"),
            **self._by_subject(stems, "stems"),
            **self._by_subject(self._topic(), "topic"),
            **self._by_body(wording.changed, "diff"),
            **self._by_functions(wording.functions, asked),
        }

    def _topic(self) -> np.ndarray:
        """The words in the subjects of the latest commits to the asked files."""
        commits = np.arange(self._start, self._past.now)
        weights = self._overlap[commits] ** 2 * self._past.decay(commits, 100)
        rows = is_in(self._index.subject_commit, commits[strongest(weights, 2)])
        return distinct(self._index.subject_word[rows])

    def likeness(self, body: np.ndarray) -> np.ndarray:
        """For every commit, how much its message resembles these words."""
        found = self._index.bodies.find(body, self._start, self._past.now)
        length = np.maximum(self._index.length[: self._past.now], 1)
        return self._covered(*found, len(body)) * np.sqrt(np.minimum(1, len(body) / length))

    def _by_body(self, body: np.ndarray, label: str) -> Signals:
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

    def _by_subject(self, subject: np.ndarray, label: str) -> Signals:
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

    def _by_functions(self, keys: np.ndarray, asked: np.ndarray) -> Signals:
        """What the commits that edited the same functions also touched."""
        past, index = self._past, self._index
        which, edits = index.edits.find(
            keys, *index.edit_commit.searchsorted([self._start, past.now])
        )
        own = is_in(index.edit_file[edits], asked)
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
