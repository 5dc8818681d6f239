"""The change that a question is about."""

from dataclasses import dataclass, field

from ..repository import FileDiff

__all__ = ["ProposedChange"]


@dataclass(frozen=True)
class ProposedChange:
    """A plain description of a change. Only `files` is needed."""

    files: tuple[str, ...]
    folder: str = ""  # where in the repository the person stands
    exact: tuple[str, ...] = ()  # those of `files` that are surely paths from the repository's root
    message: str | None = None
    author: str | None = None
    commits: tuple[str, ...] = ()  # its shas, which are no evidence about itself
    diff: str = field(default="", compare=False)  # in git's form, with any amount of context
    edits: tuple[FileDiff, ...] = field(default=(), compare=False)  # the hunks of `diff`
    functions: tuple[tuple[str, str], ...] = ()  # the path and name of each one that it edits
    definitions: tuple[tuple[str, str], ...] = ()  # "flag" or "api", and a name that it defines
    words: frozenset[str] = frozenset()  # the identifiers on its changed lines
