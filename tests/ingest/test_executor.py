import subprocess
import sys

from distributed import Client, LocalCluster

from commitkg.data.sample import write_sample
from commitkg.graph import KnowledgeGraph
from commitkg.ingest import ingest
from commitkg.ingest.layers import diffs
from graphs import triples


def test_dask_gives_the_same_graph_though_a_worker_is_killed(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(diffs, "MIN_BATCH", 10)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "processes": False}
    with (
        LocalCluster(n_workers=0, protocol="tcp://", **options) as cluster,
        Client(cluster) as client,
    ):
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--nthreads=1", "--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        workers = [
            subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) for _ in range(2)
        ]

        def kill_one(stage, done, total):
            if stage == "Reading changes" and 0 < done < total:
                workers[0].kill()

        try:
            client.wait_for_workers(2, timeout=120)
            source = write_sample(tmp_path / "lantern")
            ingest(
                [source], tmp_path / "graph", scheduler=cluster.scheduler_address, progress=kill_one
            )
            assert workers[0].wait(30) == -9
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert triples(KnowledgeGraph.open(tmp_path / "graph")) == triples(sample)
