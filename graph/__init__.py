"""The stored graph: `KnowledgeGraph`, and the values and errors that its methods take and give."""

from importlib import import_module
from typing import TYPE_CHECKING

from .current import follow
from .document import Document, Span
from .errors import CommitkgError, DamagedSnapshotError, NoGraphError
from .knowledge import KnowledgeGraph
from .model import Kind
from .report import Fact, Report, Section, Subject
from .snapshot import DEFAULT_GRAPH

if TYPE_CHECKING:
    from .backports.value import Backport
    from .impact import Impact, ProposedChange
    from .origins.answer import Origin
    from .search.findings import Findings
    from .sparql import MEMORY, TIMEOUT, Iri, LimitError, QueryError, Result
    from .sparql.contents import TermInUse
    from .sparql.guard import MAX_LENGTH, READ_ONLY
    from .sparql.saved import SavedQuery
    from .views.comparisons.commits import Comparison
    from .views.comparisons.fixes import Need
    from .views.comparisons.notes import ReleaseNotes
    from .views.names.resolve import UnknownNameError
    from .views.network import Exploration, Positions, View
    from .views.subjects.exposure import Exposure
    from .views.subjects.lines import LineHistory
    from .views.subjects.symbols import SymbolLife
    from .views.subjects.tickets import TicketWork
else:
    # These modules load Polars or Oxigraph, so each is imported when one of its names is asked for.
    _MODULES = {
        ".backports.value": ["Backport"],
        ".views.comparisons.fixes": ["Need"],
        ".impact": ["ProposedChange", "Impact"],
        ".origins.answer": ["Origin"],
        ".views.subjects.exposure": ["Exposure"],
        ".views.subjects.lines": ["LineHistory"],
        ".search.findings": ["Findings"],
        ".sparql": ["MEMORY", "TIMEOUT", "Iri", "LimitError", "QueryError", "Result"],
        ".sparql.contents": ["TermInUse"],
        ".sparql.guard": ["MAX_LENGTH", "READ_ONLY"],
        ".sparql.saved": ["SavedQuery"],
        ".views.comparisons.commits": ["Comparison"],
        ".views.network": ["Exploration", "Positions", "View"],
        ".views.comparisons.notes": ["ReleaseNotes"],
        ".views.names.resolve": ["UnknownNameError"],
        ".views.subjects.symbols": ["SymbolLife"],
        ".views.subjects.tickets": ["TicketWork"],
    }

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(module, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "DEFAULT_GRAPH", "MAX_LENGTH", "MEMORY", "READ_ONLY", "TIMEOUT", "Backport", "CommitkgError",
    "Comparison", "DamagedSnapshotError", "Document", "Exploration", "Exposure", "Fact", "Findings",
    "Impact", "Iri", "Kind", "KnowledgeGraph", "LimitError", "LineHistory", "Need", "NoGraphError",
    "Origin", "Positions", "ProposedChange", "QueryError", "ReleaseNotes", "Report", "Result",
    "SavedQuery", "Section", "Span", "Subject", "SymbolLife", "TicketWork", "UnknownNameError",
    "View", "follow",
    "TermInUse",
]  # fmt: skip
