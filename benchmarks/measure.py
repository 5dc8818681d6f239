"""What the benchmarks share: timing whole commands, and throwaway clones. For Linux and macOS."""

import contextlib
import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

COMMITKG = Path(sysconfig.get_path("scripts")) / "commitkg"
BRANCH = "benchmark"
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # the peak of all its processes' resident memory, sampled ten times a second
    finished: bool
    output: str


def measure(command: Command, *, limit: float | None = None) -> Run:
    """Run a command, and kill it and its children after `limit` seconds. Exit if it fails."""
    done, peak = threading.Event(), 0

    def sample(root: psutil.Process) -> None:
        nonlocal peak
        while not done.wait(0.1):
            with contextlib.suppress(psutil.Error):  # one has just ended
                family = [root, *root.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))

    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors, start_new_session=True)
        waiter = threading.Thread(target=process.wait)
        try:
            threading.Thread(target=sample, args=[psutil.Process(process.pid)]).start()
            waiter.start()
            waiter.join(limit)
            seconds = time.perf_counter() - start
        finally:
            done.set()
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        finished = process.wait() != -signal.SIGKILL or limit is None or seconds < limit
        output.seek(0)
        errors.seek(0)
        if finished and process.returncode:
            sys.exit(f"{command[0]} ended with status {process.returncode}:\n{errors.read()}")
        return Run(seconds, peak / 1e6, finished, output.read())


def ingest(repository: Path, graph: Path, *options: str) -> Command:
    return [COMMITKG, "ingest", repository, "--rev", "HEAD", "--graph", graph, *options]


def git(repository: Path, *args: str | Path, stdin: bytes = b"") -> bytes:
    return subprocess.check_output(["git", "-C", repository, *args], input=stdin)


def count_commits(repository: Path) -> int:
    return int(git(repository, "rev-list", "--count", "HEAD"))


def clone(repository: Path, folder: Path) -> Path:
    """A bare clone with objects of its own, and no ref that HEAD cannot reach."""
    repository = repository.resolve()
    copy = folder / repository.name
    git(folder, "clone", "--quiet", "--bare", "--no-local", repository, copy)
    git(copy, "update-ref", f"refs/heads/{BRANCH}", "HEAD")
    git(copy, "symbolic-ref", "HEAD", f"refs/heads/{BRANCH}")
    others = git(copy, "for-each-ref", "--no-merged=HEAD", "--format=delete %(refname)")
    git(copy, "update-ref", "--stdin", stdin=others)
    return copy


def row(*cells: object) -> None:
    """Print one row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    row(*names)
    row(*["---"] * len(names))
