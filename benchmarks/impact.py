"""Backtest `impact` on some graphs, or time its answers there.

python benchmarks/impact.py GRAPH... [--speed [--cpu]]
"""

import argparse
import subprocess
import time
from pathlib import Path
from statistics import geometric_mean, median

import psutil
from measure import COMMITKG, header, row

from commitkg.graph import KnowledgeGraph
from commitkg.graph.impact import THRESHOLD, impact
from commitkg.graph.impact.backtest import DIFF, FILES, FULL, STRUCK
from commitkg.graph.impact.baselines import BASELINES
from commitkg.graph.impact.cases import cases
from commitkg.graph.impact.history import Timeline
from commitkg.graph.snapshot import Snapshot


def quality(graphs: list[Path], seed: int) -> None:
    results = {graph.name: KnowledgeGraph.open(graph).backtest(seed=seed) for graph in graphs}
    methods = [*BASELINES, FILES, FULL, DIFF, STRUCK]
    header("MAP", *methods)
    for name, result in results.items():
        row(name, *(f"{value:.3f}" for value in result.methods["MAP"]))
    ratios = zip(*(result.methods["times_TARMAQ"] for result in results.values()), strict=True)
    row("times TARMAQ (geometric mean)", *(f"{geometric_mean(ratio):.3f}" for ratio in ratios))
    print()
    header(
        "", "calibration error: files only", "with diff", "false alarms", "omissions caught",
        "top 3 people: most commits", "commitkg",
    )  # fmt: skip
    for name, result in results.items():
        errors = [result.methods.filter(method=m)["calibration_error"][0] for m in (FILES, DIFF)]
        shares = [*result.alarms.filter(threshold=THRESHOLD).row(0)[1:], *result.people["top_3"]]
        row(name, *(f"{error:.3f}" for error in errors), *(f"{share:.1%}" for share in shares))


def speed(graphs: list[Path], *, cpu: bool) -> None:
    """The questions are halves of the last 50 commits, with their messages.

    Later answers and whole commands are given as medians.
    """

    def clock() -> float:
        return sum(psutil.Process().cpu_times()[:4]) if cpu else time.perf_counter()

    header("ms", "first answer", "with its report", "later, with report", "whole command")
    for graph in graphs:
        snapshot = Snapshot(graph)
        asked = [
            c.question for c in cases(Timeline(snapshot, snapshot.table("sources")["id"][0]), 50)
        ]
        snapshot, answers, reports, commands = Snapshot(graph), [], [], []
        for question in asked:
            start = clock()
            answer = impact(snapshot, question.paths, message=question.message)
            answers.append(1000 * (clock() - start))
            answer.report()
            reports.append(1000 * (clock() - start))
        for question in asked[-5:]:
            start, message = clock(), f"--message={question.message}"
            command = [COMMITKG, "impact", "--graph", graph, message, "--", *question.paths]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            commands.append(1000 * (clock() - start))
        times = answers[0], reports[0], median(reports[1:]), median(commands)
        row(graph.name, *map(round, times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--speed", action="store_true", help="time answers instead")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    options = parser.parse_args()
    if options.speed:
        speed(options.graphs, cpu=options.cpu)
    else:
        quality(options.graphs, options.seed)


if __name__ == "__main__":
    main()
