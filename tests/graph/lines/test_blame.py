"""Line history from hunks, against git blame."""

import pytest

from commitkg.graph.lines.blame import Blame
from commitkg.graph.lines.versions import file_versions
from commitkg.graph.views.presence import ancestry
from commitkg.ingest.live import find_repository
from tangles import write_tangle


def blame_at(kg, sha, path):
    seq = kg.table("commits").filter(sha=sha).item(0, "seq")
    versions = file_versions(kg.snapshot)
    (blob,) = find_repository(kg.snapshot.graph, kg.sources()["id"][0]).blobs([(sha, path)])
    reached = ancestry(kg.snapshot).reached_by([seq])
    return Blame(versions, next(v for v in versions.with_blob(path, blob) if reached[v.seq]))


def shas_of(kg, versions):
    return [version and kg.table("commits")["sha"][version.seq] for version in versions]


def writers(kg, sha, path, lines):
    blame = blame_at(kg, sha, path)
    return shas_of(kg, [blame.writer(line) for line in range(1, lines + 1)])


@pytest.mark.parametrize("seed", range(4))
def test_every_line_agrees_with_git_blame(repo, build, seed):
    write_tangle(repo, seed)
    kg = build(repo)
    assert kg.table("hunks")["version"].is_duplicated().any()  # a merge changed a file
    for sha in repo.git("rev-list", "--all").split()[::3]:
        for path in repo.git("ls-tree", "--name-only", sha).split():
            said = repo.git("blame", "-l", "-s", "--root", sha, "--", path).split("\n")
            assert writers(kg, sha, path, len(said)) == [line[:40] for line in said]


def test_a_content_that_two_branches_made_follows_its_own(repo, build):
    start = repo.commit("Start", {"a.c": "one\n"})
    made = repo.commit("Add two", {"a.c": "one\ntwo\n"})
    repo.git("checkout", "-qb", "stable", start)
    ported = repo.commit("Port", {"a.c": "one\ntwo\n"})
    repo.git("checkout", "-q", "main")
    last = repo.commit("Add three", {"a.c": "one\ntwo\nthree\n"})
    kg = build(repo)
    assert writers(kg, last, "a.c", 3) == [start, made, last]
    assert writers(kg, ported, "a.c", 2) == [start, ported]


def test_lines_older_than_a_shallow_clone_are_unknown(repo, build):
    repo.commit("Start", {"a.c": "one\ntwo\n"})
    repo.commit("Go on", {"a.c": "one\ntwo\nthree\n"})
    last = repo.commit("Edit", {"a.c": "one\n2\nthree\n"})
    assert writers(build(repo.clone("shallow", "--depth=2")), last, "a.c", 3) == [None, last, None]


def test_the_edits_behind_lines_include_replaced_lines_and_deletions(repo, build):
    start = repo.commit("Start", {"a.c": "a\nb\nc\nd\ne\nf\n"})
    first = repo.commit("First", {"a.c": "a\nB\nc\nd\ne\nf\n"})
    repo.commit("Elsewhere", {"a.c": "a\nB\nc\nd\ne\nF\n"})
    second = repo.commit("Second", {"a.c": "a\nBB\nc\nd\ne\nF\n"})
    deleting = repo.commit("Delete", {"a.c": "a\nBB\nd\ne\nF\n"})
    kg = build(repo)
    blame = blame_at(kg, deleting, "a.c")
    assert shas_of(kg, blame.edits_behind([2])) == [start, first, second, deleting]
    since_first = blame.edits_behind([2], known=lambda version: version.seq <= 1)
    assert shas_of(kg, since_first) == [second, deleting]
