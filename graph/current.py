"""Keeping up with a graph, for a server that runs while ingests change it."""

import gc
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from .errors import CommitkgError
from .knowledge import KnowledgeGraph

__all__ = ["follow"]

WATCH_SECONDS = 1.0


def follow(graph: str | Path) -> Callable[[], KnowledgeGraph]:
    """A function that gives the newest state, opening each only once. Threads may share it."""
    follower = _Follower(graph)
    threading.Thread(target=_watch, args=[weakref.ref(follower)], daemon=True).start()
    return follower


class _Follower:
    def __init__(self, graph: str | Path) -> None:
        self.graph = graph
        self.held: KnowledgeGraph | None = None

    def __call__(self) -> KnowledgeGraph:
        held = self.held
        if held is None or not held.is_current():
            held = self.held = KnowledgeGraph.open(self.graph)
        return held

    def holds_replaced_state(self) -> bool:
        held = self.held
        with suppress(CommitkgError, OSError):
            return held is not None and not held.is_current()
        return False


def _watch(reference: "weakref.ref[_Follower]") -> None:
    """Let go of a replaced state even if no request comes, since it may hold a removed source."""
    while follower := reference():
        if follower.holds_replaced_state():
            follower.held = None
            gc.collect()  # a snapshot's cache refers to it
        del follower
        time.sleep(WATCH_SECONDS)
