"""The identifiers in a question: on its diff's lines, in its message and in its files' names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from polars import col

from ..identifiers import IDENTIFIER, identifiers
from ..repository import FileDiff
from .names import exact_key

__all__ = ["Diff", "Terms"]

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


@dataclass(frozen=True)
class Terms:
    """Each is a set of keys of identifiers."""

    lines: np.ndarray  # on any changed line
    gained: np.ndarray  # on added lines only
    lost: np.ndarray  # on deleted lines only
    functions: np.ndarray  # the names of the edited functions
    signatures: np.ndarray  # those of them that are on a deleted line, as when a signature changes
    message: np.ndarray
    subject: np.ndarray
    stems: np.ndarray

    @classmethod
    def of(cls, diff: Diff, message: str, stems: Iterable[str]) -> Self:
        texts = [diff.added, diff.deleted, " ".join(diff.functions)]
        texts += [message, message.partition("\n")[0], " ".join(stems)]
        rows = identifiers(pl.Series(texts))
        which, keys = rows["text"].to_numpy(), rows.select(exact_key(col("word")))[:, 0].to_numpy()
        added, deleted, functions, *others = (np.sort(keys[which == n]) for n in range(len(texts)))
        return cls(
            np.union1d(added, deleted),
            np.setdiff1d(added, deleted, assume_unique=True),
            np.setdiff1d(deleted, added, assume_unique=True),
            functions,
            np.intersect1d(functions, deleted, assume_unique=True),
            *others,
        )
