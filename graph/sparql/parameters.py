"""Filling a query's parameters. A value only ever enters a query as one serialised term."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime

import pyoxigraph as ox

from ..errors import CommitkgError
from ..snapshot import BASE, Snapshot
from .contents import node
from .errors import QueryError
from .results import Iri
from .saved import Parameter, read_parameters
from .tokens import IRI, STRING

__all__ = ["fill"]

# Enough of SPARQL's tokens to tell braces and variables from what only looks like them.
_TOKEN = re.compile(rf"#.*|{STRING}|{IRI}|[?$]?\w+|[{{}}]")


def fill(snapshot: Snapshot, text: str, params: Mapping[str, object]) -> str:
    """The text with each parameter bound. None stands for a declared one's example."""
    declared = {parameter.name: parameter for parameter in read_parameters(text)}
    for name, value in params.items():
        parameter = declared.get(name)
        if parameter is None and not re.search(rf"[?$]{re.escape(name)}\b", text):
            takes = f"It takes {', '.join(declared)}" if declared else "Name one of its variables"
            raise QueryError(f"The query has no parameter {name!r}. {takes}.")
        try:
            term = _declared_term(snapshot, parameter, value) if parameter else _term(value)
        except ValueError:
            wanted = f"a {parameter.kind}, such as {parameter.example}" if parameter else "valid"
            raise QueryError(f"The parameter {name} must be {wanted}. Correct it.") from None
        text = _bind(text, name, f"VALUES ?{name} {{ {term} }}")
    return text


def _term(value: object) -> ox.NamedNode | ox.Literal:
    if isinstance(value, Iri):
        return ox.NamedNode(value)
    if isinstance(value, date):
        moment = datetime.fromisoformat(value.isoformat())
        text = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).isoformat()
        return ox.Literal(text, datatype=node("xsd:dateTime"))
    return ox.Literal(value if isinstance(value, int | float) else str(value))


def _declared_term(snapshot: Snapshot, parameter: Parameter, value: object) -> object:
    text = parameter.example if value is None else str(value)
    if parameter.kind == "text":
        return _term(text)
    if parameter.kind == "number":
        return int(text)
    if parameter.kind == "date":
        return _term(datetime.fromisoformat(text))
    if text.startswith(BASE):
        return ox.NamedNode(text)
    try:
        return _node_called(snapshot, parameter.kind, text)
    except CommitkgError:
        if value is not None:
            raise
        raise QueryError(
            f"This query needs a {parameter.kind}. Give it with --param {parameter.name}=NAME."
        ) from None


def _node_called(snapshot: Snapshot, kind: str, name: str) -> object:
    """The node of that name. An exact label is found without loading Polars."""
    labelled = snapshot.store.quads_for_pattern(None, node("rdfs:label"), _term(name))
    named = [quad.subject for quad in labelled]
    is_a, wanted = node("rdf:type"), node(f"ck:{kind.title()}")
    if len(named) == 1 and ox.Quad(named[0], is_a, wanted) in snapshot.store:
        return named[0]
    from ..views.names.resolve import resolve

    kinds = {"release": ("release", "branch"), "function": ("function", "api")}.get(kind, (kind,))
    return ox.NamedNode(BASE + resolve(snapshot, name, kinds=kinds))


def _bind(text: str, name: str, values: str) -> str:
    """Replace the variable's own VALUES, or else open each group that uses it with them."""
    tokens = [token for token in _TOKEN.finditer(text) if token[0][0] != "#"]
    words = [token[0].upper() for token in tokens] + [""]
    # Where each open group starts. None marks a CONSTRUCT's template or a subquery.
    groups: list[int | None] = []
    # Spans of the text: the variable's VALUES, the groups that use it, and the first group.
    replaced, opened, first = set(), set(), set()
    for n, token in enumerate(tokens):
        if token[0] == "{":
            pattern = "CONSTRUCT" not in words[max(n - 2, 0) : n] and words[n + 1] != "SELECT"
            groups.append(token.end() if pattern else None)
            first = first or ({(token.end(), token.end())} if pattern else set())
        elif token[0] == "}":
            groups = groups[:-1]
        elif token[0] in (f"?{name}", f"${name}"):
            if (words[n - 1], words[n + 1]) == ("VALUES", "{") and "}" in words[n:]:
                replaced.add((tokens[n - 1].start(), tokens[words.index("}", n)].end()))
            elif groups and groups[-1] is not None:
                opened.add((groups[-1], groups[-1]))
    places = replaced or opened or first
    for start, end in sorted(places, reverse=True):
        text = text[:start] + values + text[end:]
    return text if places else f"{text}\n{values}"
