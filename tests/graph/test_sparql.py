import csv
import gc
import io
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime
from xml.etree import ElementTree

import polars as pl
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import Graph, Literal
from rdflib.plugins.sparql import prepareQuery

from commitkg.graph import CommitkgError, KnowledgeGraph, sparql
from commitkg.graph.errors import DamagedSnapshotError
from commitkg.graph.export import formats
from commitkg.graph.snapshot import Snapshot
from servers import recorder, wait_until

RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
FLAG = "LANTERN_POOL_SIZE"


@pytest.fixture(scope="module")
def ask(sample):
    return lambda text, **options: sparql.query(sample.snapshot, text, **options)


@pytest.fixture(scope="module")
def remote():
    with recorder() as server:
        yield server


def workers(process):
    return {
        child
        for child in process.children()
        if child.status() != psutil.STATUS_ZOMBIE and "worker.py" in " ".join(child.cmdline())
    }


def test_rows_hold_plain_values_by_position_name_and_attribute(ask):
    result = ask("""SELECT ?count ?half ?yes ?when ?text ?iri ?absent { VALUES
        (?count ?half ?yes ?when ?text ?iri)
        { (3 0.5 true "2024-01-02T03:04:05Z"^^xsd:dateTime "é"@fr ck:author) } }""")
    when = datetime(2024, 1, 2, 3, 4, 5, tzinfo=UTC)
    assert list(result) == [(3, 0.5, True, when, "é", "urn:commitkg:ns#author", None)]
    (row,) = result
    assert row[0] == row["count"] == row.count == dict(row)["count"] == 3
    assert (row.iri.short, row.iri.id) == ("ck:author", None)
    types = [pl.Int64, pl.Float64, pl.Boolean, pl.Datetime("us", "UTC"), *[pl.String] * 3]
    assert result.to_polars().dtypes == types


def test_each_form_has_a_length_and_a_truth(ask):
    assert ask("ASK { ?c a ck:Commit }")
    assert not ask("ASK { ?c a ck:Nothing }")
    empty = ask("SELECT ?c { ?c a ck:Nothing }")
    assert (bool(empty), len(empty), empty.to_polars().columns) == (False, 0, ["c"])
    graph = ask(f'CONSTRUCT WHERE {{ ?flag rdfs:label "{FLAG}" }}')
    assert (graph.form, len(graph), graph[0].subject.id) == ("graph", 1, f"flag/{FLAG}")
    for ours, theirs in [("turtle", "turtle"), ("jsonld", "json-ld"), ("rdfxml", "xml")]:
        assert list(Graph().parse(data=graph.serialize(ours), format=theirs).objects()) == [
            Literal(FLAG)
        ]


def test_select_star_keeps_the_written_order(ask):
    result = ask(f'SELECT * {{ ?s ?p "{FLAG}" ; a ?kind }}')
    assert result.columns == ["s", "p", "kind"]
    assert [value.short for value in result[0][1:]] == ["rdfs:label", "ck:Flag"]


def test_a_column_of_mixed_values_becomes_text(ask):
    frame = ask('SELECT * { VALUES (?a ?b) { (1 1) ("x" 2.5) (UNDEF UNDEF) } }').to_polars()
    assert frame.rows() == [("1", 1.0), ("x", 2.5), (None, None)]


def test_labelled_shows_nodes_by_name(ask, sample):
    result = ask(f'SELECT ?flag ?kind {{ ?flag rdfs:label "{FLAG}" ; a ?kind }}')
    assert result.labelled(sample.snapshot).to_dicts() == [
        {"flag": FLAG, "kind": "ck:Flag", "flag_id": f"flag/{FLAG}"}
    ]


@pytest.mark.parametrize("text", ["SELECT * { ?s ?p ?o }", "CONSTRUCT WHERE { ?s ?p ?o }"])
def test_only_a_limit_cuts_and_the_result_says_so(ask, sample, text):
    size = len(sample.snapshot.store)
    for limit, rows, cut in [(None, size, False), (size, size, False), (500, 500, True)]:
        result = ask(text, limit=limit)
        assert (len(result), len(result.rows), result.cut) == (rows, rows, cut)


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("SELEC ?x {}", 1, 1, "'SELEC'"),
        ("SELECT ?x WHERE { ?x ?y }", 1, 25, "'}'"),
        ('# é\r\nSELECT * {\r\n ?a ?b "é"\r\n ?d ?e ?f }', 4, 2, "'?d'"),
        ("SELECT * {\n  ?x foo:bar ?y }", 2, 6, "prefix foo:"),
        ("SELECT * { ?a ?b ?c ", 1, 20, "at its end"),
        ("SELECT ?a (COUNT(*) AS ?n) { ?a ?b ?c }", 1, 40, "GROUP BY"),
        ('SELECT ?service { ?a ?b "service" ?c }', 1, 35, "'?c'"),
    ],
)
def test_a_syntax_error_has_its_place_in_the_users_text(ask, text, line, column, words):
    with pytest.raises(sparql.QueryError) as caught:
        ask(text)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert words in str(caught.value)


