"""The evidence in which files changed together. A signal has one value for each file."""

import numpy as np

from .arrays import is_in, newness, strongest
from .history import Past, Rules

__all__ = ["Signals", "by_author", "by_commits", "by_likely_authors", "habits", "overlaps"]

Signals = dict[str, np.ndarray]

DEPTH = 250  # how many of a file's latest commits are read


def overlaps(past: Past, asked: np.ndarray) -> np.ndarray:
    """For every commit, the share of the asked files that it touches.

    A file that seldom changes says more about a commit than one that always does.
    """
    which, commits = past.commits(asked, last=DEPTH)
    rarity = 1 / np.sqrt(np.bincount(which, past.decay(commits, 1000), len(asked)) + 2)
    return np.bincount(commits, rarity[which], past.now) / (rarity.sum() + 1e-9)


def by_commits(past: Past, asked: np.ndarray, overlap: np.ndarray) -> Signals:
    """What changed with the asked files, around them, and lately."""
    commits, latest = np.flatnonzero(overlap), np.arange(max(past.now - 1000, 0), past.now)
    signals = _pairs(past, asked) | _neighbours(past, commits, overlap[commits])
    return signals | {
        "second_degree": _second_degree(past, asked, signals["pair_slow_sum"]),
        "series": _series(past, commits, overlap[commits]),
        "busy_fast": past.share(latest[-100:], past.decay(latest[-100:], 8), 1),
        "busy_slow": past.share(latest, past.decay(latest, 300), 1),
    }


def _pairs(past: Past, asked: np.ndarray) -> Signals:
    """How often each file changed with each asked file, on several time scales."""
    which, commits = past.commits(asked, last=DEPTH)
    rules, size, count = Rules(past, which, commits), past.history.size[commits], len(asked) or 1
    likely_size = np.exp(-np.abs(np.log(size / (2 * count + 1)))) * (size > 1)
    scales = {
        "fast": past.decay(commits, 40),
        "medium": past.decay(commits, 400),
        "slow": past.decay(commits, 4000),
        "sized": past.decay(commits, 4000) * likely_size,
        # Here the clock is the asked file's own commits.
        "last": newness(which, 0.5),
        "own": newness(which, 0.88),
    }
    rarity = 1 / np.sqrt(np.bincount(which, scales["medium"], count) + 1)
    rarity = (rarity / rarity.sum())[rules.antecedent]
    signals = {
        "pair_support": past.largest(rules.file, rules.support(np.ones(len(which)))),
        "pair_breadth": past.total(rules.file) / count,
    }
    for name, weights in scales.items():
        confidence = rules.confidence(weights, 0.4)
        signals[f"pair_{name}_sum"] = past.total(rules.file, confidence) / count
        signals[f"pair_{name}_root"] = past.total(rules.file, np.sqrt(confidence) * rarity)
        signals[f"pair_{name}_max"] = past.largest(rules.file, confidence)
    return signals


def _neighbours(past: Past, commits: np.ndarray, overlap: np.ndarray) -> Signals:
    """What the commits that most resemble the change also touched."""
    which, files = past.history.files_of.find(commits)
    size = past.history.size[commits]
    slow, fast = past.decay(commits, 1500) * (size > 1), past.decay(commits, 100) * (size > 1)
    return {
        "neighbours": past.share(commits, overlap**2 * slow, 0.02),
        "neighbours_close": past.share(commits, overlap**5 * slow, 0.005),
        "neighbours_fast": past.share(commits, overlap**3 * fast, 0.005),
        "reverse_cover": past.total(files, (overlap * slow)[which]) / (past.activity + 1),
        "overlap": past.largest(files, overlap[which]),
        "overlap_tight": past.largest(files, (overlap / np.sqrt(size))[which]),
        "overlap_recent": past.largest(files, (overlap * fast)[which]),
        "together_last": past.largest(files, 1 / (past.now - commits[which])),
    }


