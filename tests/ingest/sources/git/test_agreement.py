"""Any git, settings, refs or kind of clone give the same history."""

import os
import shutil
import sys

import pytest

from commitkg.graph import CommitkgError
from commitkg.graph.model import Kind
from commitkg.ingest import ingest
from commitkg.ingest.change import from_range, from_working_tree
from commitkg.ingest.schema import EditedFunctions, Edits
from commitkg.ingest.sources.git.command import Git
from commitkg.ingest.sources.git.diffs import Depth, read_diffs
from commitkg.ingest.sources.git.refs import Ref
from commitkg.ingest.sources.git.repository import open_repository
from graphs import values
from histories import prose

CODE = "int port(void)\n{{\n    return {};\n}}\n"


@pytest.fixture
def wrap_git(tmp_path, monkeypatch):
    """Put a git on the PATH that runs some shell, and then the real one."""

    def wrap(shell):
        wrapper = tmp_path / "bin" / "git"
        wrapper.parent.mkdir()
        wrapper.write_text(f'#!/bin/sh\n{shell}\nexec {shutil.which("git")} "$@"\n')
        wrapper.chmod(0o755)
        monkeypatch.setenv("PATH", str(wrapper.parent), prepend=os.pathsep)

    return wrap


@pytest.fixture
def settings(tmp_path, monkeypatch):
    """The user's own git settings."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "settings"))
    return (tmp_path / "settings").write_text


@pytest.mark.parametrize("flags", [["--bare"], []])
def test_no_attribute_or_driver_changes_a_diff(repo, settings, monkeypatch, flags):
    repo.commit("One", {".gitattributes": "* -diff\n", "a.c": CODE.format(1)})
    sha = repo.commit("Two", {"a.c": CODE.format(2)})
    clone = repo.clone("clone", *flags)
    git = open_repository(clone).git
    (git.path / "info").mkdir(exist_ok=True)
    (git.path / "info/attributes").write_text("* binary\n")
    settings('[attr]\ntree = HEAD\n[diff "default"]\nxfuncname = "^nothing"\n')
    monkeypatch.setenv("GIT_ATTR_SOURCE", "HEAD")
    tables = read_diffs(git, [sha], [], Depth.LINES)
    assert tables[Edits].select("added", "deleted").rows() == [(1, 1)]
    assert tables[EditedFunctions]["name"].to_list() == ["port"]
    assert from_range(clone, "HEAD^!").functions == (("a.c", "port"),)


def test_a_named_repository_may_be_bare(repo, settings, tmp_path):
    repo.commit("One", {"a.c": prose("a")})
    sources = [repo.clone("bare.git", "--bare"), repo.path.as_uri()]
    settings("[safe]\nbareRepository = explicit\n")
    assert ingest(sources, tmp_path / "graph").commits == 1


def test_git_says_itself_why_it_distrusts_a_folder(repo, settings, wrap_git, tmp_path):
    repo.commit("One", {"a.c": prose("a")})
    bare = repo.clone("bare.git", "--bare")
    settings("")
    wrap_git("export GIT_TEST_ASSUME_DIFFERENT_OWNER=1 GIT_CONFIG_NOSYSTEM=1")
    for attempt in (
        lambda: ingest(repo.path, tmp_path / "graph"),
        lambda: ingest(bare, tmp_path / "graph"),
        lambda: from_range(repo.path, "HEAD..HEAD"),
        lambda: from_working_tree(repo.path),
    ):
        with pytest.raises(CommitkgError, match=r"--add safe.directory \S+$"):
            attempt()
    settings(f"[safe]\ndirectory = {repo.path}\n")
    assert from_range(repo.path, "HEAD..HEAD").files == ()


@pytest.mark.parametrize(("version", "needed"), [("2.12.2", "2.24"), ("2.28.0", "2.29")])
def test_an_old_git_is_named(repo, wrap_git, tmp_path, version, needed):
    repo.commit("One")
    wrap_git(f'[ "$1" = --version ] && echo git version {version} && exit')
    with pytest.raises(CommitkgError, match=f"needs git {needed} or later.* is {version[:4]}"):
        ingest([repo.path, repo.path.as_uri()], tmp_path / "graph")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux widens pipes")
def test_a_pipe_that_cannot_be_widened_will_do(repo, monkeypatch):
    def refuse(*_):
        raise PermissionError

    sha = repo.commit("One")
    monkeypatch.setattr("fcntl.fcntl", refuse)
    assert Git(repo.path).text("rev-parse", "HEAD") == sha


@pytest.mark.parametrize("omits", ["blob:none", "tree:0"])
def test_a_partial_clone_gets_diffs_once_it_has_its_objects(repo, build, omits):
    for revision in range(3):
        repo.commit(f"Edit {revision}", {"a.c": prose("a", revision)})
    clone = repo.clone("partial", f"--filter={omits}")
    assert "diffs are missing" in values(build(clone), "?r ck:note ?x")[0]
    with pytest.raises(CommitkgError, match="partial clone") as error:
        from_range(clone, "HEAD^^..HEAD^")
    assert "fsck" not in str(error.value)
    repo.git("-C", clone, "log", "-p")  # fetches what it shows
    kg = build(clone)
    assert (kg.table("touches")["added"].to_list(), values(kg, "?r ck:note ?x")) == ([21, 1, 1], [])


def test_a_branch_that_was_not_backfilled_costs_only_its_own_diffs(repo, build):
    repo.commit("One", {"a.c": prose("a")})
    repo.git("checkout", "-qb", "side")
    repo.commit("Two", {"a.c": prose("a", 1)})
    repo.git("checkout", "-q", "main")
    kg = build(repo.clone("partial", "--filter=blob:none"))
    assert kg.table("touches")["added"].to_list() == [21, None]
    assert "no diff for 1 of its commits" in values(kg, "?r ck:note ?x")[0]


CLASHING = {
    "heads/x": "x",
    "heads/origin/x": "origin/x",
    "heads/remotes/origin/x": "remotes/origin/x",
    "heads/HEAD": "HEAD",
    "remotes/main": "remotes/main",
    "remotes/origin/main": "origin/main",
    "remotes/origin/x": "refs/remotes/origin/x",
    "remotes/origin/HEAD": "origin/HEAD",
    "remotes/origin/fork/y": "origin/fork/y",
    "remotes/fork/y": "fork/y",
    "tags/main": "main",
    "tags/x": "x",
}


@pytest.mark.parametrize("detached", [False, True])
def test_refs_with_one_short_name_stay_apart(repo, build, detached):
    start = repo.commit("LAN-11 Start", {"a.c": prose("a")})
    if detached:
        repo.git("checkout", "-q", "--detach")
    head = repo.commit("LAN-12 More", {"a.c": prose("a", 1)})
    expected = {}
    for ref, name in CLASHING.items():
        sha = repo.git("commit-tree", "-p", start, "-m", ref, f"{start}^{{tree}}")
        repo.git("update-ref", f"refs/{ref}", sha)
        expected[sha] = name
    refs = open_repository(repo.path).refs
    assert {ref.sha: ref.name for ref in refs if ref.sha in expected} == expected
    assert (refs[0].name, refs[0].sha) == ("HEAD^0" if detached else "main", head)
    kg = build(repo)
    assert kg.table("refs")["id"].n_unique() == len(refs)
    for name in ("LAN-11", "LAN-12", "a.c", start, *kg.table("refs")["id"]):
        assert kg.show(name).facts


def test_two_branches_that_were_stored_under_one_name(repo, build, monkeypatch):
    old, new = repo.commit("LAN-11 Start"), repo.commit("LAN-12 More")
    refs = [Ref(Kind.BRANCH, "main", new), Ref(Kind.BRANCH, "main", old)]
    monkeypatch.setattr(
        "commitkg.ingest.sources.git.repository.read_refs", lambda *_: (refs[:1], refs)
    )
    kg = build(repo)
    assert sorted(kg.table("refs")["name"]) == ["main", f"main@{old[:10]}"]
    assert kg.show("LAN-12").sections


def test_a_revision_does_not_take_a_branchs_name(repo):
    start = repo.commit("One")
    repo.git("update-ref", "refs/main", start)  # git prefers it to refs/heads/main
    tip = repo.commit("Two")
    refs = open_repository(repo.path, ["main"]).refs
    assert [(ref.name, ref.sha) for ref in refs] == [("main^0", start), ("main", tip)]
