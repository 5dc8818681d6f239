"""Running commitkg in a process of its own, and looking at what it leaves on disk."""

import subprocess
import sys

import polars as pl

COMMAND = [sys.executable, "-c", "from commitkg.ui.cli import main; main()"]

_KILLED = """
import os, signal, sys
from commitkg.graph import KnowledgeGraph
from commitkg.ingest import ingest, remove_sources
left = int(sys.argv[3])
def count(event, args):
    global left
    if event in ("os.mkdir", "os.rename", "os.rmdir") and sys.argv[2] in str(args[0]):
        left -= 1
        if not left:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
exec(sys.argv[1])
"""


def run(*arguments, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options
    )


def run_killed(statement, folder, moment):
    """Run a statement, and kill it just before its nth change to paths that contain `folder`."""
    command = [sys.executable, "-c", _KILLED, statement, str(folder), str(moment)]
    assert subprocess.run(command, stderr=subprocess.DEVNULL).returncode == -9


def holders(graph, word):
    """The paths in a graph's folder that hold a word, in their name or in compressed data too."""
    found = []
    for path in graph.rglob("*"):
        data = path.read_bytes() if path.is_file() else b""
        if path.suffix == ".parquet":
            data = pl.read_parquet(path).write_ndjson().encode()
        elif path.parent.name == "clones":
            command = ["git", "--git-dir", path, "cat-file", "--batch-all-objects", "--batch"]
            data = subprocess.check_output(command)
        if word in path.name or word.encode() in data:
            found.append(path.relative_to(graph).as_posix())
    return found
