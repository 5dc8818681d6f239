"""An ingest that is killed or interrupted leaves no process behind."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from servers import wait_until

COMMAND = [sys.executable, "-c", "from commitkg.ui.cli import main; main()", "ingest"]


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def running(process, word):
    with suppress(psutil.Error):
        return any(word in " ".join(child.cmdline()) for child in process.children(recursive=True))
    return False


@pytest.fixture
def stalled(repo, tmp_path):
    """An ingest whose git has a child, and never finishes a diff."""
    repo.commit("LAN-1 Start", {"a.c": "a\n"})
    wrapper = tmp_path / "bin" / "git"
    wrapper.parent.mkdir()
    wrapper.write_text(
        f'#!/bin/sh\ncase "$*" in *diff-tree*) sleep 600;; esac\nexec {shutil.which("git")} "$@"\n'
    )
    wrapper.chmod(0o755)
    env = os.environ | {"PATH": f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}"}
    with (tmp_path / "log").open("w") as log:
        ingest = psutil.Popen(
            [*COMMAND, repo.path], cwd=tmp_path, env=env, stdin=subprocess.DEVNULL, stderr=log,
            start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )  # fmt: skip
    yield ingest
    with suppress(ProcessLookupError):
        os.killpg(ingest.pid, signal.SIGKILL)
    ingest.wait()


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_ingest_leaves_no_worker_and_no_git(stalled, ending):
    wait_until(lambda: running(stalled, "sleep 600") and running(stalled, "LokyProcess"))
    children = stalled.children(recursive=True)
    stalled.send_signal(ending)
    wait_until(lambda: not any(map(alive, children)))


def test_ctrl_c_while_a_worker_starts_prints_no_traceback(stalled, tmp_path):
    wait_until(lambda: running(stalled, "LokyProcess"))
    children = stalled.children(recursive=True)
    os.killpg(stalled.pid, signal.SIGINT)
    assert stalled.wait(60)
    wait_until(lambda: not any(map(alive, children)))
    assert "Traceback" not in (tmp_path / "log").read_text()
