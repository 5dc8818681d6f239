"""A merged file is traced to its former name in a parent that lacks it."""

import pytest

from commitkg.ingest.schema import EditedLines
from commitkg.ingest.sources.git.diffs import Depth, read_diffs
from commitkg.ingest.sources.git.repository import open_repository
from histories import prose


def merge_forward(repo, old, new, edited):
    """Merge a branch with the `old` files into a main line with the `new`, and edit some there."""
    repo.commit("Start", old)
    repo.git("checkout", "-qb", "stable")
    repo.commit("Work on the branch")
    repo.git("checkout", "-q", "main")
    repo.commit("Move", dict.fromkeys(old) | new)
    repo.git("merge", "--no-commit", "--no-ff", "stable")
    return repo.commit("Merge", {path: new[path] + "merged\n" for path in edited})


def in_the_branch(repo, merge):
    rows = read_diffs(open_repository(repo.path).git, [], [merge], Depth.LINES)[EditedLines]
    rows = rows.filter(parent=1).select("path", "old_path", "ranges").rows()
    return {path: (old_path, ranges) for path, old_path, ranges in rows}


@pytest.mark.parametrize("path", ["v2/wick.c", "v2/thread é.c"])
def test_a_file_that_moved_is_compared_with_what_the_branch_has(repo, path):
    old = {"v1/wick.c": prose("wick"), "v1/oil.c": prose("oil")}
    merge = merge_forward(repo, old, {path: prose("wick"), "v2/oil.c": prose("oil")}, [path])
    assert in_the_branch(repo, merge) == {path: ("v1/wick.c", [22, 0, 22, 1])}


@pytest.mark.parametrize("others", [["v2/de.c"], ["v2/de.c", "web/de.c"]])
def test_a_new_file_does_not_come_from_a_like_one_that_moved_elsewhere(repo, others):
    new = dict.fromkeys(others, prose("text")) | {"v2/fr.c": prose("text", 1)}
    merge = merge_forward(repo, {"v1/de.c": prose("text")}, new, ["v2/fr.c"])
    assert in_the_branch(repo, merge) == {"v2/fr.c": (None, None)}


def test_a_merge_is_read_though_a_file_that_it_does_not_change_is_missing(repo):
    old = {"v1/wick.c": prose("wick"), "v1/lost.c": prose("lost")}
    merge = merge_forward(repo, old, {"v2/thread.c": prose("wick")}, ["v2/thread.c"])
    blob = repo.git("rev-parse", "stable:v1/lost.c")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert in_the_branch(repo, merge)["v2/thread.c"][0] == "v1/wick.c"
