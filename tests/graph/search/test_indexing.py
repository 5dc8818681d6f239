import sqlite3
from contextlib import closing

import pytest

from commitkg.graph import KnowledgeGraph
from commitkg.graph.search import indexing
from commitkg.graph.search.index import open_index
from commitkg.graph.search.indexing import Field
from commitkg.ingest import Pasted, ingest, remove_sources
from histories import prose

WORDS = ["step", "pool", "late", "topic", "parse", "header", "zqxwv", "c"]
LOG = f"""commit {"a" * 40}
Author: Ada <ada@example.com>
Date:   Mon Jan 1 10:00:00 2035 +0000

    Add zqxwv
"""


@pytest.fixture
def graph(repo, tmp_path, monkeypatch):
    """A graph of 20 commits, whose index can from now on only be updated."""
    for n in range(20):
        repo.commit(
            f"Step {n} of the pool\n\nIt calls parseHeader.", {f"f{n % 3}.c": prose("f", n)}
        )
    ingest([repo.path], graph=tmp_path / "updated")
    create = indexing._create

    def only_elsewhere(texts, path):
        assert "updated" not in path.parts
        create(texts, path)

    monkeypatch.setattr(indexing, "_create", only_elsewhere)
    return tmp_path / "updated"


def contents(kg):
    """Every word with its place, and the scores of some."""
    found = {}
    with closing(sqlite3.connect(kg.version / "search.sqlite")) as index:
        for field in Field:
            index.execute(
                f"CREATE VIRTUAL TABLE temp.v{field} USING fts5vocab(main, {field}, instance)"
            )
            found[field] = index.execute(f"SELECT * FROM v{field}").fetchall()
    with open_index(kg.snapshot) as index:
        return found, [index.scores(field, WORDS).sort("seq").rows() for field in Field]


def stored(graph):
    return (KnowledgeGraph.open(graph).version / "search.sqlite").read_bytes()


def test_an_update_equals_a_fresh_index_though_numbers_shift(repo, graph, build):
    repo.git("checkout", "-q", "-b", "topic", "HEAD~4")
    repo.commit("A late topic", {"topic.c": prose("t")}, days=-3.5)
    repo.git("checkout", "-q", "main")
    repo.commit("Grow the pool", {"pool.c": prose("p")}, days=9)
    repo.git("merge", "-q", "--no-edit", "topic")
    ingest([repo.path], graph=graph)
    kg = KnowledgeGraph.open(graph)
    assert kg.table("commits").filter(subject="A late topic").item(0, "seq") < 20
    assert contents(kg) == contents(build(repo))


def test_the_index_loses_what_the_history_loses(repo, graph, build):
    repo.commit("Add zqxwv", {"zqxwv.c": prose("b")})
    ingest([repo.path], graph=graph)
    assert b"zqxwv" in stored(graph)
    repo.git("reset", "-q", "--hard", "HEAD~")
    ingest([repo.path], graph=graph)
    assert b"qxwv" not in stored(graph)
    assert contents(KnowledgeGraph.open(graph)) == contents(build(repo))


def test_the_index_loses_what_a_text_loses(graph):
    ingest([Pasted("log", LOG.encode())], graph=graph)
    assert b"zqxwv" in stored(graph)
    remove_sources(["log"], graph=graph)
    assert b"qxwv" not in stored(graph)


def test_a_damaged_index_is_written_anew(repo, tmp_path):
    graph = tmp_path / "graph"
    repo.commit("Start", {"a.c": prose("a")})
    ingest([repo.path], graph=graph)
    [index] = graph.glob("snapshots/*/search.sqlite")
    index.write_bytes(b"x" * index.stat().st_size)
    repo.commit("Fix a leak", {"a.c": prose("a", 1)})
    ingest([repo.path], graph=graph)
    assert KnowledgeGraph.open(graph).search("leaks").height == 1
