"""/sparql: the query operation of the SPARQL 1.1 Protocol."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Event
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MultiDict
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ..graph import (
    MAX_LENGTH,
    READ_ONLY,
    CommitkgError,
    DamagedSnapshotError,
    KnowledgeGraph,
    LimitError,
    NoGraphError,
    follow,
)

__all__ = ["routes"]

_MAX_BODY = 4 * MAX_LENGTH
_HEADERS = {"Vary": "Accept", "X-Content-Type-Options": "nosniff"}
# What clients also call a format.
_OTHER_TYPES = {
    "json": ["application/json"],
    "xml": ["application/xml", "text/xml"],
    "ntriples": ["text/plain"],
}


def routes(graph: Path) -> list[Route]:
    """The endpoint of a graph's folder. Each request is answered from its current snapshot."""
    current = follow(graph)

    async def endpoint(request: Request) -> Response:
        try:
            fields = await _fields(request)
            accept = request.headers.get("accept") or "*/*"
            async with _hang_up(request) as gone:
                return await run_in_threadpool(lambda: _answer(current(), fields, accept, gone))
        except ClientDisconnect:
            status, message = 400, "The request was cut short."
        except HTTPException as error:
            status, message = error.status_code, error.detail
        except (NoGraphError, DamagedSnapshotError, LimitError) as error:
            status, message = 503, error
        except CommitkgError as error:
            status, message = 400, error
        except UnicodeError:
            status, message = 400, "The request is not valid UTF-8. Encode it so."
        return PlainTextResponse(f"{message}\n", status, _HEADERS)

    return [Route("/sparql", endpoint, methods=["GET", "POST"])]


@asynccontextmanager
async def _hang_up(request: Request) -> AsyncIterator[Event]:
    """An event that is set once nobody waits for the answer."""
    gone = Event()

    async def listen() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        gone.set()

    listening = asyncio.create_task(listen())
    try:
        yield gone
    finally:
        listening.cancel()
        gone.set()


async def _fields(request: Request) -> MultiDict:
    """The parameters of any of the protocol's three kinds of request."""
    fields = parse_qsl(request.scope["query_string"].decode(), errors="strict")
    if request.method != "POST":
        return MultiDict(fields)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MAX_BODY:
            raise HTTPException(413, f"The request is over {_MAX_BODY:,} bytes. Shorten the query.")
    match request.headers.get("content-type", "").partition(";")[0].strip().lower():
        case "application/x-www-form-urlencoded":
            return MultiDict(fields + parse_qsl(body.decode(), errors="strict"))
        case "application/sparql-query":
            return MultiDict([*fields, ("query", body.decode())])
        case "application/sparql-update":
            raise HTTPException(400, READ_ONLY)
    raise HTTPException(415, "Send application/sparql-query or application/x-www-form-urlencoded.")


def _answer(kg: KnowledgeGraph, fields: MultiDict, accept: str, gone: Event) -> Response:
    if "update" in fields:
        raise HTTPException(400, READ_ONLY)
    if len(fields.getlist("query")) != 1:
        raise HTTPException(400, "Give exactly one query, as in /sparql?query=ASK%7B%7D.")
    params = {name[1:]: value for name, value in fields.items() if name.startswith("$")}
    result = kg.query(fields["query"], params, cancel=gone)
    offers = {name: _quality(name, media, accept) for name, media in result.formats.items()}
    best = max(offers, key=offers.__getitem__)
    if not offers[best][0]:
        raise HTTPException(406, f"Accept one of {', '.join(result.formats.values())}.")
    media_type = f"{result.formats[best]}; charset=utf-8"
    return Response(result.serialize(best, exact=True), headers=_HEADERS, media_type=media_type)


def _quality(format: str, media_type: str, accept: str) -> tuple[float, int]:
    """The weight that an Accept header gives a format, and how exactly it names it."""
    names = ["*/*", media_type.partition("/")[0] + "/*", *_OTHER_TYPES.get(format, ()), media_type]
    exactness, weight = 0, 0.0
    for item in accept.lower().split(","):
        name = item.partition(";")[0].strip()
        if name in names and names.index(name) >= exactness:
            given = re.search(r";\s*q=(\d+(?:\.\d*)?)", item)
            exactness, weight = names.index(name), float(given[1]) if given else 1.0
    return weight, min(exactness, 2) + (names[exactness] == media_type)
