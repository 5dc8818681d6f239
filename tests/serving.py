"""A real `commitkg ui`, on a free port."""

import re
import subprocess
import sys
from contextlib import contextmanager

COMMAND = [sys.executable, "-c", "from commitkg.ui.cli import main; main()", "ui", "--no-browser"]


@contextmanager
def serving(graph, *arguments, **options):
    """Yield the server's address."""
    command = [*COMMAND, "--port", "0", "--graph", graph, *arguments]
    log = graph.parent / "server.log"
    with log.open("w") as errors:
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=errors, **options)
    try:
        while not (found := re.search(r"Dashboard: (\S+)\n", log.read_text())):
            try:
                server.wait(0.1)
            except subprocess.TimeoutExpired:
                continue
            raise AssertionError(log.read_text())
        yield found[1]
        # Read before the end, which on a busy machine may cut a request short.
        assert "Traceback" not in log.read_text(), log.read_text()
    finally:
        server.terminate()
        server.wait()
