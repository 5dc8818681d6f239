"""What leaves a graph leaves its folder."""

import gc
import subprocess
import sys
import time

import pytest

from commitkg.graph import CommitkgError, KnowledgeGraph, follow
from commitkg.graph.rdf import store as rdf
from commitkg.ingest import Pasted, ingest, remove_sources
from histories import Repo, prose
from runs import holders, run_killed

SECRET = "QZXJVKWPYHGMBFDQ7Z9"
NOTE = Pasted("private", f"1a2b3c4 Rotate the key {SECRET}\n".encode())


@pytest.fixture
def graph(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(rdf, "MAX_PATCH", 99)  # patch the store wherever that is allowed
    repo.commit("Start", {"a.c": prose("a")})
    return tmp_path / "graph"


def commit_secret(repo):
    code = f'getenv("{SECRET}_KEY");\nint {SECRET}(void)\n{{\n}}\n'
    repo.commit(f"Use {SECRET}", {f"{SECRET}.c": code}, author=f"{SECRET} <{SECRET}@example.org>")


@pytest.mark.parametrize("by_url", [False, True])
def test_a_removed_repository(repo, graph, tmp_path, by_url):
    other = Repo(tmp_path / "private")
    (other.path / "commitkg.toml").write_text(f"[people]\nbots = ['{SECRET}']\n")
    commit_secret(other)
    ingest([repo.path, other.path.as_uri() if by_url else other.path], graph)
    assert holders(graph, SECRET)
    remove_sources(["private"], graph)
    assert holders(graph, SECRET) == holders(graph, "private") == []


@pytest.mark.parametrize("by_url", [False, True])
def test_a_rewritten_commit(repo, graph, by_url):
    commit_secret(repo)
    ingest(repo.path.as_uri() if by_url else repo.path, graph)
    assert holders(graph, SECRET)
    repo.git("reset", "-q", "--hard", "HEAD~")
    repo.commit("Use the new key")
    assert ingest(graph=graph).dropped == 1
    assert holders(graph, SECRET) == []


def test_a_deleted_branch_and_a_changed_mailmap(repo, graph):
    repo.git("branch", SECRET)
    ingest(repo.path, graph)
    repo.git("branch", "-D", SECRET)
    ingest(repo.path, graph)
    assert holders(graph, SECRET) == []
    for name in (SECRET, "Ada"):
        (repo.path / ".mailmap").write_text(f"{name} <ada@example.org>\n")
        ingest(repo.path, graph)
        assert bool(holders(graph, SECRET)) == (name == SECRET)


def test_a_tag_message_in_a_clone_though_nothing_else_changed(repo, graph):
    for message in (SECRET, "First"):
        repo.git("tag", "-f", "-a", "-m", message, "v1")
        ingest(repo.path.as_uri(), graph)
        assert bool(holders(graph, SECRET)) == (message == SECRET)


def test_the_store_is_still_patched_when_commits_are_only_added(repo, graph, monkeypatch):
    ingest(repo.path, graph)
    repo.commit("More", {"a.c": prose("a", 1), ".mailmap": "Ada <ada@example.org>\n"})
    monkeypatch.setattr(rdf, "MAX_PATCH", 99)
    monkeypatch.delattr(rdf.StoreWriter, "_load")
    assert ingest(repo.path, graph).new == 1


@pytest.mark.parametrize("by_url", [False, True])
def test_what_a_killed_run_read_goes_in_a_run_with_nothing_new(repo, graph, by_url):
    ingest(repo.path.as_uri() if by_url else repo.path, graph)
    commit_secret(repo)
    run_killed(f"ingest(graph={str(graph)!r})", graph / "snapshots", 1)
    assert holders(graph, SECRET)
    repo.git("reset", "-q", "--hard", "HEAD~")
    assert ingest(graph=graph).new == 0
    assert holders(graph, SECRET) == []


@pytest.mark.parametrize("rebuild", [False, True])
def test_a_removal_that_was_killed_is_finished(repo, graph, rebuild):
    ingest([repo.path, NOTE], graph)
    run_killed(f"remove_sources(['private'], {str(graph)!r})", next(graph.glob("snapshots/*")), 1)
    assert holders(graph, SECRET)
    if rebuild:
        assert ingest(graph=graph, rebuild=True).commits == 1
    else:
        with pytest.raises(CommitkgError, match="no source"):
            remove_sources(["private"], graph)
    assert holders(graph, SECRET) == []


def test_a_snapshot_goes_with_its_last_reader(repo, graph):
    ingest([repo.path, NOTE], graph)
    script = "import sys; from commitkg.graph import KnowledgeGraph as K; kg = K.open(sys.argv[1])"
    command = [sys.executable, "-c", f"{script}; print(flush=True); sys.stdin.read()", graph]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        kg = KnowledgeGraph.open(graph)
        remove_sources(["private"], graph)
        assert kg.table("commits").height == 2
        del kg
        gc.collect()
        assert holders(graph, SECRET)
    assert holders(graph, SECRET) == []


def test_an_idle_server_lets_go(repo, graph):
    ingest([repo.path, NOTE], graph)
    current = follow(graph)
    held = current().version
    remove_sources(["private"], graph)
    deadline = time.monotonic() + 60
    while held.exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert holders(graph, SECRET) == []
    assert current().table("commits").height == 1
