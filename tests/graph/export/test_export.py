import io
from collections import Counter

import networkx as nx
import pytest
from rdflib import RDFS, Graph, Literal, URIRef
from rdflib.namespace import RDF

from commitkg.graph import CommitkgError
from commitkg.graph.export import formats
from commitkg.graph.snapshot import BASE

MESSAGE = 'Fix "a" <b> & \\ \x1b[31m\x0c é😀\n\nAdd the flag USE_CACHE for ABC-1.'


@pytest.fixture
def awkward(repo, build):
    repo.commit(MESSAGE, {"a <b>&'c'.c": "one\n"})
    repo.git("mv", "a <b>&'c'.c", "é #1.c")
    repo.commit("Move it")
    return build(repo).snapshot


def exported(snapshot, format):
    stream = io.BytesIO()
    formats.export(snapshot, stream, format)
    return io.BytesIO(stream.getvalue())


def test_the_rdflib_graph_is_an_ordinary_one(sample):
    graph = formats.to_rdflib(sample.snapshot)
    flag, name = URIRef(BASE + "flag/LANTERN_POOL_SIZE"), Literal("LANTERN_POOL_SIZE")
    assert len(graph) == len(set(graph)) == len(sample.snapshot.store)
    assert graph.value(flag, RDFS.label) == name
    text = "SELECT ?name { ?flag a ck:Flag ; rdfs:label ?name }"
    assert (name,) in list(graph.query(text))
    assert list(graph.query(text, initBindings={"flag": flag})) == [(name,)]
    assert (flag, RDFS.label, name) in graph.query(f"DESCRIBE <{flag}>").graph


def test_the_rdflib_graph_cannot_change_but_its_copy_can(sample):
    graph = formats.to_rdflib(sample.snapshot)
    triple = (URIRef("urn:a"), RDFS.label, Literal("a"))
    for change in (graph.add, graph.remove, graph.set, lambda t: graph.addN([(*t, graph)])):
        with pytest.raises(CommitkgError, match="read-only"):
            change(triple)
    assert len((Graph() + graph).add(triple)) == len(graph) + 1


def test_networkx_holds_the_same_graph(sample):
    graph, triples = formats.to_networkx(sample.snapshot), formats.to_rdflib(sample.snapshot)
    nodes = sample.snapshot.table("nodes", "id", "kind", "label")
    assert all(
        (graph.nodes[id]["kind"], graph.nodes[id]["label"]) == (kind, label)
        for id, kind, label in nodes.iter_rows()
    )
    assert set(graph.edges(data="relation")) == {
        (s.removeprefix(BASE), o.removeprefix(BASE), p.fragment)
        for s, p, o in triples
        if p != RDF.type and isinstance(o, URIRef) and str(o).startswith(BASE)
    }
    values = [v for _, about in graph.nodes(data=True) for k, v in about.items() if k != "kind"]
    literals = sum(len(value) if isinstance(value, list) else 1 for value in values)
    assert literals + graph.number_of_edges() == sum(p != RDF.type for p in triples.predicates())


def test_rdf_exports_read_back_equal(awkward):
    triples = set(formats.to_rdflib(awkward))
    assert any("\x1b" in value for _, _, value in triples)
    for ours, theirs in [("turtle", "turtle"), ("ntriples", "nt"), ("jsonld", "json-ld")]:
        assert set(Graph().parse(exported(awkward, ours), format=theirs)) == triples


@pytest.mark.parametrize(("format", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_xml_exports_read_back_equal_but_for_control_characters(awkward, format, read):
    graph, back = formats.to_networkx(awkward), read(exported(awkward, format))
    assert Counter(back.edges(data="relation")) == Counter(graph.edges(data="relation"))
    assert {n: set(about) for n, about in back.nodes(data=True)} == {
        n: set(about) for n, about in graph.nodes(data=True)
    }
    legal = str.maketrans("\x1b\x0c", "\ufffd\ufffd")
    for name in ("label", "message"):
        texts = graph.nodes(data=name, default="")
        assert dict(back.nodes(data=name, default="")) == {n: t.translate(legal) for n, t in texts}


def test_a_failed_export_keeps_the_old_file(sample, tmp_path, monkeypatch):
    def fail(graph, stream):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(nx, "write_gexf", fail)
    (tmp_path / "g.gexf").write_text("old")
    with pytest.raises(CommitkgError, match="No space left"):
        formats.write_network(nx.Graph(), tmp_path / "g.gexf", "gexf")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
