"""Whatever goes wrong, the last good graph stays whole and the next run goes on."""

import errno
import json
import os
import random
import shutil
import subprocess
import threading

import polars as pl
import pytest

from commitkg.graph import CommitkgError, KnowledgeGraph
from commitkg.graph.errors import DamagedSnapshotError
from commitkg.ingest import ingest
from commitkg.ingest.layers import diffs
from commitkg.ingest.store.folder import writing
from graphs import shas, triples
from histories import prose
from runs import COMMAND, run, run_killed


@pytest.fixture
def graph(repo, tmp_path):
    """A graph that is one commit behind its repository."""
    repo.commit("KIT-10 - One", {"a.c": prose("a")})
    ingest([repo.path], tmp_path / "graph")
    repo.commit("KIT-11 - Two", {"a.c": prose("a", 1)})
    return tmp_path / "graph"


def stored(graph):
    return triples(KnowledgeGraph.open(graph))


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("absent", None, "no file or folder"),
        ("empty", b"", "empty"),
        ("binary", bytes(range(256)), "binary"),
        ("prose", b"Nothing to see.\n", "no commit"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(repo, graph, name, content, said):
    before, path = stored(graph), graph.with_name(name)
    if content is not None:
        path.write_bytes(content)
    done = run("ingest", repo.path, path, "--graph", graph)
    assert (done.returncode, done.stdout) == (1, "")
    assert said in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr
    assert stored(graph) == before


def test_a_folder_of_other_things_is_not_taken_for_a_graph(repo, graph):
    with pytest.raises(CommitkgError, match="holds other things"):
        ingest([repo.path], repo.path)
    with pytest.raises(CommitkgError, match="no graph .* `commitkg ingest SOURCE`"):
        KnowledgeGraph.open(repo.path)


def test_kills_lose_nothing(repo, graph, tmp_path):
    ingest([repo.path], tmp_path / "fresh")
    states = [stored(graph), stored(tmp_path / "fresh")]
    for moment in random.Random(1).sample(range(2, 20), 4):
        copy = shutil.copytree(graph, tmp_path / f"killed-{moment}")
        run_killed(f"ingest({str(repo.path)!r}, {str(copy)!r})", copy, moment)
        assert stored(copy) in states
        ingest([repo.path], copy)
        assert stored(copy) == states[1]


def test_a_full_disk_keeps_the_graph_and_the_facts(repo, graph, monkeypatch):
    before, real = stored(graph), pl.DataFrame.write_parquet

    def write(table, path, **options):
        if "snapshots" in str(path):
            raise OSError(errno.ENOSPC, "No space left on device")
        real(table, path, **options)

    with monkeypatch.context() as patch, pytest.raises(CommitkgError, match="Free some space"):
        patch.setattr(pl.DataFrame, "write_parquet", write)
        ingest([repo.path], graph)
    assert stored(graph) == before
    assert len(list((graph / "snapshots").iterdir())) == 1
    monkeypatch.delattr(diffs, "read_diffs")  # there is no need to read them again
    assert ingest([repo.path], graph).new == 1


def test_git_failing_midway(repo, graph, tmp_path, monkeypatch):
    before, wrapper = stored(graph), tmp_path / "bin" / "git"
    wrapper.parent.mkdir()
    wrapper.write_text(
        f'#!/bin/sh\n{shutil.which("git")} "$@" || exit\n'
        'case "$*" in *diff-tree*) echo "fatal: out of memory" >&2; exit 128;; esac\n'
    )
    wrapper.chmod(0o755)
    with monkeypatch.context() as patch, pytest.raises(CommitkgError, match="out of memory"):
        patch.setenv("PATH", str(wrapper.parent), prepend=":")
        ingest([repo.path], graph)
    assert stored(graph) == before
    assert ingest([repo.path], graph).new == 1


def test_one_writer_at_a_time(repo, graph):
    with writing(graph), pytest.raises(CommitkgError, match="Another ingest"):
        ingest([repo.path], graph)


def test_readers_see_the_old_graph_or_the_new(repo, graph):
    counts, done = [], threading.Event()

    def read():
        while not done.wait(0.01):
            try:
                counts.append(len(shas(KnowledgeGraph.open(graph))))
            except Exception as error:
                counts.append(error)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        ingest([repo.path], graph)
    finally:
        done.set()
        reader.join()
    assert counts and set(counts) <= {1, 2}


@pytest.mark.parametrize(
    "pattern", ["manifest.json", "snapshots/*/commits.parquet", "snapshots/*/rdf/*.sst"]
)
def test_a_damaged_snapshot_is_rebuilt_from_facts_alone(repo, graph, pattern):
    before = stored(graph)
    shutil.rmtree(repo.path)
    next(graph.glob(pattern)).write_bytes(b"{")
    done = run("query", "SELECT ?s { ?c ck:subject ?s }", "--graph", graph)
    assert "KIT-10 - One" in done.stdout and "Rebuilding" in done.stderr
    assert stored(graph) == before


@pytest.mark.parametrize("content", [None, '{"format": 1}', "[]"])
def test_a_lost_manifest_is_damage_that_an_ingest_mends(repo, graph, content):
    (graph / "manifest.json").unlink()
    if content:
        (graph / "manifest.json").write_text(content)
    with pytest.raises(DamagedSnapshotError):
        KnowledgeGraph.open(graph)
    assert ingest(graph=graph).commits == 2


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_to_a_full_disk_gets_one_message(graph):
    with open("/dev/full", "w") as full:
        command = [*COMMAND, "query", "hotspots", "--graph", graph]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert "No space left" in done.stderr and done.stderr.count("\n") == 1


def test_a_piped_query_survives_a_repair(graph):
    for path in graph.glob("snapshots/*/rdf/*.sst"):
        path.write_bytes(b"x" * path.stat().st_size)
    done = run("query", "-", "--graph", graph, input="ASK { ?c a ck:Commit }")
    assert done.stdout == "true\n" and "Rebuilding" in done.stderr


def test_the_advice_for_a_lost_source_works(repo, graph):
    shutil.rmtree(graph / "sources")
    with pytest.raises(CommitkgError, match="--rebuild"):
        ingest([repo.path], graph)
    assert ingest(graph=graph, rebuild=True).commits == 0
    assert ingest([repo.path], graph).commits == 2


def test_damaged_facts_are_read_again(repo, graph, tmp_path):
    for pattern in ("commits/*/commits", "diffs/*/edits", "mentions*/*/mentions"):
        next(graph.glob(f"facts/{pattern}.parquet")).write_bytes(b"")
    ingest([repo.path], graph)
    ingest([repo.path], tmp_path / "fresh")
    assert stored(graph) == stored(tmp_path / "fresh")


def test_a_newer_format_is_refused_untouched(repo, graph):
    manifest = json.loads((graph / "manifest.json").read_text())
    assert manifest["format"] == 2
    (graph / "manifest.json").write_text(newer := json.dumps(manifest | {"format": 3}))
    for attempt in (
        lambda: KnowledgeGraph.open(graph),
        lambda: ingest([repo.path], graph, rebuild=True),
    ):
        with pytest.raises(CommitkgError, match="format 3.*Upgrade"):
            attempt()
    assert (graph / "manifest.json").read_text() == newer


def test_damaged_diffs_are_read_again_for_a_source_that_the_run_does_not_name(repo, graph):
    before = stored(graph)
    next(graph.glob("facts/diffs/*/edits.parquet")).write_bytes(b"")
    moved = repo.path.rename(repo.path.with_name("moved"))
    with pytest.raises(CommitkgError, match="git failed"):
        ingest(graph=graph, rebuild=True)
    assert stored(graph) == before
    moved.rename(repo.path)
    ingest(graph=graph, rebuild=True)
    assert stored(graph) == before
