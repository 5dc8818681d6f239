"""Keeping up with a graph, for a server that runs while ingests replace its snapshot."""

from collections.abc import Callable
from pathlib import Path

from .snapshot import Snapshot

__all__ = ["follow"]


def follow(graph: Path) -> Callable[[], Snapshot]:
    """A function that gives the newest snapshot, opening each only once. Threads may share it."""
    held: Snapshot | None = None

    def current() -> Snapshot:
        nonlocal held
        if held is None or not held.is_current():
            held = Snapshot(graph)
        return held

    return current
