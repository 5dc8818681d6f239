import base64
import json
import shutil
import socket
import subprocess
import sysconfig
from contextlib import suppress

import pytest
import requests

from commitkg.graph import CommitkgError, sparql
from commitkg.graph.export.publish import publish
from commitkg.graph.sparql import saved
from histories import Repo
from servers import free_port, recorder, wait_until

COUNT = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"


@pytest.fixture
def oxigraph():
    program = shutil.which("oxigraph", path=sysconfig.get_path("scripts"))
    address = f"127.0.0.1:{free_port()}"

    def is_up():
        with suppress(requests.ConnectionError):
            return requests.get(f"http://{address}").ok

    with subprocess.Popen([program, "serve", "--bind", address]) as server:
        try:
            wait_until(is_up)
            yield f"http://{address}"
        finally:
            server.kill()


def rows(url, text, graph=None):
    fields = {"query": text, "default-graph-uri": graph}
    answer = requests.get(f"{url}/query", fields, headers={"Accept": "application/json"})
    return answer.json()["results"]["bindings"]


def count(url, graph=None):
    return int(rows(url, COUNT, graph)[0]["n"]["value"])


def test_the_saved_queries_run_on_the_server(sample, oxigraph):
    done = publish(sample.snapshot, f"{oxigraph}/store?default")
    assert (done.graph, done.triples) == (None, count(oxigraph))
    for name, question in saved.saved_queries().items():
        ours = json.loads(sparql.query(sample.snapshot, name).serialize("json"))
        assert rows(oxigraph, question.text) == ours["results"]["bindings"], name


def test_it_replaces_its_own_copy_and_nothing_else(sample, oxigraph, repo, build):
    requests.post(f"{oxigraph}/update", {"update": "INSERT DATA { <urn:a> <urn:b> 1 }"})
    other = publish(sample.snapshot, f"{oxigraph}/store")
    first = repo.commit("Start", {"a.c": "a"})
    repo.commit("Go on", {"b.c": "b"})
    longer = publish(build(repo).snapshot, f"{oxigraph}/store")
    repo.git("reset", "--hard", first)
    shorter = publish(build(repo).snapshot, f"{oxigraph}/store")
    assert shorter.graph == longer.graph == "urn:commitkg:graph/project"
    assert count(oxigraph, shorter.graph) == shorter.triples < longer.triples
    assert (count(oxigraph), count(oxigraph, other.graph)) == (1, other.triples)


def test_its_name_outlasts_a_change_of_sources(repo, build, tmp_path):
    earlier = Repo(tmp_path / "another")
    earlier.commit("Begin", {"b.c": "b"})
    repo.commit("Start", {"a.c": "a"})
    with recorder() as (url, _):
        names = {publish(build(source).snapshot, url).graph for source in (repo, earlier)}
    assert names == {"urn:commitkg:graph/project"}


def test_a_login_is_sent_and_never_shown(sample):
    with recorder() as (url, seen):
        secret = url.replace("//", "//ada:s%40cret@") + "/store?graph=urn:g&key=t0ken"
        done = publish(sample.snapshot, secret)
    assert (done.url, done.graph) == (f"{url}/store", "urn:g")
    assert seen[-1].headers["Authorization"] == "Basic " + base64.b64encode(b"ada:s@cret").decode()
    assert (seen[-1].command, seen[-1].path) == ("PUT", "/store?graph=urn:g&key=t0ken")
    assert seen[-1].body.count(b"\n") == done.triples


def test_a_digest_server_gets_one_upload_and_no_plain_password(sample):
    def reply(request):
        if "Authorization" in request.headers:
            return 201, {}
        return 401, {"WWW-Authenticate": 'Digest realm="r", nonce="n", qop="auth"'}

    with recorder(reply) as (url, seen):
        publish(sample.snapshot, url.replace("//", "//ada:secret@"))
    assert [request.command for request in seen].count("PUT") == 1
    assert {r.headers.get("Authorization", "Digest")[:6] for r in seen} == {"Digest"}


@pytest.mark.parametrize("status", [401, 404, 500, 307])
def test_a_failure_names_its_status_and_no_secret(sample, status):
    with (
        recorder(lambda request: (status, {"Location": "/elsewhere"})) as (url, seen),
        pytest.raises(CommitkgError, match=f"status {status}") as caught,
    ):
        publish(sample.snapshot, url.replace("//", "//ada:secret@") + "/store?key=secret")
    assert "secret" not in str(caught.value)
    assert all(request.path.startswith("/store") for request in seen)


@pytest.mark.parametrize(
    "url",
    [
        "http://ada:secret@127.0.0.1:PORT/store?key=secret",
        "http://127.0.0.1:PORT/secret@127.0.0.1:PORT/store",
        "http://127.0.0.1:PORT?secret@127.0.0.1:PORT/store",
        "http://127.0.0.1:secret/store",
        "ada:secret@127.0.0.1:PORT",
    ],
)
def test_a_bad_address_shows_no_secret(sample, url):
    with socket.socket() as closed:  # ours, and not listening
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(CommitkgError) as caught:
            publish(sample.snapshot, url.replace("PORT", str(closed.getsockname()[1])))
    assert "secret" not in str(caught.value)
