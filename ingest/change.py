"""A patch, a range of commits or the working tree, as a plain description of a change.

Only git's plumbing is run: `git diff` and `git status` rewrite the index.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl
from polars import col

from ..graph.errors import CommitkgError
from ..graph.impact import ProposedChange
from ..graph.model import Status
from .code.idioms import git_options
from .code.patches import scan_patches
from .live import parse_patch
from .sources.git.command import Git
from .sources.git.patches import split_patches
from .sources.git.ranges import needing_contents, patch_of_range, read_range, work_tree
from .sources.texts.patches import read_patch

__all__ = ["from_names", "from_patch", "from_range", "from_working_tree", "patch_of_range"]

_DIFF = ["-p", "-U0", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"]


def from_patch(text: str) -> ProposedChange:
    """The change in a unified diff, with the message, author and shas of any commits above it."""
    patch = read_patch(text)
    change = _described(patch.diff)
    if not change.files:
        raise CommitkgError(
            "That is no unified diff: it changes no file. Use `git diff` or `diff -u`."
        )
    if not patch.from_root:  # an old file's path may lack its first folders
        added = split_patches(patch.diff).filter(status=Status.ADDED)["path"]
        change = replace(change, exact=tuple(added))
    return replace(
        change,
        message=patch.message,
        author=patch.author,
        commits=patch.commits,
    )


def from_names(folder: Path, names: Sequence[str]) -> ProposedChange:
    """What a person types in `folder`, which need not be in a repository."""
    try:
        root = work_tree(folder).path
    except CommitkgError:
        return ProposedChange(tuple(names))
    files, exact = [], []
    for name in names:
        path = Path(os.path.realpath((folder / name).parent), Path(name).name)
        on_disk = os.path.isfile(path) and path.is_relative_to(root)
        inside = on_disk or Path(name).is_absolute() and path.is_relative_to(root)
        files.append(path.relative_to(root).as_posix() if inside else name)
        exact += files[-1:] if on_disk else []
    return ProposedChange(tuple(files), folder.resolve().relative_to(root).as_posix(), tuple(exact))


def from_working_tree(folder: Path) -> ProposedChange:
    """All that differs from HEAD, staged or not, with the new files that git does not ignore."""
    git = work_tree(folder)
    # Before the first commit there is no HEAD, and the empty tree stands in for it.
    head = git.text("rev-parse", "--revs-only", "HEAD")
    return _uncommitted(git, head or git.text("hash-object", "-t", "tree", "--stdin"))


def from_range(folder: Path, revisions: str) -> ProposedChange:
    """What B adds since it left A, for `A..B` or `A...B`. `C^!` is one commit, and `A` alone is
    all since A, the working tree included. The message and author are those of the commits."""
    git = Git(folder)
    old, new, base, committed = read_range(git, revisions)
    if committed:
        with needing_contents(git, f"{base[:12]} {new[:12]}"), git.isolated() as objects:
            change = _described(objects.text(*git_options(), "diff-tree", *_DIFF, base, new))
    else:
        change = _uncommitted(work_tree(folder), base)
    log = git.text("rev-list", "--no-merges", "--format=%x00%an <%ae>%x00%B%x00", f"{old}..{new}")
    fields = log.split("\0")[:-1]
    shas, authors, messages = (fields[start::3] for start in range(3))
    return replace(
        change,
        message="\n".join(reversed(messages)) or None,
        author=authors[0] if authors else change.author,
        commits=tuple(header.split()[-1] for header in shas),
    )


def _uncommitted(git: Git, base: str) -> ProposedChange:
    with needing_contents(git, base[:12]):
        change = _described(git.text(*git_options(), "diff-index", *_DIFF, base, "--"))
    new = git.text("ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]
    files = tuple(dict.fromkeys([*change.files, *new]))
    author = git.text("config", "--default=", "user.email") or None
    return replace(change, files=files, exact=files, author=author)


def _described(diff: str) -> ProposedChange:
    # The history knows a renamed file by its old path.
    patches = split_patches(diff).with_columns(path=pl.coalesce("old_path", "path"))
    # Scanning expects no context, so a context line that may open a function becomes a header.
    bare = col("patch").str.replace_all(r"\n ([A-Za-z_])", "\n@@ -0 +0 @@ $1")
    found = scan_patches(patches.select("path", bare.str.replace_all(r"\n .*", ""), key=pl.lit("")))
    lines = col("patch").str.extract_all(r"\n[-+].*").list.join("")
    words = patches.select(
        lines.str.extract_all(r"--\w[\w-]*|\w+(?:\.\w+)+|\w+").explode().unique()
    )
    files = tuple(patches["path"].unique(maintain_order=True))
    return ProposedChange(
        files,
        exact=files,
        diff=diff,
        edits=tuple(parse_patch(diff)),
        functions=tuple(found["functions"].select("path", "name").rows()),
        definitions=tuple(dict.fromkeys(found["definitions"].select("kind", "name").rows())),
        words=frozenset(
            part for word in words["patch"].drop_nulls() for part in (word, *word.split("."))
        ),
    )
