"""The earlier commits that say most about a question. The ranker learns how to weigh them."""

from typing import NamedTuple

import numpy as np

from .arrays import NOTHING, distinct, is_in, ranges, strongest
from .history import Past
from .question import Question

__all__ = ["PRECEDENTS", "Precedents", "find_precedents"]

PRECEDENTS = 64


class Precedents(NamedTuple):
    """Both have a row for each commit."""

    features: np.ndarray
    edits: np.ndarray  # for each candidate, 0 if it is not touched, and more for a larger edit


def find_precedents(
    past: Past, question: Question, overlap: np.ndarray, likeness: np.ndarray, files: np.ndarray
) -> Precedents:
    """`overlap` and `likeness` say how near each commit's files and message are to the question."""
    history, count = past.history, len(question.paths)
    own = NOTHING if question.own is None else question.own[question.own < past.now]
    overlapping = np.flatnonzero(overlap)
    commits = _choose(past, own, overlap, likeness)
    size, age, author = history.size[commits], past.now - commits, history.author

    which, rows = ranges(history.commit.searchsorted(commits, "right"), size)
    touched, lines = history.file[rows], np.log1p(history.lines[rows])
    is_asked, folder = is_in(touched, question.files), history.names.of["folder"]
    in_asked_folder = is_in(folder[history.path[rows]], folder[past.path[question.files]])

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(which, values, len(commits))

    asked = total(is_asked)
    features = [
        np.log(age) / 3,
        1 / age,
        overlap[commits],
        asked / count,
        asked == count,
        np.log1p(asked),
        asked / size,
        np.log(size),
        1 / np.maximum(size - asked, 1),
        np.sqrt(likeness[commits]),
        is_in(commits, own),
        is_in(author[commits], author[overlapping[-1:]]),  # by who last touched an asked file
        is_in(author[commits], author[commits[-1:]]),  # by who made the latest commit
        np.log1p(len(overlapping) - overlapping.searchsorted(commits, "right")) / 2,
        total(is_asked * lines) / np.maximum(asked, 1) / 3,
        total(lines) / size / 3,
        total(in_asked_folder) / size,
        total(past.live[touched]) / size,
        np.full(len(commits), np.log(count)),
        np.full(len(commits), np.log1p(question.diff.added.count("\n")) / 3),
    ]
    edits, column = np.zeros((len(commits), len(files)), np.float32), past.positions(files)[touched]
    edits[which[column >= 0], column[column >= 0]] = 1 + lines[column >= 0]
    return Precedents(np.array(features, dtype=np.float32).T, edits)


def _choose(past: Past, own: np.ndarray, overlap: np.ndarray, likeness: np.ndarray) -> np.ndarray:
    """The latest commits of all, of the asked files and of the author, and then the most alike."""
    latest = np.arange(max(past.now - 8, 0), past.now)
    recent = distinct(np.concatenate([latest, np.flatnonzero(overlap)[-8:], own[-6:]]))
    near = np.flatnonzero(overlap + likeness)
    near = near[(past.history.size[near] > 1) & ~is_in(near, recent)]
    scores = overlap[near] ** 2 * past.decay(near, 500)
    scores += 3 * likeness[near] ** 2 * past.decay(near, 1000)
    return np.sort(np.append(recent, near[strongest(scores, PRECEDENTS - len(recent))]))
