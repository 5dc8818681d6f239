"""The files worth ranking, and their features. Answers, backtests and training all use this."""

from dataclasses import dataclass

import numpy as np

from ..impact_tables import FILE_SORTS
from .arrays import is_in, strongest
from .code import Code
from .contents import by_contents
from .history import Past
from .messages import RecentWords
from .names import AskedNames
from .signals import Signals, by_author, by_commits, habits, overlaps
from .structure import by_structure
from .terms import Diff, read_question

__all__ = ["CANDIDATES", "Candidates", "Question", "candidates"]

CANDIDATES = 200

# The signals that choose the candidates, with their weights. The ranker also sees each of them
# relative to its best candidate.
_LEADS = {
    "pair_slow_sum": 1, "pair_own_max": 1, "neighbours": 1, "second_degree": 0.5, "series": 0.3,
    "busy_fast": 0.2, "busy_slow": 0.2, "folder_commits": 0.5, "same_twin": 0.5,
    "twin_neighbours": 0.3, "twin_commits": 0.2, "name_shared": 0.5, "folder_shared": 0.2,
    "stems_similar": 0.2, "topic_titled": 0.2, "author_fast": 0.5, "author_slow": 0.3,
    "author_neighbours": 0.3, "message_similar": 1, "message_titled": 0.7,
    "message_neighbours": 0.5, "message_word_sum": 0.7, "message_word_max": 0.5,
    "message_function": 0.5, "body_name_shared": 0.7, "subject_name_shared": 0.5,
    "holds_own_dense": 0.6, "holds_own_rare": 0.3, "holds_stems_rare": 0.4,
    "holds_joint_dense": 0.4, "holds_joint_rare": 0.3,
    "holds_lines_rare": 0.6, "holds_lines_dense": 0.6, "holds_lost_rare": 0.5,
    "holds_lost_share": 0.3, "holds_gained_dense": 0.3, "holds_fresh_rare": 0.4,
    "holds_functions_rare": 0.4, "holds_signatures_rare": 0.5, "holds_message_rare": 0.4,
    "holds_message_dense": 0.4, "holds_subject_rare": 0.3, "holds_subject_dense": 0.3,
    "importer_rare": 0.2, "imported_rare": 0.2, "caller": 0.2, "caller_of_functions": 0.3,
    "declares_gained": 0.2, "functions_share": 0.6, "diff_similar": 0.3, "diff_name_shared": 0.3,
}  # fmt: skip


@dataclass(frozen=True)
class Question:
    """A change so far. `files` are the numbers of those of its `paths` that the history knows."""

    paths: list[str]
    files: np.ndarray
    message: str | None = None
    own: np.ndarray | None = None  # the author's commits, in order
    diff: Diff = Diff()


@dataclass(frozen=True)
class Candidates:
    """Some `files`, their `features`, and how alike each commit's message is."""

    files: np.ndarray
    features: Signals
    likeness: np.ndarray


def candidates(
    past: Past, code: Code, question: Question, *, count: int = CANDIDATES
) -> Candidates:
    """The `count` live files with the most evidence."""
    asked, overlap = past.history.names.select(question.paths), overlaps(past, question.files)
    terms, (body, subject, changed, functions) = read_question(question.message, question.diff)
    stems, folders = asked.stem_words, asked.folder_words

    wording = RecentWords(past, overlap)
    signals = by_commits(past, question.files, overlap) | by_author(past, question.own, overlap)
    signals |= wording.by_body(body, "message") | wording.by_subject(subject, "message")
    # Even with no message, the files' names and their last commits say what the work is about.
    signals |= wording.by_body(stems, "stems") | wording.by_subject(stems, "stems")
    signals |= wording.by_subject(wording.topic(), "topic")
    signals |= wording.by_body(changed, "diff")
    signals |= wording.by_functions(functions, question.files)
    signals |= _shared_words(past, body, subject, stems, folders, changed)
    holdings = code.contents.of(question.files)
    held, whole = by_contents(past, code.contents, question.files, holdings[1], asked, terms)
    signals |= held | by_structure(past, code.structure, question.files, terms)
    allowed = past.live.copy()
    allowed[question.files] = False
    signals |= _kin(past, asked, allowed, signals["neighbours"] * allowed)

    leads = np.array([signals[name] for name in _LEADS], dtype=np.float32) * allowed
    leads /= leads.max(axis=1, keepdims=True, initial=1e-9)
    lead = (np.sqrt(leads) * np.array([*_LEADS.values()])[:, None]).sum(axis=0)
    files = strongest(lead, count)

    features = {name: values[files] for name, values in signals.items()}
    features |= {f"{name}_relative": row[files] for name, row in zip(_LEADS, leads, strict=True)}
    features |= {"lead": lead[files], "lead_rank": np.arange(len(files))}
    features |= habits(past, files, question.files, overlap)
    features |= _shared_keys(past, files, asked, body, subject)
    whole |= {
        "asked": len(question.paths),
        "asked_new": 1 - len(question.files) / len(question.paths),
        "asked_commits": np.count_nonzero(overlap),
        "asked_size": np.sum(past.history.size[: past.now] * overlap) / (overlap.sum() + 1e-9),
        "asked_folders": len(set(asked.of["folder"])),
        **{f"asked_{kind}": asked.of[kind].mean() for kind in FILE_SORTS},
        "best_overlap": overlap.max(initial=0),
        **{f"best_{n}": features[n].max(initial=0) for n in ("pair_own_max", "neighbours")},
        **{f"asked_{n}": signals[n][question.files].sum() for n in ("importers", "declares")},
        **{f"diff_{n}": len(getattr(terms, n)) for n in ("gained", "lost", "signatures")},
        "diff_added": question.diff.added.count("\n"),
        "diff_deleted": question.diff.deleted.count("\n"),
        "message_words": len(body),
        "author_commits": 0 if question.own is None else 1 + np.sum(question.own < past.now),
    }
    features |= {name: np.full(len(files), value) for name, value in whole.items()}
    return Candidates(files, features, wording.likeness(body))


def _kin(past: Past, asked: AskedNames, allowed: np.ndarray, strength: np.ndarray) -> Signals:
    """Evidence borrowed from a file's twins (its header, its test), its folder and its like."""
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


def _shared_words(
    past: Past,
    body: np.ndarray,
    subject: np.ndarray,
    stems: np.ndarray,
    folders: np.ndarray,
    changed: np.ndarray,
) -> Signals:
    """The words that a file's name and folder share with the asked paths, message and diff."""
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


def _shared_keys(
    past: Past, files: np.ndarray, asked: AskedNames, body: np.ndarray, subject: np.ndarray
) -> Signals:
    """Each candidate's kind, and what else its path has in common with the question."""
    of = {name: values[past.path[files]] for name, values in past.history.names.of.items()}
    same = {name: values[:, None] == asked.of[name] for name, values in of.items()}
    features = {kind: of[kind] for kind in FILE_SORTS}
    features |= {f"like_{name}": same[name].mean(axis=1) for name in same}
    for kind in ("test", "header"):
        features[f"twin_of_{kind}"] = (same["twin"] & asked.of[kind]).any(axis=1)
    for name in ("name", "twin"):
        features[f"says_{name}"] = 1 * is_in(of[name], body) + is_in(of[name], subject)
    return features
