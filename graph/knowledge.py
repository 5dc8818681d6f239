"""The graph as a Python object. Each method imports its module when first called."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .snapshot import DEFAULT_GRAPH, Snapshot

if TYPE_CHECKING:
    import networkx as nx
    import polars as pl
    import rdflib

    from .impact import Change, Impact
    from .report import Report
    from .sparql import Result

__all__ = ["KnowledgeGraph"]


class KnowledgeGraph:
    """A stored graph as it was when opened. Open it again to see a later ingest."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    @classmethod
    def open(cls, graph: str | Path = DEFAULT_GRAPH) -> KnowledgeGraph:
        return cls(Snapshot(graph))

    def query(
        self, query: str, params: Mapping[str, object] | None = None, **limits: Any
    ) -> Result:
        """Run SPARQL text or a saved query."""
        from . import sparql

        return sparql.query(self.snapshot, query, params=params, **limits)

    def impact(
        self,
        files: Sequence[str] | Change,
        message: str | None = None,
        author: str | None = None,
        limit: int = 100,
        repository: str | None = None,
    ) -> Impact:
        """What else a change to these files, flags, APIs or tickets affects."""
        from .impact import impact

        return impact(
            self.snapshot, files, message=message, author=author, limit=limit, repository=repository
        )

    def show(self, name: str) -> Report:
        """The story of one ticket, file, flag, API, person or commit."""
        from .views.stories import show

        return show(self.snapshot, name)

    def search(self, text: str, *, kinds: Sequence[str] = (), limit: int = 50) -> pl.DataFrame:
        """Entities and messages that fit a text, best first."""
        from .views.search import search

        return search(self.snapshot, text, kinds=kinds, limit=limit)

    def compare(self, old: str, new: str, *, repository: str | None = None) -> Report:
        """The changes that `new` has and `old` lacks."""
        from .views.releases import compare

        return compare(self.snapshot, old, new, repository=repository)

    def table(self, name: str) -> pl.DataFrame:
        """One of the tables that `commitkg.graph.schema` describes."""
        return self.snapshot.table(name)

    def to_rdflib(self) -> rdflib.Graph:
        """The graph behind rdflib's interface, read-only."""
        from .rdf.export import to_rdflib

        return to_rdflib(self.snapshot)

    def to_networkx(self) -> nx.MultiDiGraph:
        """The same graph, with literals as attributes of its nodes."""
        from .rdf.export import to_networkx

        return to_networkx(self.snapshot)
