"""What all visitors share: the graph's folder and its current snapshot."""

import gc
import importlib
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from ...graph.current import follow
from ...graph.errors import CommitkgError, NoGraphError
from ...graph.impact import impact
from ...graph.snapshot import Snapshot, per_snapshot
from ...graph.views import analyses, network, search
from ...graph.views.scope import Scope

__all__ = ["Site", "ask"]

T = TypeVar("T")


class Site:
    """`local` says that only this machine can reach the server."""

    def __init__(self, graph: Path, *, local: bool) -> None:
        self.graph, self.local, self.snapshot = graph, local, follow(graph)
        self._seen: Path | None = None

    def refresh(self) -> Path | None:
        """Move on to the newest snapshot, if there is a graph, and say which it is."""
        try:
            snapshot = self.snapshot()
        except CommitkgError:
            return None
        if snapshot.path != self._seen:
            self._seen = snapshot.path
            gc.collect()  # a snapshot's cache refers to it, and it stays on disk until it is freed
        return snapshot.path

    def warm(self) -> None:
        """Build the indexes that the first visitor would otherwise wait for."""
        importlib.import_module("pandas")  # Streamlit loads it for the first picture
        try:
            snapshot = self.snapshot()
        except NoGraphError:
            return
        with suppress(Exception):  # the page that meets it reports it, and the others still work
            search.search(snapshot, "commitkg")
            ask(analyses.clusters, snapshot, Scope())
            for file in ask(analyses.hotspots, snapshot, Scope())["file_id"].head(1):
                network.neighbours(snapshot, file)
                impact(snapshot, [file])


def ask(function: Callable[..., T], snapshot: Snapshot, *args: Hashable, **options: Hashable) -> T:
    """`function(snapshot, ...)`, remembered: every click runs the whole page again."""
    return _recent(snapshot)(function, *args, **options)


@per_snapshot
def _recent(snapshot: Snapshot) -> Callable[..., Any]:
    return lru_cache(128)(lambda function, *args, **options: function(snapshot, *args, **options))
