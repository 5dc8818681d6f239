"""Ending the git processes of a program that was killed, and so could not end them itself.

A small process, this file run as a script, is told which are running. Its input closes when the
program ends in any way, and it then ends those that are left.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from threading import Lock

__all__ = ["watching"]

_starting = Lock()


@contextmanager
def watching(pid: int) -> Iterator[None]:
    """End a process and its descendants if this block is left by an exception, or never left."""
    try:
        _tell(f"start {pid}\n")
        yield
    except BaseException:
        _end(pid)
        raise
    finally:
        _tell(f"stop {pid}\n")


def _tell(line: str) -> None:
    with _starting:
        pipe = _reaper().stdin
    assert pipe
    with suppress(OSError):  # git works as well without it
        pipe.write(line.encode())


@cache
def _reaper() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", __file__],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl+C must not end it first
    )


def _end(pid: int) -> None:
    import psutil  # most runs end nothing

    with suppress(psutil.Error):
        git = psutil.Process(pid)
        for process in [git, *git.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()


def _main() -> None:
    running: set[int] = set()
    for line in sys.stdin:
        event, pid = line.split()
        if event == "start":
            running.add(int(pid))
        else:
            running.discard(int(pid))
    for pid in running:
        _end(pid)


if __name__ == "__main__":
    _main()
