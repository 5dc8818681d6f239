import csv
import io
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from urllib.parse import urlencode, urlsplit

import psutil
import pytest
import requests
import uvicorn
from rdflib import RDFS, Graph, Literal, URIRef
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from rdflib.query import Result
from SPARQLWrapper import GET, JSON, POST, POSTDIRECTLY, URLENCODED, SPARQLWrapper
from starlette.applications import Starlette

from commitkg.graph.sparql import pool
from commitkg.ui.endpoint import routes
from servers import recorder, wait_until

FLAG, NAME = URIRef("urn:commitkg:flag/LANTERN_POOL_SIZE"), "LANTERN_POOL_SIZE"
SELECT = f'SELECT ?name ?odd {{ <{FLAG}> rdfs:label ?name BIND("é+&%" AS ?odd) }}'
CONSTRUCT = f"CONSTRUCT WHERE {{ <{FLAG}> rdfs:label ?name }}"


@contextmanager
def serving(graph):
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(Starlette(routes=routes(graph)), log_level="error"))
    thread = threading.Thread(target=server.run, args=[[listener]])
    thread.start()
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/sparql"
    finally:
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def url(sample):
    with serving(sample.snapshot.graph) as url:
        yield url


@pytest.mark.parametrize(
    ("method", "form"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)]
)
def test_sparqlwrapper_asks_in_all_three_ways(url, method, form):
    client = SPARQLWrapper(url, returnFormat=JSON)
    client.setMethod(method)
    client.setRequestMethod(form)
    client.setQuery(SELECT)
    (row,) = client.queryAndConvert()["results"]["bindings"]
    assert (row["name"]["value"], row["odd"]["value"]) == (NAME, "é+&%")


def test_sparqlwrapper_gets_graphs(url):
    client = SPARQLWrapper(url)
    for text in (CONSTRUCT, f"DESCRIBE <{FLAG}>"):
        client.setQuery(text)
        assert (FLAG, RDFS.label, Literal(NAME)) in client.queryAndConvert()


@pytest.mark.parametrize("options", [{}, {"returnFormat": "json", "method": "POST"}])
def test_rdflib_uses_it_as_a_store(url, sample, options):
    graph = Graph(SPARQLStore(url, **options))
    assert graph.value(FLAG, RDFS.label) == Literal(NAME)
    assert len(graph) == len(sample.snapshot.store)
    assert graph.query("ASK { ?s a ck:Commit }").askAnswer
    assert list(graph.query(CONSTRUCT)) == [(FLAG, RDFS.label, Literal(NAME))]


@pytest.mark.parametrize(
    ("text", "accept", "expected"),
    [
        (SELECT, "*/*", "application/sparql-results+json"),
        (SELECT, "application/xml", "application/sparql-results+xml"),
        (SELECT, "text/csv, */*", "text/csv"),
        (SELECT, "text/csv;q=0.2, text/tab-separated-values; q=0.9", "text/tab-separated-values"),
        (SELECT, "text/*, text/csv;q=0", "text/tab-separated-values"),
        (CONSTRUCT, "*/*", "text/turtle"),
        (CONSTRUCT, "application/ld+json", "application/ld+json"),
        (CONSTRUCT, "application/n-triples", "application/n-triples"),
        (CONSTRUCT, "application/sparql-results+xml, application/rdf+xml", "application/rdf+xml"),
    ],
)
def test_content_negotiation(url, text, accept, expected):
    answer = requests.get(url, {"query": text}, headers={"Accept": accept})
    assert answer.headers["Content-Type"] == f"{expected}; charset=utf-8"
    assert NAME in answer.text


@pytest.mark.parametrize("value", ["--verbose", "=1+1", " @x", 'a\x1b,"b"\r\n'])
def test_csv_and_tsv_give_exact_values(url, value):
    def get(media_type):
        fields = {"query": "SELECT ?a {}", "$a": value}
        return requests.get(url, fields, headers={"Accept": media_type}).content

    assert list(csv.reader(io.StringIO(get("text/csv").decode(), newline=""))) == [["a"], [value]]
    [row] = Result.parse(io.BytesIO(get("text/tab-separated-values")), format="tsv")
    assert row[0] == Literal(value)


