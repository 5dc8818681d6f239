"""The CPU time of finding the origins of a repository's fixes, beside PyDriller's.

python benchmarks/origin_speed.py REPOSITORY GRAPH [--fixes 300]

`kg.origin` is asked about the newest fixes in turn, as a program that wants all of them would ask.
PyDriller keeps nothing from one fix to the next, so it is given only every tenth. It writes to a
repository's configuration, so it works in a clone.
"""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean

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
    parser.add_argument("--fixes", type=int, default=300)
    options = parser.parse_args()
    kg = KnowledgeGraph.open(options.graph)
    table = kg.snapshot.table
    fixes = table(Commits).filter("ranked", kind="fix")["sha"].to_list()
    sample = fixes[-options.fixes :]

    commits = GroupedCommits.of(table(Commits).with_columns(pl.col("committed").dt.epoch("s")))
    linking = cpu_seconds(
        lambda: guess_origins(commits, table(Hunks), Corrections.empty(), Earlier())
    )
    kg.origin(fixes[0])  # reads the tables, which all fixes share
    asking = [cpu_seconds(lambda sha=sha: kg.origin(sha).suspects) for sha in sample]
    tenth = sample[::10]
    with tempfile.TemporaryDirectory() as clone:
        command = ["git", "clone", "-q", "--shared", "--no-checkout", options.repository, clone]
        subprocess.run(command, check=True)
        git = pydriller.Git(clone)
        drilling = cpu_seconds(
            lambda: [git.get_commits_last_modified_lines(git.get_commit(sha)) for sha in tenth]
        )
    print(f"linking: {1000 * linking / len(fixes):.2f} ms each, for all {len(fixes):,} fixes")
    print(f"kg.origin: {1000 * mean(asking):.0f} ms each, for the newest {len(sample)}")
    print(f"kg.origin: {1000 * mean(asking[::10]):.0f} ms each, for every tenth of those")
    print(f"PyDriller: {1000 * drilling / len(tenth):.0f} ms each, for the same")


if __name__ == "__main__":
    main()
