"""Which objects a repository lacks, found without downloading any."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum

from .command import Git, GitError, lines

__all__ = ["Omitted", "is_partial", "lacking_blobs", "omitted"]

SAMPLE = 16  # how many commits of a partial clone are examined


class Omitted(StrEnum):
    """What a partial clone lacks."""

    BLOBS = "blob"
    TREES = "tree"  # and so their blobs too


def is_partial(config: Mapping[str, str]) -> bool:
    """Whether a repository was cloned with a filter. It may have fetched everything since."""
    return any(re.fullmatch(r"extensions\.partialclone|remote\..*\.promisor", k) for k in config)


def omitted(git: Git, tip: str, boundary: Collection[str]) -> Omitted | None:
    """What at least half of a tip's ancestors lack, judged by a sample that is spread over them.

    Where fewer lack anything, diffs are worth reading, and the reader counts those that it misses.
    A shallow clone's `boundary` has no diffs in any case.
    """
    commits = git.text("rev-list", "--no-merges", tip, "--").split()
    shas = [sha for sha in commits if sha not in boundary]
    sample = shas[:: len(shas) // SAMPLE + 1]
    with git.isolated() as objects:
        lacks = Counter(_lack(objects, sha) for sha in sample)
    if not sample or lacks[None] > len(sample) / 2:
        return None
    return Omitted.TREES if lacks[Omitted.TREES] > lacks[Omitted.BLOBS] else Omitted.BLOBS


def lacking_blobs(objects: Git, commits: Sequence[str]) -> set[str]:
    """The commits whose diff needs a blob that is missing. `objects` must be isolated."""
    listing = objects.text(
        "diff-tree", "--stdin", "--root", "-r", "--no-abbrev", "-M100%", stdin=lines(commits)
    )
    needs: list[tuple[str, str]] = []
    commit = ""
    for row in listing.split("\n"):
        if not row.startswith(":"):
            commit = row
            continue
        old_mode, mode, old_blob, blob = row[1:].split(" ")[:4]
        for side_mode, side in ((old_mode, old_blob), (mode, blob)):
            if old_blob != blob and side_mode not in ("000000", "160000"):  # none, or a submodule
                needs.append((commit, side))
    blobs = lines({blob for _, blob in needs})
    found = set(objects.text("cat-file", "--batch-check=%(objectname)", stdin=blobs).split("\n"))
    return {commit for commit, blob in needs if blob not in found}


def _lack(objects: Git, commit: str) -> Omitted | None:
    try:
        return Omitted.BLOBS if lacking_blobs(objects, [commit]) else None
    except GitError as error:
        if not error.lacks_object:
            raise
        return Omitted.TREES
