"""SPARQL, and the whole graph for other programs."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    import networkx as nx
    import polars as pl
    import rdflib

    from ..export.publish import Published
    from ..rdf.vocabulary import Term
    from ..snapshot import Snapshot
    from ..sparql import Result
    from ..sparql.contents import TermInUse
    from ..sparql.saved import SavedQuery
    from ..views.network import View

__all__ = ["QueryMethods"]


class QueryMethods:
    snapshot: Snapshot

    def query(
        self, query: str, params: Mapping[str, object] | None = None, **limits: Any
    ) -> Result:
        """Run SPARQL text or a saved query, within a `limit` of rows, a `timeout` and `memory`."""
        from .. import sparql

        return sparql.query(self.snapshot, query, params=params, **limits)

    def prepare(self, query: str, params: Mapping[str, object] | None = None) -> str:
        """The text that `query` would run, with its parameters filled in."""
        from .. import sparql

        return sparql.prepare(self.snapshot, query, params=params)

    def labelled(self, result: Result) -> pl.DataFrame:
        """A query's rows with a label in place of each node, whose id is in `<column>_id`."""
        return result.labelled(self.snapshot)

    def hints(self, result: Result) -> list[str]:
        """A query's unknown terms and wrong datatypes, or why its result is empty."""
        from ..sparql.hints import hints

        return hints(self.snapshot, result)

    def result_view(self, result: Result, *, rows: int = 30) -> View:
        """The nodes of a result's first rows, and the edges between those of each row."""
        from ..sparql.pictures import result_view

        return result_view(self.snapshot, result, rows)

    def terms_in_use(self) -> list[TermInUse]:
        """Each term of the vocabulary, whether this graph uses it, and its values if few."""
        from ..sparql.contents import terms_in_use

        return list(terms_in_use(self.snapshot))

    @staticmethod
    def saved_queries() -> dict[str, SavedQuery]:
        """Every saved query, by name."""
        from ..sparql.saved import saved_queries

        return dict(saved_queries())

    @staticmethod
    def saved_query(name: str) -> SavedQuery:
        """The saved query of that name."""
        from ..sparql.saved import saved_query

        return saved_query(name)

    @staticmethod
    def vocabulary() -> list[Term]:
        """The classes and properties that a query can use."""
        from ..rdf.vocabulary import terms

        return list(terms())

    def to_rdflib(self) -> rdflib.Graph:
        """The graph behind rdflib's interface, read-only."""
        from ..export.formats import to_rdflib

        return to_rdflib(self.snapshot)

    def to_networkx(self) -> nx.MultiDiGraph:
        """The same graph, with literals as attributes of its nodes."""
        from ..export.formats import to_networkx

        return to_networkx(self.snapshot)

    def export(self, file: str | Path | IO[bytes], format: str | None = None) -> None:
        """Write the graph as turtle, ntriples, jsonld, graphml or gexf.

        By default a path's suffix gives the format, and a binary stream gets turtle.
        """
        from ..export.formats import export, format_of

        export(self.snapshot, file, format or format_of(file))

    @staticmethod
    def export_view(view: View, file: str | Path | IO[bytes]) -> None:
        """Write a view as GraphML."""
        from ..export.formats import write_network

        write_network(view.to_networkx(), file, "graphml")

    def publish(self, url: str) -> Published:
        """Load the graph into the SPARQL server whose graph store is at `url`."""
        from ..export.publish import publish

        return publish(self.snapshot, url)
