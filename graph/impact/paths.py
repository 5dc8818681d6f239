"""The evidence in paths: the parts and words that a file's path shares with a question."""

import numpy as np

from ..impact_tables import FILE_SORTS
from .arrays import is_in, strongest
from .history import Past
from .names import AskedNames
from .signals import Signals, overlaps
from .terms import Wording

__all__ = ["by_path_parts", "by_path_words", "by_relatives"]


def by_relatives(
    past: Past, asked: AskedNames, allowed: np.ndarray, strength: np.ndarray
) -> Signals:
    """Evidence borrowed from the files with the same twin, folder or extension."""
    names, signals = past.history.names, {}
    for name, groups in names.groups.items():
        group = groups[past.path]
        others = np.maximum(np.bincount(group, past.live)[group] - 1, 1)
        total = np.maximum(np.bincount(group, strength)[group] - strength, 0)
        signals |= {f"{name}_size": others, f"{name}_total": total}
        signals[f"{name}_neighbours"] = total / others
    twins = is_in(names.of["twin"][past.path], asked.of["twin"])
    signals["same_twin"] = twins / signals["twin_size"]
    overlap = overlaps(past, strongest(signals["same_twin"] * allowed, 10))
    commits = np.flatnonzero(overlap)
    weights = overlap[commits] * past.decay(commits, 1000)
    signals["twin_commits"] = past.share(commits, weights, 0.3) * ~twins
    commits = past.in_folders(asked.of["folder"])
    return signals | {"folder_commits": past.share(commits, past.decay(commits, 400), 1)}


def by_path_words(past: Past, asked: AskedNames, wording: Wording) -> Signals:
    """The words that a file's name and folder share with the asked paths, message and diff."""
    body, subject, changed, _ = wording
    stems, folders = asked.stem_words, asked.folder_words
    names, live, signals = past.history.names, np.flatnonzero(past.live), {}
    matches = names.stem_words.match(past.path[live], stems, body, subject, changed)
    matches += names.folder_words.match(
        names.groups["folder"][past.path[live]], folders, stems, subject
    )
    labels = ["name", "body_name", "subject_name", "diff_name"]
    labels += ["folder", "stems_folder", "subject_folder"]
    for label, (shared, share) in zip(labels, matches, strict=True):
        signals[f"{label}_shared"] = past.total(live, shared * share)
        signals[f"{label}_share"] = past.total(live, share)
    return signals


def by_path_parts(past: Past, files: np.ndarray, asked: AskedNames, wording: Wording) -> Signals:
    """For these `files` only: each one's sort, and what its path shares with the question."""
    of = {name: values[past.path[files]] for name, values in past.history.names.of.items()}
    same = {name: values[:, None] == asked.of[name] for name, values in of.items()}
    features = {sort: of[sort] for sort in FILE_SORTS}
    features |= {f"like_{name}": same[name].mean(axis=1) for name in same}
    for sort in ("test", "header"):
        features[f"twin_of_{sort}"] = (same["twin"] & asked.of[sort]).any(axis=1)
    for name in ("name", "twin"):
        said = [is_in(of[name], words) for words in (wording.message, wording.subject)]
        features[f"says_{name}"] = np.sum(said, axis=0)
    return features
