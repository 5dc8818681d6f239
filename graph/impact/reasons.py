"""Why a file is suggested, in words and in commits."""

import re
from dataclasses import dataclass
from itertools import islice
from posixpath import basename

import numpy as np

from .arrays import is_in, strongest
from .features import Candidates
from .history import Past, Rules
from .question import Question

__all__ = ["Hit", "explain"]

ENOUGH = 5  # with fewer commits in the last year, a file's whole history is counted

_ALIKE = "changed by commits with a similar message"
# What else speaks for a file: a feature, the value from which it is worth saying, and the words.
_CLAUSES = (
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
    ("says_twin", 1, "its name is a word of the message"),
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
        if _is_named(path, question.message):
            said.insert(0, "named in the message")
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
    names = iter(
        past.history.commits(np.concatenate([commits[:0], *evidence]), "id")["id"].to_list()
    )
    return [
        Hit(*row, commits=tuple(islice(names, len(behind))))
        for row, behind in zip(rows, evidence, strict=True)
    ]


def _is_named(path: str, message: str | None) -> bool:
    """Whether a message has a file's name, or its stem as an identifier or a subject's prefix."""
    name, text = basename(path), message or ""
    stem = name.rpartition(".")[0] or name
    if stem not in text:
        return False
    forms = [re.escape(name), rf"{re.escape(stem)}(?=:)"]
    if not stem.isalpha() or not stem[1:].islower():  # and so it is no ordinary word
        forms.append(re.escape(stem))
    return bool(re.search(rf"(?<![\w-])(?:{'|'.join(forms)})(?![\w-]|\.\w)", text))


def _partners(
    past: Past, asked: np.ndarray, files: np.ndarray
) -> dict[int, tuple[str, np.ndarray]]:
    """For each file that changed with an asked one, its best count and the commits counted over."""
    which, commits = past.commits(asked)
    names = [basename(path) for path in past.paths(asked)]
    recent, since = past.last_year
    focused = past.history.focused[commits]
    lately = focused & recent[commits]
    lately &= np.bincount(which, lately)[which] >= ENOUGH
    partners = {}
    for counted, period, least in (
        (lately, since, 2),
        (focused, "", 1),
        (commits >= 0, ", counting bots, bumps and bulk edits", 1),
    ):
        rules = Rules(past, which[counted], commits[counted])
        together = rules.support(np.ones(counted.sum())).astype(int)
        total = np.bincount(which[counted])[rules.antecedent]
        wanted = is_in(rules.file, files) & (together >= least)
        best = strongest(wanted * together / (total + 2))
        for rule in best[np.unique(rules.file[best], return_index=True)[1]]:
            if (file := int(rules.file[rule])) not in partners:
                given = rules.antecedent[rule]
                sentence = f"in {together[rule]} of {total[rule]} commits to {names[given]}{period}"
                partners[file] = sentence, commits[counted & (which == given)]
    return partners
