"""Waiting for batches that are being read, and keeping what each gives."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any

from ..graph.errors import CommitkgError
from ..graph.table import TableSet
from .layers.layer import Batch
from .progress import Progress
from .sources.source import Source, SourceError

__all__ = ["Job", "Jobs", "blaming"]


@dataclass(frozen=True)
class Job:
    stage: str
    batch: Batch
    keep: Callable[[TableSet], None]


class Jobs:
    """Jobs that have started, and those that start once a stage is complete."""

    def __init__(self) -> None:
        self._running: dict[Future[Any], Job] = {}
        self._later: list[tuple[str, Callable[[], list[Job]]]] = []
        self._total, self._done = Counter[str](), Counter[str]()
        self._abandoned = Future[None]()

    def add(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self._running[job.batch.future] = job
            self._total[job.stage] += job.batch.size

    def add_after(self, stage: str, start: Callable[[], list[Job]]) -> None:
        self._later.append((stage, start))

    def finish(self, progress: Progress) -> None:
        """Keep each job's result as it comes, and let go of its memory."""
        announced: set[str] = set()
        while self._running or self._later:
            self._start_due()
            for stage in self._total:
                if stage not in announced:
                    announced.add(stage)
                    progress(stage, 0, self._total[stage])
            if not self._running:
                continue
            ended = wait([self._abandoned, *self._running], return_when=FIRST_COMPLETED).done
            if self._abandoned.done():
                return
            while ended:
                self._keep(self._running.pop(ended.pop()), progress)

    @contextmanager
    def finishing_aside(self) -> Iterator[Callable[[Progress], None]]:
        """Finish in another thread. Yields a function that waits for that, to be called once.

        Progress is told in the thread that waits, since a dashboard can draw from no other.
        """
        steps = SimpleQueue[tuple[str, int, int] | None]()
        with ThreadPoolExecutor(1) as aside:
            finishing = aside.submit(self.finish, lambda *step: steps.put(step))
            finishing.add_done_callback(lambda _: steps.put(None))

            def wait_for_all(progress: Progress) -> None:
                while step := steps.get():
                    progress(*step)
                finishing.result()

            try:
                yield wait_for_all
            finally:
                self._abandoned.set_result(None)

    def _start_due(self) -> None:
        for stage, start in list(self._later):
            if self._done[stage] == self._total[stage]:
                self._later.remove((stage, start))
                self.add(start())

    def _keep(self, job: Job, progress: Progress) -> None:
        with blaming(job.batch.source):
            tables = job.batch.result()
        job.keep(tables)
        self._done[job.stage] += job.batch.size
        progress(job.stage, self._done[job.stage], self._total[job.stage])


@contextmanager
def blaming(source: Source | None) -> Iterator[None]:
    """Turn an error into one that names the source, which a run may then leave out."""
    try:
        yield
    except CommitkgError as error:
        raise SourceError(source and source.location, error) from None
