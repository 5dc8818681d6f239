"""Where reading and extracting run: on this machine, or on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from typing import Protocol

import loky

from ..graph.errors import CommitkgError
from .workers import Workers

__all__ = ["Executors", "executors"]

# The time that each takes, roughly, where reading one commit's diff takes 1.
MESSAGE_COST = 0.3
FILE_COST = 8  # to parse it
EXTRACTOR_COST = 1800  # to start a process that reads messages
PARSER_COST = 400  # to start one that parses files
WELL_REPAID = 5  # times what a worker takes to start

FEW_FILES = 50  # are parsed in a thread
MANY_FILES = 500  # on two cores, fewer are left to the process that reads messages


class Executors(Protocol):
    reading: Executor
    readers: int  # how many jobs it runs at once

    def extracting(self, messages: int) -> tuple[Executor, int]:
        """The same pair, fit for so many messages."""
        ...

    def parsing(self, files: int) -> tuple[Executor, int]:
        """And for so many files."""
        ...


@contextmanager
def executors(scheduler: str | None, *, diffs: int = 0) -> Iterator[Executors]:
    """A Dask cluster, or else this machine. `diffs` is how many commits git is to compare."""
    if scheduler:
        with _dask(scheduler) as cluster:
            yield cluster
        return
    machine = _Machine(diffs)
    try:
        yield machine
    except loky.BrokenProcessPool as error:
        raise CommitkgError(
            "A worker process was ended, perhaps for lack of memory. "
            "Run again: what was read is kept."
        ) from error
    except BaseException:
        loky.get_reusable_executor(reuse=True).shutdown(kill_workers=True)  # pyright: ignore
        raise
    finally:
        machine.end()


class _Machine:
    """Threads that run git, and processes that extract and parse.

    Each process first imports its libraries, so there are no more of them than it takes to finish
    when git does.
    """

    def __init__(self, diffs: int) -> None:
        self.readers = loky.cpu_count()
        self.reading: Executor = ThreadPoolExecutor(self.readers)
        self._diffs = diffs
        self._extractors: Workers | None = None
        self._parsers: Workers | None = None

    def extracting(self, messages: int) -> tuple[Executor, int]:
        count = self._workers_for(messages * MESSAGE_COST, EXTRACTOR_COST)
        self._extractors = Workers(count, loky.get_reusable_executor)
        return self._extractors, count

    def parsing(self, files: int) -> tuple[Executor, int]:
        if files < FEW_FILES:
            return self.reading, 1
        if not self._parsers:
            if self._extractors and self.readers <= 2 and files < MANY_FILES:
                return self._extractors, self._extractors.count
            count = self._workers_for(files * FILE_COST, PARSER_COST)
            self._parsers = Workers(count, loky.ProcessPoolExecutor)
        return self._parsers, self._parsers.count

    def end(self) -> None:
        self.reading.shutdown(cancel_futures=True)
        if self._parsers:
            self._parsers.end()

    def _workers_for(self, work: float, start: float) -> int:
        """The work's share of the cores, if it repays what each worker takes to `start`.

        The share is a guess, so where starting costs little beside the work, there are more.
        """
        share = ceil(self.readers * work / (work + self._diffs))
        wanted = max(share, int(work // (start * WELL_REPAID)))
        return max(min(wanted, self.readers, int(work // start)), 1)


@dataclass
class _Cluster:
    """Every job goes to the same workers."""

    reading: Executor
    readers: int

    def extracting(self, messages: int) -> tuple[Executor, int]:
        return self.reading, self.readers

    def parsing(self, files: int) -> tuple[Executor, int]:
        return self.reading, self.readers


@contextmanager
def _dask(address: str) -> Iterator[_Cluster]:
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
            threads = sum(client.nthreads().values())  # pyright: ignore
            yield _Cluster(client.get_executor(pure=False), threads)
        except (KilledWorker, TimeoutError) as error:
            raise CommitkgError(
                f"The Dask workers at {address} are gone ({error}). "
                "Start them and run again: what was read is kept."
            ) from error