def test_a_client_that_hangs_up_frees_its_slot_and_worker(sample, monkeypatch):
    def run(*args):
        entered.append(args)
        try:
            return real(*args)
        except Exception as error:
            failures.append(str(error))
            raise

    def send(stack):
        address = urlsplit(url)
        client = stack.enter_context(socket.create_connection((address.hostname, address.port)))
        client.sendall(f"GET /sparql?{runaway} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())

    def workers():
        return set(psutil.Process().children()) - before

    runaway = urlencode({"query": "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"})
    entered, failures, real, before = [], [], pool.run, set(psutil.Process().children())
    monkeypatch.setattr(pool, "run", run)
    monkeypatch.setattr(pool, "_slots", threading.BoundedSemaphore(1))
    with serving(sample.snapshot.graph) as url:
        with ExitStack() as running:
            send(running)
            wait_until(workers)
            with ExitStack() as waiting:
                send(waiting)
                wait_until(lambda: len(entered) == 2)
            wait_until(lambda: failures)
            assert len(workers()) == 1
        wait_until(lambda: len(failures) == 2)
        assert (failures, workers()) == (["The query was cancelled."] * 2, set())
        assert requests.get(url, {"query": "ASK {}"}).json()["boolean"]


def test_a_saved_query_takes_parameters(url):
    assert '"256"' in requests.get(url, {"query": "flag-status", "$flag": NAME}).text


def test_each_bad_request_gets_its_status_and_cause(url):
    def post(body, media_type):
        return requests.post(url, body, headers={"Content-Type": media_type})

    with recorder() as (remote, seen):
        answers = [
            (400, "one query", requests.get(url)),
            (400, "one query", requests.get(url, {"query": ["ASK {}", "ASK {}"]})),
            (400, "line 1, column 10", requests.get(url, {"query": "ASK { ?a }"})),
            (400, "read-only", requests.post(url, {"update": "CLEAR ALL"})),
            (400, "read-only", post("CLEAR ALL", "application/sparql-update")),
            (400, "SERVICE", requests.get(url, {"query": f"ASK {{ SERVICE <{remote}> {{}} }}"})),
            (400, "UTF-8", post(b"ASK {} # \xff", "application/sparql-query")),
            (405, "Not Allowed", requests.put(url, "")),
            (406, "text/csv", requests.get(url, {"query": SELECT}, headers={"Accept": "a/b"})),
            (413, "Shorten", post(b" " * 4_000_001, "application/sparql-query")),
            (415, "sparql-query", post("ASK {}", "text/plain")),
        ]
    for status, words, answer in answers:
        assert (answer.status_code, words in answer.text) == (status, True), answer.text
    assert not seen


def test_clients_query_through_ingests_and_see_each_new_graph(repo, build, tmp_path):
    def commits():
        text = "SELECT (COUNT(*) AS ?n) { ?c a ck:Commit }"
        return int(
            requests.get(url, {"query": text}).json()["results"]["bindings"][0]["n"]["value"]
        )

    def client():
        seen = [commits()]
        while not done.wait(0.2):
            seen.append(commits())
        return [*seen, commits()]

    done = threading.Event()
    with serving(tmp_path / "graph") as url, ThreadPoolExecutor(20) as threads:
        assert requests.get(url, {"query": "ASK {}"}).status_code == 503
        repo.commit("Start", {"a.c": "a"})
        build(repo)
        clients = [threads.submit(client) for _ in range(20)]
        try:
            for n in range(2):
                repo.commit(f"Step {n}", {"a.c": str(n)})
                build(repo)
        finally:
            done.set()
        for seen in (client.result() for client in clients):
            assert seen == sorted(seen)
            assert seen[-1] == 3
