"""`commitkg query` and `commitkg queries`."""

from __future__ import annotations

import re
import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ...graph import CommitkgError, KnowledgeGraph
from ..render import shown_columns
from ..text import plain
from .options import GRAPH, Graph

if TYPE_CHECKING:
    from ...graph import Result

__all__ = ["queries", "query"]

Format = Literal["table", "csv", "tsv", "json", "xml", "turtle", "ntriples", "jsonld", "rdfxml"]


def query(
    query: Annotated[str, typer.Argument(help="SPARQL, an .rq file, a saved query's name, or -.")],
    param: Annotated[list[str] | None, typer.Option(metavar="K=V", help="Set a parameter.")] = None,
    format: Annotated[Format, typer.Option(help="json is the W3C results format.")] = "table",
    limit: Annotated[int, typer.Option(min=0, help="Rows to keep; 0 keeps all.")] = 0,
    timeout: Annotated[float | None, typer.Option(min=0, help="Time limit in seconds.")] = None,
    memory: Annotated[int | None, typer.Option(min=1, help="Memory limit in MiB.")] = None,
    graph: Graph = GRAPH,
) -> None:
    """Run a SPARQL query, or one of the saved ones."""
    from ...graph import MEMORY, TIMEOUT

    kg = KnowledgeGraph.open(graph)
    text, params = _read(query), dict(map(_parameter, param or ()))
    result = kg.query(
        text,
        params=params,
        limit=limit or None,
        timeout=timeout or TIMEOUT,
        memory=memory << 20 if memory else MEMORY,
    )
    output = _table(result) if format == "table" else result.serialize(format)
    sys.stdout.buffer.write((output if output.endswith("\n") else output + "\n").encode())
    sys.stdout.flush()
    saved = kg.saved_queries().get(text)
    for parameter in saved.parameters if saved else ():
        if parameter.name not in params:
            print(plain(f"Used --param {parameter.name}={parameter.example}"), file=sys.stderr)
    for hint in kg.hints(result):
        print(plain(hint), file=sys.stderr)
    if result.cut:
        print(f"Cut at {limit:,} rows. Add --limit 0 for all.", file=sys.stderr)


def queries(
    name: Annotated[str | None, typer.Argument(help="Print this query's text.")] = None,
    graph: Graph = GRAPH,
) -> None:
    """List the saved queries, or print one."""
    if name:
        print(KnowledgeGraph.saved_query(name).text, end="")
        return
    rows = [
        [saved.name, " ".join(p.name for p in saved.parameters), saved.title]
        for saved in KnowledgeGraph.saved_queries().values()
    ]
    print(_aligned([["name", "parameters", "question"], *rows]))


def _read(query: str) -> str:
    if query != "-" and not re.fullmatch(r"[^{}\n]*\.(?:rq|sparql)", query, re.I):
        return query
    from ...ingest import decode

    try:
        return decode(sys.stdin.buffer.read() if query == "-" else Path(query).read_bytes(), query)
    except OSError as error:
        raise CommitkgError(f"Cannot read {query}: {error.strerror}. Check the path.") from None


def _parameter(pair: str) -> tuple[str, object]:
    """A name and its value: a number, a date, an <IRI>, or text, which quotes can insist on."""
    from ...graph import Iri

    name, equals, value = pair.partition("=")
    if not equals:
        raise CommitkgError(f"--param {plain(pair)} has no value. Write it as NAME=VALUE.")
    if re.fullmatch(r'".*"|<\w+:\S*>', value):
        return name, value[1:-1] if value[0] == '"' else Iri(value[1:-1])
    for read in (int, float, date.fromisoformat):
        try:
            if value[-1:].isdigit() and str(read(value)) == value:
                return name, read(value)
        except ValueError:
            continue
    return name, value


def _table(result: Result) -> str:
    """One line a row."""
    if result.form == "ask":
        return str(bool(result)).lower()
    shown = shown_columns(result.columns)
    return _aligned([shown, *([_cell(row[name]) for name in shown] for row in result)])


def _cell(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat().replace("+00:00", "Z")
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else " ".join(plain(str(getattr(value, "short", value))).split())


def _aligned(rows: list[list[str]]) -> str:
    widths = [min(max(map(len, column)), 100) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
