import asyncio
import json
import os
import subprocess
import sys
from contextlib import suppress
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

from commitkg.ui.server import Guard
from serving import COMMAND, serving

CARELESS = """
[server]
address = "192.0.2.1"
baseUrlPath = "elsewhere"
enableCORS = false
enableXsrfProtection = false
scriptHealthCheckEnabled = true
[browser]
gatherUsageStats = true
[theme]
base = "no-such-theme.toml"
"""


def get(url, **headers):
    return build_opener(ProxyHandler({})).open(Request(url, headers=headers), timeout=120)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A server that ingested one text, for a user whose own Streamlit settings are careless."""
    home = tmp_path_factory.mktemp("home")
    (home / ".streamlit").mkdir()
    (home / ".streamlit/config.toml").write_text(CARELESS)
    (home / ".streamlit/secrets.toml").write_text("not toml, so reading it would fail")
    (home / "log.txt").write_text(f"LAN-7 - Mend the pool\n\nChange-Id: I{'1' * 40}\n")
    env = os.environ | {"HOME": str(home), "STREAMLIT_SERVER_BASE_URL_PATH": "elsewhere"}
    env["STREAMLIT_SERVER_ENABLE_CORS"] = "false"
    with serving(home / "graph", "log.txt", cwd=home, env=env) as url:
        yield url


def test_it_ingests_its_sources_and_answers_sparql(server):
    query = urlencode({"query": "SELECT ?name { ?t a ck:Ticket ; rdfs:label ?name }"})
    answer = json.load(get(f"{server}/sparql?{query}", Accept="application/sparql-results+json"))
    assert [row["name"]["value"] for row in answer["results"]["bindings"]] == ["LAN-7"]


def test_it_listens_on_this_machine_only(server):
    port = urlsplit(server).port
    sockets = []
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):  # an idle worker may be ending
            sockets += child.net_connections()
    assert {s.laddr.ip for s in sockets if s.laddr.port == port} == {"127.0.0.1"}


def test_the_users_streamlit_settings_are_not_read(server):
    health = get(f"{server}/_stcore/health")
    assert health.read() == b"ok"
    assert health.headers["Access-Control-Allow-Origin"] != "*"


def test_it_does_not_serve_if_its_settings_are_not_in_force(tmp_path):
    early = f"import streamlit; streamlit.get_option('server.port'); {COMMAND[2]}"
    command = [sys.executable, "-c", early, *COMMAND[3:], "--port", "0"]
    env = os.environ | {"HOME": str(tmp_path)}
    done = subprocess.run(
        command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 1
    assert "browser.gatherUsageStats" in done.stderr and "Dashboard:" not in done.stderr


def test_the_browser_is_told_to_load_nothing_from_outside(server):
    assert get(server).headers["Content-Security-Policy"].startswith("default-src 'self'")


@pytest.mark.parametrize("path", ["/", "/sparql?query=ASK%7B%7D", "/_stcore/health"])
def test_every_route_refuses_a_foreign_host(server, path):
    with pytest.raises(HTTPError) as refusal:
        get(server + path, Host="rebound.example")
    assert refusal.value.code == 403


def test_a_taken_port_gets_one_message(server, tmp_path):
    port = str(urlsplit(server).port)
    done = subprocess.run([*COMMAND, "--port", port], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert port in done.stderr and "--port" in done.stderr
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize(
    ("bound", "headers", "passes"),
    [
        ("127.0.0.1", {"host": "localhost:8501"}, True),
        ("127.0.0.1", {"host": "[::1]:8501", "origin": "http://[::1]:8501"}, True),
        ("127.0.0.1", {"host": "192.0.2.7:8501"}, False),
        ("127.0.0.1", {"host": "localhost.example"}, False),
        ("127.0.0.1", {"host": "[broken"}, False),
        ("127.0.0.1", {}, False),
        ("127.0.0.1", {"host": "localhost:8501", "origin": "http://localhost:3000"}, False),
        ("127.0.0.1", {"host": "localhost:8501", "origin": "null"}, False),
        ("0.0.0.0", {"host": "192.0.2.7:8501"}, True),
        ("0.0.0.0", {"host": "rebound.example"}, False),
        ("0.0.0.0", {"host": "192.0.2.7", "origin": "https://other.example"}, False),
        ("Graphs.example", {"host": "graphs.example:8501"}, True),
    ],
)
def test_the_guard(kind, bound, headers, passes):
    reached, sent = [], []

    async def app(scope, receive, send):
        reached.append(scope)

    async def send(message):
        sent.append(message)

    scope = {"type": kind, "headers": [(k.encode(), v.encode()) for k, v in headers.items()]}
    asyncio.run(Guard(app, host=bound, local=bound == "127.0.0.1")(scope, None, send))
    assert (bool(reached), bool(sent)) == (passes, not passes)
