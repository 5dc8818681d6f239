"""What an answer may read from the repository itself."""

import shutil

import pytest

from commitkg.graph import CommitkgError, KnowledgeGraph
from commitkg.graph.repository import FileDiff, Hunk
from commitkg.ingest import ingest
from commitkg.ingest.live import find_repository, parse_patch
from histories import Repo, prose


def live(kg):
    return find_repository(kg.snapshot.graph, kg.sources()["id"][0])


def test_a_commit_gives_its_lines_and_a_merge_those_against_its_first_parent(repo, build):
    first = repo.commit("Start", {"a.c": "one\ntwo\nthree\n", "old.c": prose("old")})
    repo.git("checkout", "-qb", "side")
    side = repo.commit("Edit", {"a.c": "zero\none\n2\n", "old.c": None, "new.c": prose("old")})
    repo.git("checkout", "-q", "main")
    repo.commit("Other", {"b.c": "b\n"})
    repo.git("merge", "-q", "--no-edit", "side")
    merge = repo.git("rev-parse", "HEAD")
    diffs = live(build(repo)).diffs([first, side, merge])
    hunks = (Hunk(1, 1, (), ("zero",)), Hunk(2, 3, ("two", "three"), ("2",)))
    assert diffs[side] == [FileDiff("a.c", "a.c", hunks), FileDiff("old.c", "new.c", ())]
    assert diffs[merge] == diffs[side]
    assert diffs[first][0] == FileDiff(None, "a.c", (Hunk(1, 1, (), ("one", "two", "three")),))


def test_a_commit_that_is_missing_is_left_out(repo, build):
    sha = repo.commit("Start", {"a.c": "a\n"})
    assert list(live(build(repo)).diffs(["1" * 40, sha])) == [sha]


def test_paths_are_taken_literally(repo, build):
    sha = repo.commit("Start", {"*.c": "star\n", "a.c": "a\n"})
    assert [file.path for file in live(build(repo)).diffs([sha], ["*.c"])[sha]] == ["*.c"]


def test_lines_are_none_for_what_is_no_text(repo, build):
    sha = repo.commit("Start", {"a.c": "one\r\ntwo", "empty": "", "logo": "\0", "d/b.c": "b\n"})
    names = ["a.c", "empty", "logo", "absent", "d", "line\nbreak", "d/b.c"]
    found = live(build(repo)).lines([(sha, name) for name in names])
    assert found == [["one", "two"], [], None, None, None, None, ["b"]]


def test_uncommitted_work_is_read_without_writing(repo, build):
    repo.commit("Start", {"a.c": "one\ntwo\n", "b.c": "b\n"})
    repository = live(build(repo))
    (repo.path / "a.c").write_text("one\n")
    (repo.path / "b.c").touch()
    files = [path for path in (repo.path / ".git").rglob("*") if path.is_file()]
    before = {path: path.read_bytes() for path in files}
    hunk = Hunk(2, 2, ("two",), (), above=("one",))
    assert repository.uncommitted() == [FileDiff("a.c", "a.c", (hunk,))]
    assert {p: p.read_bytes() for p in (repo.path / ".git").rglob("*") if p.is_file()} == before


def test_a_url_is_read_from_its_clone(repo, build):
    sha = repo.commit("Start", {"a.c": "one\n"})
    repository = live(build(repo.path.as_uri()))
    shutil.rmtree(repo.path)
    assert repository.lines([(sha, "a.c")]) == [["one"]]
    with pytest.raises(CommitkgError, match="no working tree"):
        repository.uncommitted()


def test_a_partial_clone_fetches_nothing(repo, build):
    sha = repo.commit("Start", {"a.c": "one\n"})
    repository = live(build(repo.clone("partial", "--filter=blob:none", "--no-checkout")))
    assert repository.diffs([sha]) == {}
    assert repository.lines([(sha, "a.c")]) == [None]


def test_a_repository_that_is_gone_or_replaced_is_not_found(repo, build):
    repo.commit("Start", {"a.c": "one\n"})
    kg = build(repo)
    shutil.rmtree(repo.path)
    assert live(kg) is None
    Repo(repo.path).commit("Another", {"b.c": "b\n"})
    assert live(kg) is None


def test_a_repository_that_moved_with_its_graph_is_found(repo):
    sha = repo.commit("Start", {"a.c": "one\n"})
    ingest([repo.path], graph=repo.path / ".commitkg")
    moved = repo.path.rename(repo.path.with_name("moved"))
    assert live(KnowledgeGraph.open(moved / ".commitkg")).lines([(sha, "a.c")]) == [["one"]]


def test_context_parts_a_hunk():
    patch = "--- a/a.c\n+++ b/a.c\n@@ -4,3 +4,3 @@\n--- dashes\n same\n+new\n same\n-- \n2.39\n"
    assert parse_patch(patch)[0].hunks == (
        Hunk(4, 4, ("-- dashes",), (), below=("same",)),
        Hunk(6, 5, (), ("new",), ("same",), ("same",)),
    )
