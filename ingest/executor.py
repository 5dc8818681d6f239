"""Where reading and extracting run: on this machine, or on a Dask cluster."""

import atexit
import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import ceil
from multiprocessing import resource_tracker
from typing import Any

import loky
import psutil

from ..graph.collector import collector_paused
from ..graph.errors import CommitkgError

__all__ = ["Executors", "executors", "warm_up"]

# The time that each takes, roughly, where reading one commit's diff takes 1.
MESSAGE_COST = 0.3
FILE_COST = 8  # to parse it
EXTRACTOR_COST = 1800  # to start a process that reads messages
PARSER_COST = 2400  # to start one that parses files

IDLE_SECONDS = 3
OBJECTS_A_COLLECTION = 100_000  # at the usual 700, Python spends a tenth of its time on garbage

_ONE_THREAD = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


# loky replaces a worker that has grown by 300 MB, which is welcome and no news to a user.
warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while", module="loky")


@dataclass(frozen=True)
class Executors:
    reading: Executor
    readers: int  # how many jobs it runs at once
    extracting: Callable[[int], tuple[Executor, int]]  # the same pair, fit for so many messages
    parsing: Callable[[int], tuple[Executor, int]]  # and for so many files


@contextmanager
def executors(scheduler: str | None, *, diffs: int = 0) -> Iterator[Executors]:
    """A Dask cluster, or else threads that run git and processes that extract and parse.

    `diffs` is how many commits git is to compare meanwhile. Each process first imports its
    libraries, so there are no more of them than it takes to finish when git does.
    """
    if scheduler:
        with _dask(scheduler) as pool:
            yield Executors(*pool, extracting=lambda _: pool, parsing=lambda _: pool)
        return
    cores = loky.cpu_count()
    threads = ThreadPoolExecutor(cores)
    parsers: list[_Workers] = []

    def extracting(messages: int) -> tuple[Executor, int]:
        workers = _workers_for(messages * MESSAGE_COST, EXTRACTOR_COST, beside=diffs)
        return _Workers(workers, loky.get_reusable_executor), workers

    def parsing(files: int) -> tuple[Executor, int]:
        if files * FILE_COST < PARSER_COST:
            return threads, 1
        workers = _workers_for(files * FILE_COST, PARSER_COST, beside=diffs)
        if not parsers:
            parsers.append(_Workers(workers, loky.ProcessPoolExecutor))
        return parsers[0], workers

    try:
        yield Executors(threads, cores, extracting, parsing)
    except loky.BrokenProcessPool as error:
        raise CommitkgError(
            "A worker process was ended, perhaps for lack of memory. "
            "Run again: what was read is kept."
        ) from error
    except BaseException:
        loky.get_reusable_executor(reuse=True).shutdown(kill_workers=True)  # pyright: ignore
        raise
    finally:
        threads.shutdown(cancel_futures=True)
        for workers in parsers:
            workers.end()


def warm_up(prepare: Callable[[], None]) -> None:
    """Let the worker that will extract call `prepare`, while the caller lists the commits."""
    _Workers(1, loky.get_reusable_executor).submit(_prepare, prepare)


def _prepare(prepare: Callable[[], None]) -> None:
    with collector_paused():  # it would walk spaCy's modules again and again, and free nothing
        try:
            prepare()
        finally:
            gc.freeze()


def _workers_for(work: float, start: float, *, beside: int) -> int:
    """As many workers as the work's share of the cores, if it repays what each takes to `start`."""
    cores = loky.cpu_count()
    share = ceil(cores * work / (work + beside))
    return max(min(share, cores, int(work // start)), 1)


class _Workers(Executor):
    """Processes that leave Ctrl+C to their parent, and end when it does.

    Unlike the standard pool, loky neither forks Polars nor runs the caller's script again.
    """

    def __init__(self, count: int, make_pool: Callable[..., loky.ProcessPoolExecutor]) -> None:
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


@contextmanager
def _dask(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise CommitkgError(
            "--scheduler needs Dask. Install commitkg with its `dask` extra."
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CommitkgError(
            f"No Dask scheduler answers at {address}. Check the address."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
            yield client.get_executor(pure=False), sum(client.nthreads().values())  # pyright: ignore
        except (KilledWorker, TimeoutError) as error:
            raise CommitkgError(
                f"The Dask workers at {address} are gone ({error}). "
                "Start them and run again: what was read is kept."
            ) from error