def test_parameters_do_not_move_an_error(ask):
    with pytest.raises(sparql.QueryError, match="line 1, column 21"):
        ask("SELECT * { ?a ?b ?k ?d }", params={"k": "a long value"})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        ("hotspot", "Did you mean hotspots"),
        ("ASK {} #" + "x" * 1_000_000, "longer than"),
        ("ASK { ?a ?b '\udc80' }", "Unicode"),
        ("ASK { FILTER(<urn:f>(1)) }", "urn:f"),
        ("ASK " + "{" * 200_000 + "}" * 200_000, "was ended"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_other_mistakes_get_one_message(ask, text, words):
    with pytest.raises(CommitkgError, match=words):
        ask(text)


@pytest.mark.parametrize(
    "text",
    [
        "INSERT DATA { <urn:a> <urn:b> 1 }",
        "PREFIX a: <urn:a>\ndelete where { ?s ?p ?o }",
        "CLEAR ALL",
        "LOAD <URL>",
    ],
)
def test_updates_are_refused(ask, sample, remote, text):
    url, seen = remote
    graph = formats.to_rdflib(sample.snapshot)
    for run in (ask, graph.query, graph.update, graph.store.update):
        with pytest.raises(sparql.QueryError, match="read-only"):
            run(text.replace("URL", url))
    assert not seen


@pytest.mark.parametrize(
    "text",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { sErViCe SILENT<URL>{?s ?p ?o} }",
        "SELECT * { # note\rSERVICE <URL> { ?s ?p ?o }\n}",
        "SELECT * { VALUES ?u { <URL> } SERVICE?u{ ?s ?p ?o } }",
        "ASK { FILTER EXISTS { SERVICE <URL> { ?s ?p ?o } } }",
        "PREFIX : <URL> SELECT * { ?a ?b trueSERVICE:x { ?s ?p ?o } }",
        "PREFIX : <URL> PREFIX service: <urn:> SELECT * { ?a ?b ?c . service:x { ?s ?p ?o } }",
        "PREFIX : <URL> SELECT * { FILTER(1<2)SERVICE:x#>\n{ ?s ?p ?o } }",
        "SELECT * { FILTER(1<'>'||true) SERVICE <URL> { ?s ?p ?o } FILTER('a'='a') }",
        "SELECT * { ?a ?b 1SERVICE <URL> { ?s ?p ?o } }",
        "SELECT * { \\u0053ERVICE <URL> { ?s ?p ?o } }",
    ],
)
def test_service_reaches_no_server(ask, sample, remote, text):
    url, seen = remote
    for run in (ask, formats.to_rdflib(sample.snapshot).query):
        with pytest.raises(sparql.QueryError):
            list(run(text.replace("URL", url + "/")))
    assert not seen


@pytest.mark.parametrize(
    "pattern", ["SERVICE <URL> { ?s ?p ?o }", "FILTER EXISTS { SERVICE <URL> { ?s ?p ?o } }"]
)
def test_rdflibs_own_engine_refuses_service_too(ask, sample, remote, pattern):
    url, seen = remote
    text = f"SELECT * {{ {pattern.replace('URL', url)} }}"
    graph = formats.to_rdflib(sample.snapshot)
    for run in (
        lambda: ask(text),
        lambda: graph.query(prepareQuery(text)),
        lambda: graph.query(text, use_store_provided=False),
        lambda: graph.query(text, initBindings={"s": Literal(1)}),
    ):
        with pytest.raises(sparql.QueryError, match="SERVICE is refused"):
            list(run())
    assert not seen


def test_the_word_service_is_fine_where_it_is_no_keyword(ask, sample):
    text = """PREFIX service: <urn:service:>  # SERVICE <urn:x> { ?s ?p ?o }
        SELECT ?service ?SERVICE { BIND("SERVICE <urn:x> { }" AS ?service)
        BIND(service:service AS ?SERVICE) }"""
    for run in (ask, formats.to_rdflib(sample.snapshot).query):
        assert [tuple(map(str, row)) for row in run(text)] == [
            ("SERVICE <urn:x> { }", "urn:service:service")
        ]


def test_others_are_served_while_a_query_runs_away(ask):
    cancel = threading.Event()
    with ThreadPoolExecutor() as threads:
        runaway = threads.submit(ask, RUNAWAY, timeout=3600, cancel=cancel)
        try:
            assert all(ask("ASK { ?s ?p ?o }") for _ in range(3)) and not runaway.done()
        finally:
            cancel.set()
    with pytest.raises(CommitkgError, match="cancelled"):
        runaway.result()


def test_a_runaway_is_ended_at_its_time_limit(ask):
    with pytest.raises(sparql.LimitError, match="limit of 1 s"):
        ask(RUNAWAY, timeout=1)
    assert ask("ASK {}")


