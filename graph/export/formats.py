"""The whole graph for other libraries and programs: rdflib, networkx, and five file formats."""

from __future__ import annotations

import os
from bisect import insort
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import pyoxigraph as ox

from ..errors import CommitkgError
from ..rdf.vocabulary import PREFIXES, terms
from ..snapshot import BASE, NS, Snapshot
from ..sparql.results import RDF_FORMATS, Iri, to_python, xml_text

if TYPE_CHECKING:
    import networkx as nx
    import rdflib

__all__ = ["FORMATS", "export", "format_of", "to_networkx", "to_rdflib", "write_network"]

# Each format's usual suffix.
FORMATS = {
    "turtle": ".ttl", "ntriples": ".nt", "jsonld": ".jsonld",
    "graphml": ".graphml", "gexf": ".gexf",
}  # fmt: skip


def to_rdflib(snapshot: Snapshot) -> rdflib.Graph:
    """The graph in rdflib, read-only. Nothing is copied."""
    from .rdflib_view import ReadOnlyGraph

    return ReadOnlyGraph(snapshot)


def to_networkx(snapshot: Snapshot) -> nx.MultiDiGraph:
    """A copy of the graph, keyed by node id.

    A node has its `label`, its `kind` and its other literals as attributes. An edge has the
    property's name as its key and as its `relation`.
    """
    import networkx as nx

    lists = {term.name.removeprefix("ck:") for term in terms() if not term.single}
    nodes: dict[str, dict[str, Any]] = defaultdict(dict)
    edges = []
    for quad in snapshot.store:
        node, value = quad.subject.value.removeprefix(BASE), to_python(quad.object)  # type: ignore
        name = quad.predicate.value.rpartition("#")[2]
        if name == "type":
            nodes[node].setdefault("kind", value.removeprefix(NS).lower())
        elif isinstance(value, Iri):
            edges.append((node, value.removeprefix(BASE), name, {"relation": name}))
        elif name == "kind" and node.startswith("commit/"):
            nodes[node]["commitKind"] = value
        elif name in lists:
            insort(nodes[node].setdefault(name, []), value)
        else:
            nodes[node][name] = value
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(sorted(nodes.items()))
    graph.add_edges_from(sorted(edges, key=lambda edge: edge[:3]))
    return graph


def format_of(target: str | Path | IO[bytes]) -> str:
    """The format that a path's suffix stands for, or turtle for a stream."""
    if not isinstance(target, str | Path):
        return "turtle"
    for name, suffix in FORMATS.items():
        if Path(target).suffix.lower() == suffix:
            return name
    suffixes = ", ".join(FORMATS.values())
    raise CommitkgError(f"{target} does not end in {suffixes}. Give its --format.")


def export(snapshot: Snapshot, target: str | Path | IO[bytes], format: str = "turtle") -> None:
    """Write the whole graph to a path or a binary stream, in one of `FORMATS`."""
    if format not in FORMATS:
        raise CommitkgError(f"There is no format {format!r}. Use one of {', '.join(FORMATS)}.")
    if format not in RDF_FORMATS:
        write_network(to_networkx(snapshot), target, format)
        return
    with _opened(target) as stream:
        known = RDF_FORMATS[format]
        snapshot.store.dump(stream, known, from_graph=ox.DefaultGraph(), prefixes=PREFIXES)


def write_network(graph: nx.Graph, target: str | Path | IO[bytes], format: str) -> None:
    """Write a networkx graph as graphml or gexf. Lists and dates become text."""
    import networkx as nx

    def flat(attributes: dict[str, Any]) -> dict[str, Any]:
        return {name: _flat(value) for name, value in attributes.items() if value is not None}

    plain = nx.MultiDiGraph() if graph.is_directed() else nx.MultiGraph()
    plain.add_nodes_from((node, flat(attributes)) for node, attributes in graph.nodes(data=True))
    # Both formats use an edge's key as its id, which must be unique in the file.
    for key, (source, end, attributes) in enumerate(graph.edges(data=True)):
        plain.add_edge(source, end, key, **flat(attributes))
    write = nx.write_gexf if format == "gexf" else nx.write_graphml_xml
    with _opened(target) as stream:
        write(plain, stream)


def _flat(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, list):
        value = "\n".join(value)
    return xml_text(value) if isinstance(value, str) else value


@contextmanager
def _opened(target: str | Path | IO[bytes]) -> Iterator[IO[bytes]]:
    """A stream to the target. An existing file is replaced only once the new one is whole."""
    if not isinstance(target, str | Path):
        yield target
        return
    path = Path(target)
    special = path.is_symlink() or (path.exists() and not path.is_file())  # such as /dev/stdout
    draft = path if special else path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as stream:
            yield stream
        if not special:
            draft.replace(path)
    except OSError as error:
        cause = error.strerror or error
        raise CommitkgError(f"Cannot write {path}: {cause}. Name another file.") from None
    finally:
        if not special and draft.exists():
            draft.unlink()
