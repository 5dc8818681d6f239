"""Keeping up with a graph, for a server that runs while ingests change it."""

from collections.abc import Callable
from pathlib import Path

from .knowledge import KnowledgeGraph

__all__ = ["follow"]


def follow(graph: str | Path) -> Callable[[], KnowledgeGraph]:
    """A function that gives the newest state, opening each only once. Threads may share it."""
    held: KnowledgeGraph | None = None

    def current() -> KnowledgeGraph:
        nonlocal held
        if held is None or not held.is_current():
            held = KnowledgeGraph.open(graph)
        return held

    return current
