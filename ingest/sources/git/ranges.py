"""A range of commits that a person names in a working tree. Only git's plumbing is run."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ....graph.errors import CommitkgError
from .command import Git, GitError
from .missing import is_partial

__all__ = ["CommitRange", "needing_contents", "patch_of_range", "read_range", "work_tree"]

_PATCH = [
    "-p",
    "-U3",
    "-M",
    "--full-index",
    "--no-ext-diff",
    "--no-textconv",
    "--ignore-submodules",
]
# git's ways of saying that a name, a common ancestor or a work tree does not exist.
_NOT_FOUND = re.compile("Needed a single revision|status 1$|not a git repo|must be run in a work")


class CommitRange(NamedTuple):
    old: str
    new: str
    base: str  # where `new` left `old`
    committed: bool  # if not, the range ends at the working tree


def read_range(git: Git, revisions: str) -> CommitRange:
    """`A..B`, `A...B`, `C^!` for one commit, or `A` for all since A."""
    old, dots, new = (
        re.sub(r"^(.*)\^!$", r"\1^..\1", revisions).replace("...", "..").partition("..")
    )
    try:
        old, new = _commit(git, old or "HEAD"), _commit(git, new or "HEAD")
        base = git.text("merge-base", old, new)
    except GitError as error:
        if not _NOT_FOUND.search(error.said):
            raise
        raise CommitkgError(
            f"{revisions!r} is no range of commits in {git.path}. Run this in the repository, with "
            "its history fetched, and a range such as main..HEAD."
        ) from None
    return CommitRange(old, new, base, committed=bool(dots))


def patch_of_range(folder: Path, revisions: str) -> str:
    """The diff of a range. That of `HEAD` is the uncommitted work on tracked files."""
    git = Git(folder)
    _, new, base, committed = read_range(git, revisions)
    if committed:
        with needing_contents(git, f"{base[:12]} {new[:12]}"), git.isolated() as objects:
            return objects.run("diff-tree", *_PATCH, base, new).decode(errors="replace")
    git = work_tree(folder)
    with needing_contents(git, base[:12]):
        return git.run("diff-index", *_PATCH, base, "--").decode(errors="replace")


def _commit(git: Git, name: str) -> str:
    if name.startswith("-"):  # git would take it for an option
        raise GitError(git.path, "Needed a single revision")
    return git.text("rev-parse", "--verify", f"{name}^{{commit}}")


def work_tree(folder: Path) -> Git:
    try:
        top = Git(folder).text("rev-parse", "--show-toplevel")
    except GitError as error:
        if not _NOT_FOUND.search(error.said):
            raise
        top = ""
    if not top:
        raise CommitkgError(
            f"{folder} is not in a git working tree. Name the files, or run this in the repository."
        )
    return Git(Path(top).resolve())


@contextmanager
def needing_contents(git: Git, arguments: str) -> Iterator[None]:
    """Explain a diff that fails in a partial clone. `git diff` takes `arguments` for the same."""
    try:
        yield
    except GitError as error:
        if not (error.lacks_object and is_partial(git.config())):
            raise
        raise CommitkgError(
            f"{git.path} is a partial clone that lacks the files of this change, and commitkg "
            f"downloads nothing. Run `git diff {arguments}`, which fetches them, and try again."
        ) from None
