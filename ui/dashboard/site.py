"""What all visitors share: the graph's folder, its state, its runs and the latest answers."""

import gc
import importlib
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import MethodType
from typing import Any, ParamSpec, TypeVar, cast

from ...graph import CommitkgError, KnowledgeGraph, NoGraphError, follow
from .runs import Runs

__all__ = ["Site", "ask", "busiest_files"]

P = ParamSpec("P")
T = TypeVar("T")

# The answers go with their graph, whose files stay on disk for as long as anything refers to it.
_ANSWERS: weakref.WeakKeyDictionary[object, Callable[..., Any]] = weakref.WeakKeyDictionary()


class Site:
    """One server's graph. `local` says that only this machine can reach the server."""

    def __init__(self, graph: Path, *, local: bool) -> None:
        self.graph, self.local, self.current = graph, local, follow(graph)
        self.runs = Runs()
        self._seen: Path | None = None

    def refresh(self) -> Path | None:
        """Move on to the newest version, if there is a graph, and say which it is."""
        try:
            version = self.current().version
        except CommitkgError:
            return None
        if version != self._seen:
            self._seen = version
            gc.collect()  # the old version's indexes refer to it in cycles
        return version

    def warm(self) -> None:
        """Build the indexes that the first visitor would otherwise wait for."""
        importlib.import_module("pandas")  # Streamlit loads it for the first picture
        try:
            kg = self.current()
        except NoGraphError:
            return
        with suppress(Exception):  # the page that meets it reports it, and the others still work
            kg.search("commitkg")
            ask(kg.overview, folder=None, since=None, until=None, repository=None)
            for _, id in busiest_files(kg, 1):
                kg.neighbours(id)
                kg.impact([id])


def ask(method: Callable[P, T], *args: P.args, **options: P.kwargs) -> T:
    """Call a method of a `KnowledgeGraph` and keep its answer: every click runs the page again.

    The arguments must be hashable.
    """
    kg = cast(MethodType, method).__self__
    if kg not in _ANSWERS:
        proxy = weakref.proxy(kg)
        _ANSWERS[kg] = lru_cache(128)(lambda name, /, *a, **k: getattr(proxy, name)(*a, **k))
    return _ANSWERS[kg](method.__name__, *args, **options)


def busiest_files(
    kg: KnowledgeGraph, most: int, repository: str | None = None
) -> list[tuple[str, str]]:
    """The path and id of the top hotspots, for a page to start from."""
    report = ask(kg.hotspots, folder=None, since=None, until=None, repository=repository)
    return report.tables()["files"].select("file", "file_id").head(most).rows()
