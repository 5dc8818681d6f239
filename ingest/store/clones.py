"""The clones that a graph keeps of its URLs. They hold nothing that the URL has dropped."""

import shutil
from collections.abc import Collection
from pathlib import Path

from ...graph.errors import CommitkgError
from ...graph.folder import own_folders
from ..sources.git.command import Git
from .files import write_durably

__all__ = ["tidy_clones"]

_NAME = r"[0-9a-f]{16}"
_SEEN = "commitkg-refs"  # what the refs named when the clone was last tidied


def tidy_clones(graph: Path, keep: Collection[str], *, thorough: bool) -> list[str]:
    """Delete the clones not named in `keep`, and prune the others. Return notes on failures.

    With `thorough`, prune even a clone whose refs show no loss.
    """
    notes = []
    for clone in own_folders(graph / "clones", _NAME):
        if clone.name not in keep:
            shutil.rmtree(clone)
            continue
        try:
            _prune(clone, thorough)
        except CommitkgError as error:
            notes.append(f"{clone} may still hold rewritten commits: {error}")
    return notes


def _prune(clone: Path, thorough: bool) -> None:
    git, seen = Git(clone, objects_only=True), clone / _SEEN
    now = git.run("for-each-ref", "--format=%(objectname)")
    before = seen.read_bytes() if seen.exists() else b""
    lost = ["rev-list", "--objects", "--max-count=1", "--ignore-missing", "--stdin"]
    if thorough or (before and before != now and git.run(*lost, "--not", "--all", stdin=before)):
        git.run("reflog", "expire", "--expire=now", "--all")
        git.run("repack", "-a", "-d", "-q")
        git.run("prune", "--expire=now")
    if before != now:
        write_durably(seen, now)
