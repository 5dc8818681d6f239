"""Worker processes on this machine."""

import atexit
import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

import loky
import psutil

from ..graph.collector import collector_paused

__all__ = ["Workers", "warm_up"]

IDLE_SECONDS = 3
OBJECTS_A_COLLECTION = 100_000  # at the usual 700, Python spends a tenth of its time on garbage

_ONE_THREAD = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


# loky replaces a worker that has grown by 300 MB, which is welcome and no news to a user.
warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while", module="loky")


class Workers(Executor):
    """Processes that leave Ctrl+C to their parent, and end when it does.

    Unlike the standard pool, loky neither forks Polars nor runs the caller's script again.
    """

    def __init__(self, count: int, make_pool: Callable[..., loky.ProcessPoolExecutor]) -> None:
        self.count = count
        with _interrupts_blocked():
            self._pool = make_pool(
                count,
                timeout=IDLE_SECONDS,
                env=_ONE_THREAD,
                initializer=_start_worker,
                initargs=(os.getpid(),),
            )

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        with _interrupts_blocked():  # loky starts processes as they are needed
            return self._pool.submit(function, *args, **kwargs)

    def end(self) -> None:
        self._pool.shutdown(kill_workers=True)


def warm_up(prepare: Callable[[], None]) -> None:
    """Let the worker that will extract call `prepare`, while the caller lists the commits."""
    Workers(1, loky.get_reusable_executor).submit(_prepare, prepare)


def _prepare(prepare: Callable[[], None]) -> None:
    with collector_paused():  # it would walk spaCy's modules again and again, and free nothing
        try:
            prepare()
        finally:
            gc.freeze()


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """A process inherits the block, which covers it before any code of its own can."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it lifts the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(OBJECTS_A_COLLECTION)
    atexit.register(os._exit, 0)  # the parent would wait while it freed its objects one by one
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)
