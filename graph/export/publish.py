"""Loading the graph into a SPARQL server, by the Graph Store Protocol."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qs, unquote, urlencode, urlsplit

import requests
from requests.auth import HTTPDigestAuth

from ..errors import CommitkgError
from ..snapshot import BASE, Snapshot
from .formats import export

__all__ = ["Published", "publish"]

_TIMEOUT = (10, 3600)  # seconds to connect, and for the server to load


@dataclass(frozen=True)
class Published:
    """Where the triples went. `url` has no credentials; `graph` is None for the default graph."""

    url: str
    graph: str | None
    triples: int


def publish(snapshot: Snapshot, url: str) -> Published:
    """Replace one graph of the server whose graph store is at `url`.

    That is the graph which the URL names with `?default` or `?graph=IRI`. Otherwise it is a named
    graph of our own, since a PUT to the bare address would wipe everything else on some servers.
    """
    try:
        parts = urlsplit(url)
        # An unescaped / ? or # in a password would put the rest of it where messages show it.
        if parts.scheme not in ("http", "https") or url.count("@") > parts.netloc.count("@"):
            raise ValueError
        if not parts.hostname or parts.port == 0:
            raise ValueError
    except ValueError:
        raise CommitkgError(
            "That is no http or https URL. Give the server's graph store, such as "
            "http://localhost:7878/store, and percent-encode any password in it."
        ) from None
    shown = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    query, asked = parts.query, parse_qs(parts.query, keep_blank_values=True)
    graph = (asked.get("graph") or asked.get("graph-uri") or [None])[0]
    if graph is None and "default" not in asked:
        graph = _own_graph(snapshot)
        query = "&".join(filter(None, [query, urlencode({"graph": graph})]))
    login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    try:
        response = _put(snapshot, f"{shown}?{query}", login)
    except requests.RequestException as error:  # its text holds the URL's query
        raise CommitkgError(
            f"{shown} did not answer ({type(error).__name__}). Check that the server is running."
        ) from None
    if response.status_code not in (200, 201, 204):
        advice = "Check that this is its Graph Store Protocol address, and that it takes writes"
        if response.status_code in (401, 403):
            advice = "Give a user who may write, in the URL as user:password@ or in ~/.netrc"
        raise CommitkgError(f"{shown} answered with status {response.status_code}. {advice}.")
    return Published(shown, graph, len(snapshot.store))


def _own_graph(snapshot: Snapshot) -> str:
    """Named after a source, so that projects keep apart, and remembered, since sources change."""
    memo = snapshot.graph / "published-as"
    with suppress(OSError):
        if name := memo.read_text("ascii").strip():
            return name
    sources = snapshot.table("sources", "id")["id"]
    name = f"{BASE}graph/{sources[0].partition('/')[2] if len(sources) else 'empty'}"
    with suppress(OSError):  # a read-only folder keeps its sources, and so its name
        memo.write_text(name, "ascii")
    return name


def _put(snapshot: Snapshot, url: str, login: tuple[str, str] | None) -> requests.Response:
    with requests.Session() as session, tempfile.TemporaryFile() as body:
        # Asked without a body, so that the upload is made once and with the right kind of login.
        challenge = requests.head(url, timeout=30, allow_redirects=False, auth=lambda r: r)
        login = login or requests.utils.get_netrc_auth(url)
        if login and challenge.headers.get("www-authenticate", "").lower().startswith("digest"):
            session.auth = HTTPDigestAuth(*login)
            session.head(url, timeout=30, allow_redirects=False)
        elif login:
            session.auth = (login[0].encode(), login[1].encode())  # type: ignore
        export(snapshot, body, "ntriples")
        body.seek(0)
        headers = {"Content-Type": "text/turtle"}  # N-Triples is Turtle, which every server reads
        return session.put(url, body, headers=headers, timeout=_TIMEOUT, allow_redirects=False)
