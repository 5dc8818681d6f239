"""A query's result as a piece of the graph."""

import re

from ..snapshot import Snapshot
from ..views.network import View, rows_view, triples_view
from .patterns import read_patterns
from .results import Iri, Result

__all__ = ["result_view"]


def result_view(snapshot: Snapshot, result: Result, rows: int) -> View:
    """A CONSTRUCT gives its own edges. A SELECT gets the graph's, between each row's nodes."""
    if result.form == "graph":
        links = [(_id(s), _id(o), _local_name(p)) for s, p, o in result if _id(s) and _id(o)]
        return triples_view(snapshot, links[:rows])
    asked = {_local_name(iri) for iri in read_patterns(result.query).iris}
    return rows_view(snapshot, [[*filter(None, map(_id, row))] for row in result[:rows]], asked)


def _id(value: object) -> str:
    return (value.id or "") if isinstance(value, Iri) else ""


def _local_name(iri: str) -> str:
    return re.split("[#/:]", iri)[-1]
