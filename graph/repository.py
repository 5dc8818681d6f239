"""What answers may ask of a repository itself. `graph` runs no git, so `ingest.live` does this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

__all__ = ["FileDiff", "Hunk", "Repositories", "Repository"]


@dataclass(frozen=True)
class Hunk:
    """Lines that give way to others, with no context.

    Lines count from 1. A side with no lines starts at the line that follows the gap.
    """

    old_start: int
    new_start: int
    deleted: tuple[str, ...]
    added: tuple[str, ...]


@dataclass(frozen=True)
class FileDiff:
    """What a change does to one file."""

    old_path: str | None  # None if the file is added
    path: str | None  # None if it is deleted
    hunks: tuple[Hunk, ...]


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

    def blobs(self, files: Sequence[tuple[str, str]]) -> list[str | None]:
        """The name of each (sha, path)'s content. None if there is no such file."""
        ...

    def uncommitted(self) -> tuple[str, list[FileDiff]]:
        """The sha of HEAD, and how the working tree's tracked files differ from it."""
        ...


# Takes a source's id. Gives None for a text, and for a repository that is no longer where it was.
Repositories = Callable[[str], Repository | None]
