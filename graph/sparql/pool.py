"""Warm worker processes, each ended if its query is cancelled or passes a limit."""

import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..snapshot import Snapshot
from .errors import CancelledError, LimitError

__all__ = ["Limits", "run"]

AT_ONCE = 16
POLL_SECONDS = 0.05
_slots = threading.BoundedSemaphore(AT_ONCE)


@dataclass(frozen=True)
class Limits:
    timeout: float  # seconds
    memory: int  # bytes
    cancel: threading.Event


class _Worker:
    def __init__(self) -> None:
        self.process: Any = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl+C is the parent's to handle
        )
        self.end = weakref.finalize(self, _end, self.process, os.getpid())
        # On Windows a venv's python is a launcher, so the worker itself says which process it is.
        self.pid: int | None = None
        self.size = 0
        self.ended_for: LimitError | None = None

    def ask(self, request: tuple, limits: Limits) -> Any:
        done = threading.Event()
        watch = threading.Thread(target=self._watch, args=[done, limits], daemon=True)
        watch.start()
        try:
            self.pid = self.pid or pickle.load(self.process.stdout)
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise self.ended_for or _ended("when its process failed") from None
        finally:
            done.set()
            watch.join()

    def _watch(self, done: threading.Event, limits: Limits) -> None:
        deadline = time.monotonic() + limits.timeout
        while not done.wait(POLL_SECONDS):
            import psutil  # most queries finish sooner than this import

            with suppress(psutil.Error):
                process = psutil.Process(self.pid or self.process.pid)
                self.size = process.memory_info().rss
                if limits.cancel.is_set():
                    self.ended_for = CancelledError()
                elif self.size > limits.memory:
                    self.ended_for = _ended(f"at its limit of {limits.memory >> 20} MiB")
                elif time.monotonic() > deadline:
                    self.ended_for = _ended(f"at its limit of {limits.timeout:g} s")
                if self.ended_for:
                    process.kill()


def _ended(cause: str) -> LimitError:
    return LimitError(
        f"The query was ended {cause}. Simplify it, check that its patterns share variables, or "
        "add a LIMIT."
    )


def _end(process: Any, parent: int) -> None:
    if os.getpid() == parent:
        with suppress(OSError), process:
            process.kill()


@contextmanager
def _slot(cancel: threading.Event) -> Iterator[None]:
    while not cancel.is_set():
        if _slots.acquire(timeout=POLL_SECONDS):
            break
    else:
        raise CancelledError
    try:
        yield
    finally:
        _slots.release()


def run(snapshot: Snapshot, request: tuple, limits: Limits) -> Any:
    """A worker's reply, which may be an exception. Workers last as long as the snapshot."""
    idle = snapshot.cache.setdefault((_Worker, os.getpid()), [])  # a fork starts its own
    with _slot(limits.cancel):
        try:
            worker = idle.pop()
        except IndexError:
            worker = _Worker()
        if worker.process.poll() is not None:
            worker = _Worker()
        try:
            reply = worker.ask(request, limits)
        except BaseException:
            worker.end()
            raise
        if worker.ended_for or worker.size > limits.memory // 4:
            worker.end()  # what it holds would count against the next query
        else:
            idle.append(worker)
        return reply
