"""Why a file is suggested, in words and in commits."""

from dataclasses import dataclass
from posixpath import basename

import numpy as np

from .features import Candidates, Question
from .history import FOCUSED, Past, Rules, strongest

__all__ = ["Hit", "explain", "last_year"]

ENOUGH = 5  # with fewer commits in the last year, a file's whole history is counted

# What else speaks for a file: a feature, the value from which it is worth saying, and the words.
_CLAUSES = (
    ("says_twin", 1, "named in the message"),
    ("message_function", 0.4, "holds a function that the message names"),
    ("message_similar", 0.15, "changed by commits with a similar message"),
    ("message_word_max", 0.4, "changed by commits with a similar message"),
    ("same_twin", 0.1, "has the same name as a changed file"),
    ("author_fast", 0.25, "the author changed it lately"),
)
# One of these is said when nothing stronger is.
_HINTS = (
    ("name_share", 0.5, "has a similar name"),
    ("subject_name_share", 0.3, "its name resembles the message"),
    ("second_degree_relative", 0.3, "changes with their usual partners"),
    ("folder_commits", 0.1, "often changes with that folder"),
    ("like_folder", 1e-9, "in the same folder"),
    ("busy_fast_relative", 0.3, "changed recently"),
    ("lead", 0, "only weakly related"),
)


@dataclass(frozen=True)
class Hit:
    """A file that may need a change. `commits` are the ids of those behind it, newest first."""

    path: str
    id: str
    probability: float
    reason: str
    commits: tuple[str, ...]


def last_year(past: Past) -> tuple[np.ndarray, str]:
    """Which commits are of the year before the latest one, and that year in words."""
    dates = past.history.commits["committed"].head(past.now)
    if not len(known := dates.drop_nulls()):
        return np.ones(past.now, dtype=bool), ""
    since = known.tail(1).dt.offset_by("-1y").dt.truncate("1d")[0]
    recent = (dates >= since).fill_null(True).to_numpy()
    return recent, "" if recent.all() else f" since {since:%Y-%m-%d}"


def explain(
    past: Past, question: Question, found: Candidates, order: np.ndarray, chances: np.ndarray
) -> list[Hit]:
    """The candidates at the positions `order`, with their reasons."""
    files, hits = found.files[order], []
    partners = _partners(past, question.files, files)
    which, commits = past.commits(files)
    history = np.split(commits, which.searchsorted(np.arange(1, len(files))))
    ids = past.history.files["id"].gather(files)
    for n, (path, row) in enumerate(zip(past.paths(files), order, strict=True)):
        said, hints = (
            [words for name, least, words in clauses if found.features[name][row] >= least]
            for clauses in (_CLAUSES, _HINTS)
        )
        if files[n] in partners:
            sentence, shared = partners[files[n]]
            said, behind = [sentence, *said], np.intersect1d(shared, history[n])
        else:
            alike = np.sort(history[n][strongest(found.likeness[history[n]], 3)])
            behind = alike if "similar message" in "".join(said) else history[n][-3:]
        reason = "; ".join([*dict.fromkeys(said or hints[:1])][:3])
        behind = tuple(past.history.commits["id"].gather(behind[::-1]))
        hits.append(Hit(path, ids[n], float(chances[n]), reason, behind))
    return hits


def _partners(
    past: Past, asked: np.ndarray, files: np.ndarray
) -> dict[int, tuple[str, np.ndarray]]:
    """For each file that changed with an asked one, its best count and the commits counted over."""
    which, commits = past.commits(asked)
    rules, names = Rules(past, which, commits), past.paths(asked)
    recent, since = last_year(past)
    focused = past.history.size[commits] <= FOCUSED
    lately = focused & recent[commits]
    lately &= np.bincount(which, lately)[which] >= ENOUGH
    partners = {}
    for counted, period in ((lately, since), (focused, ""), (np.ones_like(focused), "")):
        support, totals = rules.support(counted), np.bincount(which, counted)
        ranked = strongest(rules.confidence(counted, 2) * np.isin(rules.file, files))
        for rule in ranked[np.unique(rules.file[ranked], return_index=True)[1]]:
            if (file := rules.file[rule]) not in partners:
                n = rules.antecedent[rule]
                sentence = (
                    f"in {support[rule]:.0f} of {totals[n]:.0f} commits to {basename(names[n])}"
                )
                partners[file] = sentence + period, commits[counted & (which == n)]
    return partners
