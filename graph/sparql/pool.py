"""Warm worker processes, each ended if its query passes a time or memory limit."""

import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..snapshot import Snapshot
from .errors import LimitError

__all__ = ["run"]

AT_ONCE = 16
_slots = threading.BoundedSemaphore(AT_ONCE)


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
        self.size = 0
        self.passed = ""

    def ask(self, request: tuple, timeout: float, memory: int) -> Any:
        done = threading.Event()
        watch = threading.Thread(target=self._watch, args=[done, timeout, memory], daemon=True)
        watch.start()
        try:
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            cause = f"at its limit of {self.passed}" if self.passed else "when its process failed"
            raise LimitError(
                f"The query was ended {cause}. Simplify it, check that its patterns share "
                "variables, or add a LIMIT."
            ) from None
        finally:
            done.set()
            watch.join()

    def _watch(self, done: threading.Event, timeout: float, memory: int) -> None:
        deadline = time.monotonic() + timeout
        while not done.wait(0.05):
            import psutil  # most queries finish sooner than this import

            with suppress(psutil.Error):
                self.size = psutil.Process(self.process.pid).memory_info().rss
            if self.size > memory or time.monotonic() > deadline:
                self.passed = f"{memory >> 20} MiB" if self.size > memory else f"{timeout:g} s"
                self.process.kill()
                return


def _end(process: Any, parent: int) -> None:
    if os.getpid() == parent:
        with suppress(OSError), process:
            process.kill()


def run(snapshot: Snapshot, request: tuple, *, timeout: float, memory: int) -> Any:
    """A worker's reply, which may be an exception. Workers last as long as the snapshot."""
    idle = snapshot.cache.setdefault((_Worker, os.getpid()), [])  # a fork starts its own
    with _slots:
        try:
            worker = idle.pop()
        except IndexError:
            worker = _Worker()
        if worker.process.poll() is not None:
            worker = _Worker()
        try:
            reply = worker.ask(request, timeout, memory)
        except BaseException:
            worker.end()
            raise
        if worker.passed or worker.size > memory // 4:
            worker.end()  # what it holds would count against the next query
        else:
            idle.append(worker)
        return reply
