"""What answers may ask of a repository itself. `graph` runs no git, so `ingest.live` does this."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from polars import Boolean, String

from .cache import Cache
from .model import DeclarationKind, Difference
from .table import Table

__all__ = [
    "ApiDifferences", "Attempt", "CodeLinks", "EditedDeclaration", "FileDiff", "Hunk",
    "MissingFunction", "ReadLines", "Repositories", "Repository", "Trial",
]  # fmt: skip

# Takes a sha and a path, as `Repository.lines` does for many.
ReadLines = Callable[[str, str], list[str] | None]


@dataclass(frozen=True)
class Hunk:
    """Lines that give way to others.

    Lines count from 1. A side with no lines starts at the line that follows the gap.
    """

    old_start: int
    new_start: int
    deleted: tuple[str, ...]
    added: tuple[str, ...]
    above: tuple[str, ...] = ()  # the unchanged lines that a patch shows around it
    below: tuple[str, ...] = ()


@dataclass(frozen=True)
class FileDiff:
    """What a change does to one file."""

    old_path: str | None  # None if the file is added
    path: str | None  # None if it is deleted
    hunks: tuple[Hunk, ...]
    old_blob: str | None = field(default=None, compare=False)  # perhaps only the start of its name


@dataclass(frozen=True)
class EditedDeclaration:
    """A function that a diff edits. With no `names`, it is the code outside any function."""

    names: tuple[str, ...] = ()  # those of the classes and functions around it, then its own
    before: str | None = None  # its signature; None if it is added
    after: str | None = None  # None if it is removed
    changes_signature: bool = False
    changes_arity: bool = False  # no number of arguments that it took before fits it now
    has_body: bool = True


class ApiDifferences(Table):
    """Public APIs that differ. A row with nothing but a `path` is a file that was not compared."""

    DECLARED = {
        "name": String,  # qualified, as users write it
        "bare": String,
        "kind": DeclarationKind,
        "what": Difference,
        "breaks": Boolean,  # calls that fitted no longer do; null if that cannot be told
        "reason": String,
        "before": String,  # its signature, or a line for each overload that went
        "old_path": String,
        "after": String,
        "path": String,
    }


@dataclass(frozen=True)
class CodeLinks:
    """How some files depend on each other, by their paths and by bare names."""

    imports: list[tuple[str, ...]]  # a file, and one that it imports
    calls: list[tuple[str, ...]]  # a file, the calling function, the callee's file, the callee
    declared: list[tuple[str, ...]]  # a file, and a function or class in it


@dataclass(frozen=True)
class Attempt:
    """What came of cherry-picking some commits in order."""

    applied: list[str]  # the shas of those that applied and changed something
    stuck: str | None = None  # the one that conflicts
    conflicts: tuple[str, ...] = ()  # in these paths


@dataclass(frozen=True)
class MissingFunction:
    """The commit `sha` calls `name` in `path`. Where it was made, `defined_in` declares that."""

    name: str
    sha: str
    path: str
    defined_in: str


class Trial(Protocol):
    """Cherry-picks onto one commit, away from the repository. A merge is picked with `-m 1`."""

    def pick(
        self, commits: Sequence[str], *, optional: Collection[str] = (), quick: bool = False
    ) -> Attempt:
        """Stops at the first conflict, but passes over an `optional` commit that has one.

        A `quick` attempt may in rare cases disagree with git, and names only one conflict.
        """
        ...

    def without_documents(self) -> "Trial":
        """One in which the commits' edits to documents, such as a changelog, are left out."""
        ...


class Repository(Protocol):
    """A repository that is only ever read. Nothing is fetched: a missing object stays missing."""

    def exists(self) -> bool:
        """False once it has been moved or deleted."""
        ...

    def diffs(self, commits: Sequence[str], paths: Sequence[str] = ()) -> dict[str, list[FileDiff]]:
        """What each commit, given by its full sha, changes of its first parent.

        With `paths`, only those files count. A commit that cannot be read is left out.
        """
        ...

    def lines(self, files: Sequence[tuple[str, str]]) -> list[list[str] | None]:
        """The lines of each path at a commit, given as (sha, path). None if it is no text there."""
        ...

    def reading(self) -> AbstractContextManager[ReadLines]:
        """A quick way to read files one by one, for when each one says which is needed next."""
        ...

    def contents(self, files: Sequence[tuple[str, str]]) -> Iterator[bytes | None]:
        """The bytes of each (sha, path), one file at a time. None if it cannot be read."""
        ...

    def api_differences(
        self, old: str, new: str, graph: Path, cache: Cache
    ) -> ApiDifferences | None:
        """How the public APIs of two commits differ. None if some of their code is missing.

        Only the files are parsed that neither the `graph` nor the `cache` has an outline of.
        """
        ...

    def blobs(self, files: Sequence[tuple[str, str]]) -> list[str | None]:
        """The name of each (sha, path)'s content. None if there is no such file."""
        ...

    def edited_declarations(
        self, diff: str, tip: str, paths: Mapping[str, str]
    ) -> dict[str, list[EditedDeclaration]]:
        """What a diff edits in each of its files that can be parsed, by the file's path before.

        `paths` gives each one's path at the commit `tip`, whose content stands in where the diff
        does not name what it was made from.
        """
        ...

    def trying(self, target: str) -> AbstractContextManager[Trial]:
        """Raises `CommitkgError` wherever an object that a pick needs is missing."""
        ...

    def missing_functions(self, picks: Sequence[str], target: str) -> list[MissingFunction]:
        """The project's functions that `picks` call, and that neither they nor `target` have."""
        ...

    def branch_tips(self, name: str) -> set[str]:
        """The shas at which the local and remote-tracking branches of this name are now."""
        ...

    def code_links(self, files: Sequence[tuple[str, str]]) -> CodeLinks:
        """The structure of the tree that these files, given as (sha, path), make up."""
        ...

    def uncommitted(self) -> list[FileDiff]:
        """How the working tree's tracked files differ from HEAD."""
        ...


# Takes a source's id. Gives None for a text, and for a repository that is no longer where it was.
Repositories = Callable[[str], Repository | None]
