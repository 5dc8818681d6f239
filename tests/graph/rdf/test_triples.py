"""The mapping, the vocabulary and the shapes agree with each other and with a real graph."""

from importlib.resources import files

import polars as pl
import pyshacl
import rdflib
from rdflib import OWL, RDF, RDFS

from commitkg.graph.rdf.triples import MAPPING, ntriples, statements
from commitkg.graph.schema import TABLES
from commitkg.graph.snapshot import NS
from graphs import values


def turtle(name):
    return rdflib.Graph().parse(data=files("commitkg.data").joinpath(name).read_text("utf-8"))


def test_the_vocabulary_documents_exactly_what_is_mapped():
    rules = MAPPING["rule"]
    mapped = {term for rule in rules for part in ("links", "values") for term in rule.get(part, ())}
    mapped |= {*MAPPING["classes"].values(), "Entity"}
    mapped |= {rule["class"] for rule in rules if "class" in rule}
    vocabulary = turtle("vocabulary.ttl")
    documented = set(vocabulary.subjects(RDFS.comment)) - set(
        vocabulary.subjects(RDF.type, OWL.Ontology)
    )
    assert {term.removeprefix(NS) for term in documented} == mapped - {"rdfs:label"}


def test_no_two_rules_give_the_same_triple(sample):
    made = [set(ntriples(frame).split(b"\n")) - {b""} for frame in statements(sample.table)]
    assert sum(map(len, made)) == len(set().union(*made)) == len(sample.snapshot.store)


def test_the_sample_conforms_to_the_shapes(sample):
    graph = rdflib.Graph()
    graph += sample.to_rdflib()
    conforms, _, report = pyshacl.validate(graph, shacl_graph=turtle("shapes.ttl"))
    assert conforms, report


def test_the_tables_have_their_columns_and_unique_ids(sample):
    for name, table in TABLES.items():
        columns = table.COLUMNS
        table = sample.table(name)
        assert table.schema == pl.Schema(columns)
        assert "id" not in columns or table["id"].is_unique().all()


def test_any_text_survives_as_a_literal(repo, build):
    message = 'Say "\\n" \\ <b>\n\n\tà\r\x1b[0m \u2028 \x7f \U0001f600 end'
    repo.commit(message)
    assert values(build(repo), "?c ck:message ?x") == [message]
