"""Jobs are kept as they end, also beside other work, by workers that load no Polars."""

import subprocess
import sys
import threading
from concurrent.futures import Future

import pytest

from commitkg.graph.errors import CommitkgError
from commitkg.ingest import executor
from commitkg.ingest.jobs import Job, Jobs
from commitkg.ingest.layers.layer import Batch
from commitkg.ingest.sources.source import SourceError


def job(stage, keep, result=None):
    future = Future()
    if isinstance(result, Exception):
        future.set_exception(result)
    elif result:
        future.set_result(result)
    return Job(stage, Batch(None, 1, future), keep)


def test_a_later_stage_starts_once_the_one_before_it_is_kept():
    jobs, kept, steps = Jobs(), [], []
    jobs.add([job("Parsing", kept.append, "a"), job("Parsing", kept.append, "a")])
    jobs.add_after("Parsing", lambda: [job("Resolving", kept.append, "".join(kept))])
    with jobs.finishing_aside() as wait:
        wait(lambda *step: steps.append((*step, threading.current_thread())))
    assert kept == ["a", "a", "aa"]
    assert [step[:3] for step in steps] == [
        ("Parsing", 0, 2), ("Parsing", 1, 2), ("Parsing", 2, 2),
        ("Resolving", 0, 1), ("Resolving", 1, 1),
    ]  # fmt: skip
    assert {step[3] for step in steps} == {threading.current_thread()}


def test_a_failure_aside_reaches_the_one_who_waits():
    jobs = Jobs()
    jobs.add([job("Parsing", print, CommitkgError("git failed"))])
    with pytest.raises(SourceError), jobs.finishing_aside() as wait:
        wait(lambda *step: None)


def test_an_interrupt_does_not_wait_for_the_jobs_aside():
    jobs, kept = Jobs(), []
    jobs.add([job("Parsing", kept.append)])
    with pytest.raises(KeyboardInterrupt), jobs.finishing_aside():
        raise KeyboardInterrupt
    assert kept == []


@pytest.mark.parametrize("module", ["parsing", "code.resolving", "language.pipeline", "workers"])
def test_what_a_worker_runs_imports_no_polars(module):
    script = f"import sys, commitkg.ingest.{module}; print('polars' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("cores", "messages", "workers"), [(2, 10, 1), (2, 9000, 1), (2, 80_000, 2), (16, 20_000, 3)]
)
def test_there_are_as_many_workers_as_repay_their_start(monkeypatch, cores, messages, workers):
    monkeypatch.setattr(executor.loky, "cpu_count", lambda: cores)
    monkeypatch.setattr(executor, "Workers", lambda *args: None)
    with executor.executors(None, diffs=messages) as pools:
        assert pools.extracting(messages)[1] == workers
