"""The CPU time of finding the origins of a repository's fixes, beside PyDriller's.

python benchmarks/origin_speed.py REPOSITORY GRAPH [--sample 30]

PyDriller writes to a repository's configuration, so it is given a clone.
"""

import argparse
import os
import random
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import polars as pl
import pydriller

from commitkg.graph import KnowledgeGraph
from commitkg.graph.schema import Commits, Corrections, Hunks
from commitkg.ingest.link.earlier import Earlier
from commitkg.ingest.link.lines.guesses import guess_origins
from commitkg.ingest.link.stages import GroupedCommits


def cpu_seconds(work: Callable[[], object]) -> float:
    """With that of the processes which it runs."""
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("graph", type=Path)
    parser.add_argument("--sample", type=int, default=30)
    options = parser.parse_args()
    kg = KnowledgeGraph.open(options.graph)
    table = kg.snapshot.table
    fixes = table(Commits).filter("ranked", kind="fix")["sha"].to_list()
    sample = random.Random(0).sample(fixes, options.sample)

    commits = GroupedCommits.of(table(Commits).with_columns(pl.col("committed").dt.epoch("s")))
    linking = cpu_seconds(
        lambda: guess_origins(commits, table(Hunks), Corrections.empty(), Earlier())
    )
    kg.origin(fixes[0])  # reads the tables, which all fixes share
    asking = cpu_seconds(lambda: [kg.origin(sha).suspects for sha in sample])
    with tempfile.TemporaryDirectory() as clone:
        command = ["git", "clone", "-q", "--shared", "--no-checkout", options.repository, clone]
        subprocess.run(command, check=True)
        git = pydriller.Git(clone)
        drilling = cpu_seconds(
            lambda: [git.get_commits_last_modified_lines(git.get_commit(sha)) for sha in sample]
        )
    print(f"linking: {1000 * linking / len(fixes):.2f} ms each, for all {len(fixes):,} fixes")
    print(f"kg.origin: {1000 * asking / len(sample):.0f} ms each, for {len(sample)} of them")
    print(f"PyDriller: {1000 * drilling / len(sample):.0f} ms each, for the same")


if __name__ == "__main__":
    main()
