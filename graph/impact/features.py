"""The files worth ranking, and their features. Answers, backtests and training all use this."""

from dataclasses import dataclass

import numpy as np

from ..impact_tables import FILE_SORTS
from .arrays import strongest
from .code import Code
from .contents import by_contents
from .customs import by_customs
from .history import Past
from .messages import RecentWords
from .names import AskedNames
from .pairs import by_pairs
from .paths import by_path_parts, by_path_words, by_relatives
from .precedents import Precedents, find_precedents
from .question import Question
from .signals import Signals, by_author, by_commits, by_likely_authors, habits, overlaps
from .structure import by_structure
from .terms import read_question

__all__ = ["CANDIDATES", "Candidates", "candidates"]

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
    "neighbours_fast": 0.4, "circle": 0.3, "busy_sized": 0.2, "with_folder": 0.4, "with_kind": 0.2,
    "callee_share": 0.15, "named_in_own": 0.15, "stems_word_max": 0.2, "reverse_cover": 0.4,
}  # fmt: skip


@dataclass(frozen=True)
class Candidates:
    """Some `files`, most promising first, with all that the ranker knows of them."""

    files: np.ndarray
    features: Signals
    precedents: Precedents
    likeness: np.ndarray  # for every commit, how much its message resembles the question's


def candidates(
    past: Past, code: Code, question: Question, *, count: int = CANDIDATES
) -> Candidates:
    """The `count` live files with the most evidence."""
    asked, names = question.files, past.history.names.select(question.paths)
    terms, wording = read_question(question.message, question.diff)
    overlap, holdings = overlaps(past, asked), code.contents.of(asked)
    recent = RecentWords(past, overlap)
    allowed = past.live.copy()
    allowed[asked] = False

    signals, whole = by_contents(past, code.contents, asked, holdings[1], names, terms)
    signals |= by_structure(past, code.structure, asked, terms)
    signals |= by_commits(past, asked, overlap) | by_customs(past, names, asked)
    signals |= by_author(past, question.own, overlap) | by_likely_authors(past, overlap)
    signals |= recent.signals(wording, names.stem_words, asked)
    signals |= by_path_words(past, names, wording)
    signals |= by_relatives(past, names, allowed, signals["neighbours"] * allowed)

    files, leads = _most_promising(signals, np.flatnonzero(allowed), count)
    features, about_pairs = by_pairs(past, code, asked, names, holdings, files)
    features |= {name: values[files] for name, values in signals.items()}
    features |= leads
    features |= habits(past, files, asked, overlap) | by_path_parts(past, files, names, wording)
    whole |= about_pairs | _about_files(past, names, asked, overlap)
    whole |= {
        **{f"best_{n}": features[n].max(initial=0) for n in ("pair_own_max", "neighbours")},
        **{f"asked_{n}": signals[n][asked].sum() for n in ("importers", "declares")},
        **{f"diff_{n}": len(getattr(terms, n)) for n in ("gained", "lost", "signatures")},
        "diff_added": question.diff.added.count("\n"),
        "diff_deleted": question.diff.deleted.count("\n"),
        "message_words": len(wording.message),
        "author_commits": 0 if question.own is None else 1 + np.sum(question.own < past.now),
    }
    features |= {name: np.full(len(files), value) for name, value in whole.items()}
    likeness = recent.likeness(wording.message)
    precedents = find_precedents(past, question, overlap, likeness, files)
    return Candidates(files, features, precedents, likeness)


def _most_promising(signals: Signals, among: np.ndarray, count: int) -> tuple[np.ndarray, Signals]:
    """The `count` files with the most evidence in `_LEADS`, and that evidence as features."""
    lead, best = np.zeros(len(among)), {}
    for name, weight in _LEADS.items():
        values = signals[name][among]
        best[name] = values.max(initial=1e-9)
        lead += weight * np.sqrt(values / best[name])
    chosen = strongest(lead, count)
    files = among[chosen]
    relative = {f"{name}_relative": signals[name][files] / best[name] for name in _LEADS}
    return files, relative | {"lead": lead[chosen], "lead_rank": np.arange(len(files))}


def _about_files(
    past: Past, names: AskedNames, asked: np.ndarray, overlap: np.ndarray
) -> dict[str, float]:
    """Features of the asked files as a whole, and of the repository."""
    count, sizes = len(names.identifiers), past.history.size[: past.now]
    return {
        "asked": count,
        "asked_new": 1 - len(asked) / count,
        "asked_commits": int(np.count_nonzero(overlap)),
        "asked_size": np.sum(sizes * overlap) / (overlap.sum() + 1e-9),
        "asked_folders": len(set(names.of["folder"])),
        **{f"asked_{sort}": names.of[sort].mean() for sort in FILE_SORTS},
        "best_overlap": overlap.max(initial=0),
        "usual_size": np.log(sizes[-200:]).sum() / (len(sizes[-200:]) + 1),
        "live_files": past.live.sum(),
        "history": min(past.now, 5000),
    }
