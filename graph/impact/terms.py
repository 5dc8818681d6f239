"""The identifiers and words in a question's diff and message."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from ..identifiers import IDENTIFIER, identifiers
from ..impact_tables import prose, singular, words
from ..repository import FileDiff
from .arrays import NOTHING, distinct, key

__all__ = ["Diff", "Terms", "Wording", "read_question"]

_MAX_CHARACTERS = 200_000  # of each side of a diff
_MAX_CHANGED = 200  # identifiers that are compared with messages and names


@dataclass(frozen=True)
class Diff:
    """The text of the lines that a change adds and deletes, and the functions that it edits."""

    added: str = ""
    deleted: str = ""
    functions: tuple[str, ...] = ()  # bare names

    @classmethod
    def of(cls, files: Iterable[FileDiff], functions: Iterable[str]) -> Self:
        hunks = [hunk for file in files for hunk in file.hunks]
        return cls(
            "".join(f"{line}\n" for hunk in hunks for line in hunk.added)[:_MAX_CHARACTERS],
            "".join(f"{line}\n" for hunk in hunks for line in hunk.deleted)[:_MAX_CHARACTERS],
            tuple(sorted({re.sub(".*[:.]", "", name) for name in functions})),
        )

    def changed_words(self) -> str:
        """The longest identifiers that only one side has, as they are written."""
        added, deleted = (set(re.findall(IDENTIFIER, side)) for side in (self.added, self.deleted))
        changed = sorted(added ^ deleted, key=lambda word: (-len(word), word))
        return " ".join(changed[:_MAX_CHANGED])


class Terms(NamedTuple):
    """The keys of a question's identifiers, which are compared with the code."""

    lines: np.ndarray = NOTHING  # on any changed line
    gained: np.ndarray = NOTHING  # on added lines only
    lost: np.ndarray = NOTHING  # on deleted lines only
    functions: np.ndarray = NOTHING  # the names of the edited functions
    signatures: np.ndarray = NOTHING  # those of them that are on a deleted line
    message: np.ndarray = NOTHING
    subject: np.ndarray = NOTHING


class Wording(NamedTuple):
    """The keys of a question's words, which are compared with messages and with paths."""

    message: np.ndarray = NOTHING
    subject: np.ndarray = NOTHING
    changed: np.ndarray = NOTHING  # in the identifiers that the diff adds or deletes
    functions: np.ndarray = NOTHING  # the names of the edited functions


def read_question(message: str | None, diff: Diff) -> tuple[Terms, Wording]:
    if not message and diff == Diff():
        return Terms(), Wording()
    text = pl.select(prose(pl.lit(message, pl.String))).item()
    subject = text.partition("\n")[0]
    return _terms(text, subject, diff), _wording(text, subject, diff)


def _terms(message: str, subject: str, diff: Diff) -> Terms:
    texts = [diff.added, diff.deleted, " ".join(diff.functions), message, subject]
    rows = identifiers(pl.Series(texts))
    which, keys = rows["text"].to_numpy(), key(rows["word"])
    added, deleted, functions, *others = (distinct(keys[which == n]) for n in range(len(texts)))
    return Terms(
        np.union1d(added, deleted),
        np.setdiff1d(added, deleted, assume_unique=True),
        np.setdiff1d(deleted, added, assume_unique=True),
        functions,
        np.intersect1d(functions, deleted, assume_unique=True),
        *others,
    )


def _wording(message: str, subject: str, diff: Diff) -> Wording:
    texts = [message, subject, diff.changed_words()]
    rows = words(pl.Series(texts))
    of_texts = (distinct(key(rows["word"].filter(rows["text"] == text))) for text in texts)
    functions = pl.select(singular(pl.lit(pl.Series(diff.functions, dtype=pl.String))))
    return Wording(*of_texts, functions=key(functions.to_series()))
