"""A snapshot as an rdflib graph that can neither change nor contact a server."""

from contextlib import suppress
from typing import Any, NoReturn

import pyoxigraph as ox
from oxrdflib import OxigraphStore
from rdflib import XSD, Graph, Literal
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID
from rdflib.plugins.sparql import prepareQuery
from rdflib.plugins.sparql.algebra import traverse
from rdflib.plugins.sparql.processor import SPARQLProcessor

from ..rdf.vocabulary import PREFIXES
from ..snapshot import Snapshot
from ..sparql import QueryError, guard

__all__ = ["ReadOnlyGraph"]


def _refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise QueryError("The graph is read-only. To change a copy, use `rdflib.Graph() + graph`.")


def _plain(term: Any) -> Any:
    """oxrdflib types every string, and to rdflib that differs from `Literal("text")`."""
    return Literal(str(term)) if isinstance(term, Literal) and term.datatype == XSD.string else term


class _Store(OxigraphStore):
    add = addN = remove = update = add_graph = remove_graph = destroy = _refuse  # type: ignore

    def __len__(self, context: Any = None) -> int:
        return len(self._inner)

    def triples(self, triple_pattern: Any, context: Any = None) -> Any:
        for (subject, predicate, value), graphs in super().triples(triple_pattern, context):
            yield (subject, predicate, _plain(value)), graphs

    def query(self, query: Any, initNs: Any, initBindings: Any, *args: Any, **kwargs: Any) -> Any:  # type: ignore
        if not isinstance(query, str) or initBindings:  # Oxigraph binds only selected variables
            raise NotImplementedError  # so rdflib's own engine takes over
        text = guard.clean(query)
        prefixes = {name: str(iri) for name, iri in {**dict(self.namespaces()), **initNs}.items()}

        def parse(text: str) -> None:
            with suppress(RuntimeError):
                ox.Store().query(text, prefixes=prefixes)

        guard.check(text, prefixes, parse)
        result = super().query(text, initNs, initBindings, *args, **kwargs)
        if result.type == "SELECT":
            result.bindings = [{k: _plain(v) for k, v in row.items()} for row in result.bindings]
        elif result.graph is not None:
            triples, result.graph = result.graph, Graph()
            result.graph += ((s, p, _plain(o)) for s, p, o in triples)
        return result


class _Engine(SPARQLProcessor):
    """rdflib's own engine, which is asked about SERVICE in the very tree that it will run."""

    def query(self, query: Any, initBindings: Any, initNs: Any, **kwargs: Any) -> Any:  # type: ignore
        def visit(node: Any) -> None:
            if getattr(node, "name", None) == "ServiceGraphPattern":
                raise QueryError(guard.REMOTE)

        if isinstance(query, str):
            query = prepareQuery(query, initNs, kwargs.get("base"))
        traverse(query.algebra, visit)
        return super().query(query, initBindings, initNs, **kwargs)


class ReadOnlyGraph(Graph):
    """The triples of a snapshot, read from its store as they are needed."""

    update = parse = _refuse  # type: ignore

    def __init__(self, snapshot: Snapshot) -> None:
        store = _Store(store=snapshot.store)
        store.snapshot = snapshot  # type: ignore  # keeps its files on disk
        super().__init__(store, identifier=DATASET_DEFAULT_GRAPH_ID)
        for prefix, namespace in PREFIXES.items():
            self.bind(prefix, namespace)

    def query(self, query_object: Any, processor: Any = None, *args: Any, **kwargs: Any) -> Any:
        return super().query(query_object, _Engine(self), *args, **kwargs)
