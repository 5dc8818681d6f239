"""A change to the graph that a page asked for. It has a thread, and outlasts the page."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock

from ...graph import CommitkgError
from ...ingest import Progress, Summary

__all__ = ["Run", "Runs"]

_SECOND_CLICK = 3  # seconds after a run within which the same request is no new one


@dataclass
class Run:
    title: str
    request: Hashable
    texts: frozenset[str] = frozenset()  # the fingerprints of the texts that it was given
    step: tuple[str, int, int] = ("Starting", 0, 1)
    ended: float | None = None
    outcome: Future[Summary] = field(init=False)

    def report(self, stage: str, done: int, total: int) -> None:
        self.step = stage, done, total


class Runs:
    """Runs one change at a time. Every visitor of a server sees the `latest`."""

    def __init__(self) -> None:
        self.latest: Run | None = None
        self._thread, self._lock = ThreadPoolExecutor(1), Lock()

    @property
    def busy(self) -> bool:
        return self.latest is not None and not self.latest.outcome.done()

    def start(self, run: Run, work: Callable[[Progress], Summary]) -> None:
        with self._lock:
            if self._repeats(run):
                return
            if self.busy:
                raise CommitkgError("Another change is under way. Try again when it has ended.")
            run.outcome = self._thread.submit(_perform, run, work)
            self.latest = run

    def _repeats(self, run: Run) -> bool:
        last = self.latest
        if last is None or last.request != run.request:
            return False
        return last.ended is None or time.monotonic() - last.ended < _SECOND_CLICK


def _perform(run: Run, work: Callable[[Progress], Summary]) -> Summary:
    try:
        return work(run.report)
    finally:
        run.ended = time.monotonic()
