"""Why a file is suggested, in words and in commits."""

from dataclasses import dataclass
from itertools import islice
from posixpath import basename

import numpy as np
import polars as pl
from polars import col

from ..cochange import co_changes
from .features import Candidates, Question
from .history import Past, strongest

__all__ = ["Hit", "explain", "last_year"]

ENOUGH = 5  # with fewer commits in the last year, a file's whole history is counted

_ALIKE = "changed by commits with a similar message"
# What else speaks for a file: a feature, the value from which it is worth saying, and the words.
_CLAUSES = (
    ("says_twin", 1, "named in the message"),
    ("message_function", 0.4, "holds a function that the message names"),
    ("caller_of_signatures", 1e-9, "calls a function whose signature the diff edits"),
    ("caller_of_functions", 0.1, "calls a function that the diff edits"),
    ("holds_lost_rarest", 0.2, "has a rare name that the diff deletes"),
    ("declares_gained", 0.5, "declares a name that the diff adds"),
    ("holds_lines_rarest", 0.3, "has a rare name that is on the diff's lines"),
    ("functions_max", 0.4, "has changed with a function that the diff edits"),
    ("message_similar", 0.15, _ALIKE),
    ("message_word_max", 0.4, _ALIKE),
    ("same_twin", 0.1, "has the same name as a changed file"),
    ("author_fast", 0.25, "the author changed it lately"),
)
# One of these is said when nothing stronger is.
_HINTS = (
    ("importer", 1e-9, "imports a changed file"),
    ("caller", 1e-9, "calls into a changed file"),
    ("imported_rare", 0.05, "a changed file imports it"),
    ("holds_own_dense_relative", 0.6, "shares rare names with the changed files"),
    ("name_share", 0.5, "has a similar name"),
    ("subject_name_share", 0.3, "its name resembles the message"),
    ("second_degree_relative", 0.3, "changes with their usual partners"),
    ("folder_commits", 0.1, "often changes with that folder"),
    ("like_folder", 1e-9, "in the same folder"),
    ("busy_fast_relative", 0.3, "changed recently"),
)


@dataclass(frozen=True)
class Hit:
    """A file that may need a change. `commits` are the ids of those behind it, newest first."""

    path: str
    id: str
    probability: float
    reason: str
    constant: bool  # it is in nine of ten commits to a given file, of which there are ten or more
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
    files, rows, evidence = found.files[order], [], []
    partners = _partners(past, question.files, files)
    which, commits = past.commits(files)
    history = np.split(commits, which.searchsorted(np.arange(1, len(files))))
    ids = past.history.files["id"].gather(files).to_list()
    for n, (path, row) in enumerate(zip(past.paths(files), order, strict=True)):
        said, hints = (
            [words for name, least, words in clauses if found.features[name][row] >= least]
            for clauses in (_CLAUSES, _HINTS)
        )
        sentence, counted = partners.get(files[n], ("", commits[:0]))
        behind = np.intersect1d(counted, history[n], assume_unique=True)
        constant = len(counted) >= 2 * ENOUGH and len(behind) >= 0.9 * len(counted)
        if not said and len(behind) <= 0.15 * len(counted):
            said = hints[:1] or [sentence or "only weakly related"]
        if _ALIKE in said:
            behind = np.union1d(behind, history[n][strongest(found.likeness[history[n]], 3)])
        behind = behind if len(behind) else history[n][-3:]
        reason = "; ".join([*dict.fromkeys(filter(None, [sentence, *said]))][:3])
        rows.append((path, ids[n], float(chances[n]), reason, constant))
        evidence.append(behind[::-1])
    names = iter(past.history.commits["id"].gather(np.concatenate([commits[:0], *evidence])))
    return [
        Hit(*row, commits=tuple(islice(names, len(behind))))
        for row, behind in zip(rows, evidence, strict=True)
    ]


def _partners(
    past: Past, asked: np.ndarray, files: np.ndarray
) -> dict[int, tuple[str, np.ndarray]]:
    """For each file that changed with an asked one, its best count and the commits counted over."""
    which, commits = past.commits(asked)
    names = dict(zip(asked.tolist(), past.paths(asked), strict=True))
    recent, since = last_year(past)
    focused = past.history.focused[commits]
    lately = focused & recent[commits]
    lately &= np.bincount(which, lately)[which] >= ENOUGH
    theirs, their_commits = past.commits(files)
    others = pl.DataFrame({"seq": their_commits, "file": files[theirs]})
    unfocused = ", counting bots, bumps and bulk edits"
    partners = {}
    for counted, period, least in (
        (lately, since, 2),
        (focused, "", 1),
        (commits >= 0, unfocused, 1),
    ):
        touches = pl.DataFrame({"seq": commits[counted], "file": asked[which[counted]]})
        pairs = co_changes(touches, others).filter(col("together") >= least)
        pairs = pairs.join(touches.group_by("file").len("total"), on="file")
        best = pairs.sort(-(col("together") / (col("total") + 2)), "file").unique(
            "partner", keep="first"
        )
        for file, partner, together, total in best["file", "partner", "together", "total"].rows():
            name = basename(names[file])
            sentence = f"in {together} of {total} commits to {name}{period}"
            partners.setdefault(partner, (sentence, commits[counted & (asked[which] == file)]))
    return partners
