"""Which terms and values one graph has."""

from dataclasses import dataclass

import pyoxigraph as ox

from ..rdf.vocabulary import PREFIXES, Term, terms
from ..snapshot import Snapshot, per_snapshot

__all__ = ["FEW", "TermInUse", "is_used", "node", "terms_in_use", "values_of"]

FEW = 16  # a property with no more values than this has them listed
_SHORT = 40  # characters


@dataclass(frozen=True)
class TermInUse:
    """A term, whether this graph uses it, and its values where they are few and short."""

    term: Term
    used: bool
    values: tuple[str, ...]


@per_snapshot
def terms_in_use(snapshot: Snapshot) -> list[TermInUse]:
    found = []
    for term in terms():
        is_listed = term.range in (("xsd:string",), ("xsd:boolean",))
        values = values_of(snapshot, term.name, FEW + 1) if is_listed else []
        if len(values) > FEW or any(len(value) > _SHORT for value in values):
            values = []
        found.append(TermInUse(term, is_used(snapshot, term.name), tuple(sorted(values))))
    return found


def node(name: str) -> ox.NamedNode:
    """The node of a prefixed name or a whole IRI."""
    prefix, _, rest = name.partition(":")
    return ox.NamedNode(PREFIXES[prefix] + rest if prefix in PREFIXES else name)


def is_used(snapshot: Snapshot, name: str) -> bool:
    """Whether any triple holds this IRI."""
    iri = node(name)
    patterns = (None, iri, None), (None, None, iri), (iri, None, None)
    return any(next(snapshot.store.quads_for_pattern(*p), None) is not None for p in patterns)


def values_of(snapshot: Snapshot, name: str, most: int) -> list[str]:
    """Some of a property's distinct values. This is one scan, so it runs in this process."""
    solutions = snapshot.store.query(f"SELECT DISTINCT ?v {{ ?s {node(name)} ?v }} LIMIT {most}")
    assert isinstance(solutions, ox.QuerySolutions)
    return [solution[0].value for solution in solutions]
