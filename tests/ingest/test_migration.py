"""A graph that another commitkg stored opens whole, with no step asked of its user."""

import json
import shutil
import subprocess
import sys

import polars as pl
import pytest

from commitkg.graph import KnowledgeGraph, follow
from commitkg.ingest import Pasted, ingest, list_sources
from graphs import pairs, triples, values
from runs import COMMAND, run_killed

# What no release may lose of each table of format 1.
KEPT = {
    "commits": ["id", "sha", "subject", "date", "author", "merge", "main", "change", "release"],
    "messages": ["commit", "message"],
    "parents": ["commit", "parent"],
    "touches": ["commit", "file", "path", "status", "added", "deleted"],
    "events": ["commit", "symbol", "action"],
    "people": ["id", "name", "bot"],
    "roles": ["commit", "person", "role"],
    "tickets": ["id", "name", "url"],
    "mentions": ["commit", "target"],
    "links": ["commit", "relation", "target"],
    "refs": ["id", "commit"],
    "sources": ["id", "format", "commits"],
}


@pytest.fixture
def graph(format_1):
    return format_1


@pytest.fixture
def check_whole(graph):
    [snapshot] = graph.glob("snapshots/*")
    before = {name: pl.read_parquet(snapshot / f"{name}.parquet") for name in KEPT}

    def check(kg):
        for name, columns in KEPT.items():
            old, new = (set(rows.select(columns).rows()) for rows in (before[name], kg.table(name)))
            assert old and old <= new, name
        assert ("DESK-77", "https://desk.example/case/77") in pairs(
            kg, "?t rdfs:label ?x ; ck:url ?y"
        )

    return check


def manifest(graph):
    return json.loads((graph / "manifest.json").read_text())


def files(graph):
    return {path: path.read_bytes() for path in graph.rglob("*") if path.is_file()}


def test_format_1_opens_whole_and_is_migrated_once(graph, check_whole):
    assert manifest(graph)["format"] == 1
    assert [source.name for source in list_sources(graph)] == ["kit", "standard-input", "tool.log"]
    kg = KnowledgeGraph.open(graph)
    check_whole(kg)
    assert "an earlier commitkg read it" in " ".join(values(kg, "?r ck:note ?x"))
    assert manifest(graph)["format"] == 2
    assert list(graph.glob("snapshots/*")) == [kg.version] == [KnowledgeGraph.open(graph).version]


def test_it_stays_whole_through_later_runs(graph, check_whole):
    summary = ingest(graph=graph)
    assert (summary.commits, summary.new, summary.dropped, summary.failed) == (13, 0, 0, [])
    ingest(Pasted("more", b"9f8e7d6 KIT-92 - Grow the pool\n"), graph)
    ingest(graph=graph, rebuild=True)
    check_whole(follow(graph)())


def test_two_commands_may_open_it_at_once(graph):
    command = [*COMMAND, "show", "KIT-11", "--graph", graph]
    readers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    for reader in readers:
        assert "Fix a leak" in reader.communicate()[0] and reader.returncode == 0
    assert len(list(graph.glob("snapshots/*"))) == 1


@pytest.mark.parametrize("moment", [5, 9, 30])
def test_a_kill_in_the_middle_loses_nothing(graph, check_whole, moment):
    run_killed(f"KnowledgeGraph.open({str(graph)!r})", graph, moment)
    check_whole(KnowledgeGraph.open(graph))


def test_a_folder_that_cannot_be_written_is_migrated_in_a_copy(graph, check_whole):
    (graph / "lock").unlink()
    (graph / "lock").mkdir()  # permissions would not stop a test that runs as root
    (graph / "commitkg-graph").touch()
    before, kg = files(graph), KnowledgeGraph.open(graph)
    check_whole(kg)
    assert kg.is_current() and files(graph) == before
    copy = kg.version.parent.parent
    del kg
    assert not copy.exists()


def test_a_snapshot_of_another_schema_is_linked_with_the_stored_settings(
    repo, build, tmp_path, monkeypatch
):
    repo.commit("See case 4410", {"commitkg.toml": "[trackers.CASE]\npattern = 'case (\\d+)'\n"})
    before, graph = triples(build(repo)), tmp_path / "graph"
    shutil.rmtree(repo.path)
    (tmp_path / "commitkg.toml").write_text("[ignore]\nticket = ['*']\n")
    monkeypatch.chdir(tmp_path)
    (graph / "manifest.json").write_text(json.dumps(manifest(graph) | {"schema": "other"}))
    old = manifest(graph)["snapshot"]
    kg = KnowledgeGraph.open(graph)
    assert kg.version.name != old
    assert triples(kg) == before and values(kg, "?t a ck:Ticket ; rdfs:label ?x") == ["CASE-4410"]


def test_opening_a_current_graph_imports_neither_ingest_nor_polars(sample):
    script = (
        "import sys; from commitkg.graph import KnowledgeGraph; KnowledgeGraph.open(sys.argv[1]);"
        "print({'polars', 'commitkg.ingest'} & sys.modules.keys())"
    )
    command = [sys.executable, "-c", script, sample.snapshot.graph]
    assert subprocess.check_output(command, text=True) == "set()\n"