def test_a_query_is_ended_at_its_memory_limit(ask):
    with pytest.raises(sparql.LimitError, match="limit of 100 MiB"):
        ask("SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }", memory=100 << 20)


def test_the_memory_limit_watches_the_worker_and_not_its_launcher(sample, tmp_path, monkeypatch):
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit\n')
    launcher.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(launcher))
    kg = KnowledgeGraph.open(sample.snapshot.graph)  # has no warm worker
    with pytest.raises(sparql.LimitError, match="limit of 100 MiB"):
        kg.query("SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }", memory=100 << 20)


def test_a_store_with_garbled_bytes_is_reported_as_damaged(repo, build):
    repo.commit("Start", {"a.c": "a"})
    snapshot = build(repo).snapshot
    for path in snapshot.rdf_path.glob("*.sst"):
        path.write_bytes(bytes(20) + path.read_bytes()[20:])
    with pytest.raises(DamagedSnapshotError):
        sparql.query(snapshot, "SELECT * { ?s ?p ?o }")


def test_one_warm_worker_lasts_as_long_as_its_snapshot(sample):
    before, snapshot = workers(psutil.Process()), Snapshot(sample.snapshot.graph)
    for _ in range(3):
        sparql.query(snapshot, "ASK {}")
    (worker,) = workers(psutil.Process()) - before
    del snapshot
    gc.collect()
    assert not worker.is_running()


def test_a_busy_worker_dies_with_a_parent_that_has_no_main_guard(sample, tmp_path):
    (tmp_path / "script.py").write_text(
        "import sys\nfrom commitkg.graph import KnowledgeGraph\n"
        "kg = KnowledgeGraph.open(sys.argv[1])\n"
        f"print(bool(kg.query('ASK {{}}')), flush=True)\nkg.query({RUNAWAY!r})\n"
    )
    command = [sys.executable, tmp_path / "script.py", sample.snapshot.graph]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"True\n"
        (worker,) = workers(psutil.Process(parent.pid))
        idle = worker.cpu_times().user
        wait_until(lambda: worker.cpu_times().user > idle + 0.1)
        parent.kill()

    def ended():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(ended, 20)


@given(st.text() | st.sampled_from(['" } SERVICE <urn:x> { "', "\\u0022", "a\r\nb", "?k", "\\1"]))
def test_a_parameter_stays_a_value(ask, value):
    assert list(ask("SELECT ?k { FILTER(BOUND(?k)) }", params={"k": value})) == [(value,)]


@pytest.mark.parametrize(
    "text",
    [
        "SELECT ?x { ?x rdfs:label ?k }",
        "SELECT ?x { ?x rdfs:label ?name FILTER(?name = $k) } # { ?k",
        "SELECT ?x { { SELECT ?x { ?x rdfs:label ?k } } }",
        'SELECT ?x { VALUES ?k { "}" "other" } ?x rdfs:label ?k }',
        "CONSTRUCT { ?x rdfs:label ?k } WHERE { ?x rdfs:label ?k }",
        "CONSTRUCT WHERE { ?x rdfs:label ?k }",
    ],
)
def test_a_parameter_binds_wherever_its_variable_is(ask, text):
    assert [row[0].id for row in ask(text, params={"k": FLAG})] == [f"flag/{FLAG}"]


def test_parameters_keep_their_type_and_must_exist(ask):
    values = {"n": 3, "day": date(2024, 5, 6), "iri": sparql.Iri("urn:a")}
    assert ask("SELECT ?n ?day ?iri {}", params=values)[0] == (
        3,
        datetime(2024, 5, 6, tzinfo=UTC),
        "urn:a",
    )
    with pytest.raises(sparql.QueryError, match="no parameter 'm'"):
        ask("SELECT ?n {}", params={"m": 1})


@pytest.mark.parametrize("value", ["=1+1", "+x", "-x", "@x", " =1", "\t=1", "\r\n=1"])
def test_no_cell_is_a_formula(ask, value):
    result = ask("SELECT ?a ?n ?b {}", params={"a": value, "n": -2, "b": value})
    for format, delimiter in [("csv", ","), ("tsv", "\t")]:
        rows = csv.reader(io.StringIO(result.serialize(format), newline=""), delimiter=delimiter)
        first, number, last = list(rows)[1]
        assert (first[0], number, last[0]) == ("'", "-2", "'")


def test_control_characters_break_no_format_and_no_terminal(ask):
    value = "a\x1b[2J\x9b\x00\r\nb"
    result = ask("SELECT ?a {}", params={"a": value})
    assert not any(set("\x1b\x9b\x00") & set(result.serialize(name)) for name in result.formats)
    assert json.loads(result.serialize("json"))["results"]["bindings"][0]["a"]["value"] == value
    literal = ElementTree.fromstring(result.serialize("xml")).find(".//{*}literal")
    assert literal.text == "a\ufffd[2J\x9b\ufffd\r\nb"
