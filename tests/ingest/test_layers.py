"""Layers, tables and columns can be added without harm to what is stored."""

import shutil

import polars as pl
import pytest

from commitkg.graph.table import Table, TableSet
from commitkg.ingest import build as building
from commitkg.ingest import ingest, list_sources
from commitkg.ingest.layers import LAYERS, Layer
from commitkg.ingest.layers.diffs import DiffLayer
from commitkg.ingest.layers.layer import Batch
from commitkg.ingest.schema import Tree
from commitkg.ingest.sources.git.source import GitSource
from commitkg.ingest.store.parts import Parts
from commitkg.ingest.store.state import STATE_TABLES
from graphs import pairs
from histories import prose


class Sizes(Table):
    DECLARED = {"key": pl.String, "size": pl.Int64}


class WiderSizes(Sizes, name="sizes"):
    DECLARED = {"lines": pl.Int64}


class Words(Table):
    DECLARED = {"key": pl.String, "word": pl.String}


class SizeLayer(Layer):
    NAME, VERSION, TABLES, STAGE = "sizes", 1, (Sizes,), "Measuring"

    def keys(self, held):
        return held.state(Tree).select("source", key="blob")

    def submit(self, rows, held, pools):
        for source in held.repositories:
            blobs = rows.filter(source=source.id)["key"].to_list()
            yield Batch(source, len(blobs), pools.reading.submit(measure, source.git, blobs))


def measure(git, blobs):
    sizes = Sizes.of_rows((blob, int(git.text("cat-file", "-s", blob))) for blob in blobs)
    return TableSet({Sizes: sizes})


@pytest.fixture
def linked(monkeypatch):
    """The facts that each run gave to linking."""
    given, link = [], building.link
    monkeypatch.setattr(building, "link", lambda *args: given.append(args[0]) or link(*args))
    return given


def test_a_part_that_lacks_a_table_or_a_column_is_stale_and_stays_readable(tmp_path):
    Parts(tmp_path, [Sizes], "1").append(TableSet({Sizes: Sizes.of_rows([("a", 1), ("b", 2)])}))
    assert Parts(tmp_path, [Sizes], "1").index()["stale"].to_list() == [False, False]
    for tables, version in ([Sizes], "2"), ([WiderSizes], "1"), ([Sizes, Words], "1"):
        assert Parts(tmp_path, tables, version).index()["stale"].to_list() == [True, True]
    parts = Parts(tmp_path, [WiderSizes, Words], "1")
    parts.tidy(keep=pl.Series(["a"]))
    read = parts.read(pl.Series(["a", "b"]))
    assert (read[WiderSizes].rows(), read[Words].rows()) == ([("a", 1, None)], [])
    assert parts.index()["stale"].to_list() == [True]


def test_new_layers_and_tables_wait_for_the_repository(
    repo, tmp_path, linked, monkeypatch, request
):
    repo.commit("One", {"a.c": "aa", "b.c": "bbb"})
    ingest(repo.path, graph := tmp_path / "graph")
    LAYERS.append(SizeLayer)
    request.addfinalizer(LAYERS.pop)
    monkeypatch.setitem(STATE_TABLES, GitSource, (*STATE_TABLES[GitSource], Words))
    ingest(graph=graph, rebuild=True)
    assert linked[-1][Sizes].is_empty() and linked[-1][Words].is_empty()
    assert "an earlier commitkg" in list_sources(graph)[0].notes[0]

    ingest(graph=graph)
    assert (sorted(linked[-1][Sizes]["size"]), list_sources(graph)[0].notes) == ([2, 3], [])
    repo.commit("Two", {"a.c": "aaaa"})
    steps = []
    ingest(graph=graph, progress=lambda *step: steps.append(step))
    assert ("Measuring", 1, 1) in steps and sorted(linked[-1][Sizes]["size"]) == [3, 4]
    assert Parts(graph / "facts" / "sizes", [Sizes], "1").index().height == 2


def test_stale_diffs_are_not_replaced_by_less(repo, build, monkeypatch):
    repo.commit("One", {"a.c": prose("a")})
    repo.commit("Two", {"a.c": prose("a", 1)})
    clone = repo.clone("copy", "--bare")
    before = pairs(build(clone), "?c ck:subject ?x ; ck:linesAdded ?y")
    assert before == {("One", 21), ("Two", 1)}
    monkeypatch.setattr(DiffLayer, "VERSION", DiffLayer.VERSION + 1)
    shutil.rmtree(clone)
    assert pairs(build(rebuild=True), "?c ck:subject ?x ; ck:linesAdded ?y") == before
    blobless = repo.clone("copy", "--bare", "--filter=blob:none")
    assert pairs(build(blobless), "?c ck:subject ?x ; ck:linesAdded ?y") == before