def _second_degree(past: Past, asked: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """The partners of the strongest partners."""
    partners = np.setdiff1d(strongest(strength, 10 + len(asked)), asked)
    which, commits = past.commits(partners, last=40)
    rules = Rules(past, which, commits)
    through = partners[rules.antecedent]
    votes = rules.confidence(past.decay(commits, 1500), 1) * strength[through]
    return past.total(rules.file, votes * (through != rules.file))


def _series(past: Past, commits: np.ndarray, overlap: np.ndarray) -> np.ndarray:
    """What the same author touched just before and after each commit to an asked file."""
    author, weights = past.history.author, overlap**2 * past.decay(commits, 300)
    top = strongest(weights, 60)
    origin, offset = np.repeat(top, 12), np.tile(np.r_[-6:0, 1:7], len(top))
    near = np.clip(commits[origin] + offset, 0, past.now - 1)
    kept = (near == commits[origin] + offset) & (author[near] == author[commits[origin]])
    votes = weights[origin] * past.decay(near, np.inf)
    return past.share(near[kept], votes[kept], weights.sum() + 0.05)


def by_author(past: Past, own: np.ndarray | None, overlap: np.ndarray) -> Signals:
    """What the author touched lately, and with the asked files."""
    commits = np.array([], dtype=np.intp) if own is None else own[own < past.now][-300:]
    later, weights = np.arange(len(commits))[::-1], past.decay(commits, 1000)
    which, files = past.history.files_of.find(commits)
    return {
        "author_fast": past.share(commits, weights * 0.7**later, 0.3),
        "author_slow": past.share(commits, weights, 1),
        "author_neighbours": past.share(commits, weights * overlap[commits] ** 2, 0.1),
        "author_last": past.largest(files, 1 / (past.now - commits[which])),
    }


def by_likely_authors(past: Past, overlap: np.ndarray) -> Signals:
    """What those who work on the asked files touched lately, and what the latest author did."""
    author, latest = past.history.author, np.arange(max(past.now - 400, 0), past.now)
    commits = np.flatnonzero(overlap)[-60:]
    weights = overlap[commits] * past.decay(commits, 60)
    likely = ((author[latest, None] == author[commits]) * weights).sum(axis=1)
    work, by_latest = past.decay(latest, 40), is_in(author[latest], author[latest[-1:]])
    return {
        "circle": past.share(latest, work * likely / (weights.sum() + 1e-4), 0.3),
        "last_author": past.share(latest, work * by_latest, 0.3),
    }


def habits(past: Past, files: np.ndarray, asked: np.ndarray, overlap: np.ndarray) -> Signals:
    """For these `files` only: how each tends to change, and how much of it with the asked files."""
    which, commits = past.commits(files, last=DEPTH // 2)
    size, age = past.history.size[commits], past.now - commits
    recent, slow = newness(which, 0.9), past.decay(commits, 1500)

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(which, values, len(files))

    def mean(values: np.ndarray, weights: np.ndarray = recent) -> np.ndarray:
        return total(values * weights) / (total(weights) + 0.5)

    return {
        # Files are numbered in order of appearance, so close numbers were added together.
        "born_near": 1 / np.abs(files[:, None] - asked).min(axis=1, initial=10**6),
        "commits": total(np.ones(len(which))),
        "weight": total(slow),
        "shared_weight": total(past.decay(commits, 150) * (size > 1)),
        "touched_last": past.largest(files[which], 1 / age)[files],
        "age": past.largest(files[which], age)[files],
        "solo": mean(size == 1),
        "small": mean(size <= 4),
        "log_size": mean(np.log(size)),
        "reverse": mean(overlap[commits], slow),
        "reverse_any": mean(overlap[commits] > 0),
        "reverse_close": mean(overlap[commits] ** 2),
        "reverse_tight": mean(overlap[commits] / np.maximum(size - 1, 1)),
    }
