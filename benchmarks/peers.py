"""Time commitkg beside Perceval and PyDriller (the `peers` extra) on the commits of HEAD.

    python benchmarks/peers.py REPOSITORY...

Each is a whole command that starts from nothing. They take turns, and the median time counts.
commitkg builds its whole graph; the peers only read.
"""

import argparse
import shutil
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean, median

from measure import BRANCH, Run, clone, count_commits, header, ingest, measure, row

# Each prints how many commits it read, and the seconds that it spent on them one by one.
PEERS = {
    "Perceval": f"""
import sys
from perceval.backends.core.git import Git
commits = Git(sys.argv[1], sys.argv[1]).fetch(branches=[{BRANCH!r}], no_update=True)
print(sum(1 for _ in commits), 0)
""",
    "PyDriller": """
import itertools, sys, time
from pydriller import Repository
commits = Repository(sys.argv[1], order="reverse").traverse_commits()
for n, commit in enumerate(itertools.islice(commits, int(sys.argv[2])), 1):
    if n == 1:
        start = time.perf_counter()
    paths = [file.new_path for file in commit.modified_files]
print(n, time.perf_counter() - start)
""",
}
OURS = {"commitkg": (), "commitkg --no-diffs": ("--no-diffs",)}


def run_peer(name: str, repository: Path, commits: int, options: argparse.Namespace) -> Run:
    """One run, its time scaled up to all commits if it was capped. `output` says so."""
    wanted = min(commits, options.cap) if name == "PyDriller" else commits
    run = measure([sys.executable, "-c", PEERS[name], repository, str(wanted)], limit=options.limit)
    if not run.finished:
        return replace(run, output="stopped at the time limit")
    read, seconds = map(float, run.output.split())
    if read != wanted:
        sys.exit(f"{name} read {read:.0f} commits of {repository.name}, not {wanted}.")
    note = f"extrapolated from the newest {wanted:,} commits" if wanted < commits else ""
    return replace(run, seconds=run.seconds + seconds * (commits / wanted - 1), output=note)


def compare(original: Path, options: argparse.Namespace) -> dict[str, Run]:
    """Print and return each tool's median run."""
    runs: dict[str, list[Run]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        repository, graph = clone(original, Path(folder)), Path(folder, "graph")
        commits = count_commits(repository)
        for _ in range(options.repeats):
            for name, flags in OURS.items():
                runs[name].append(replace(measure(ingest(repository, graph, *flags)), output=""))
                shutil.rmtree(graph)
            for name in options.peers:
                if all(run.finished for run in runs[name]):
                    runs[name].append(run_peer(name, repository, commits, options))
    medians = {}
    for name, turns in runs.items():
        times = [run.seconds for run in turns]
        run = medians[name] = replace(turns[-1], seconds=median(times))
        row(
            repository.name, f"{commits:,}", name, f"{run.seconds:.2f}",
            f"{min(times):.2f} to {max(times):.2f}", round(max(t.megabytes for t in turns)),
            run.output,
        )  # fmt: skip
    return medians


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--limit", type=float, default=200, help="seconds for one run of a peer")
    parser.add_argument("--cap", type=int, default=1500, help="commits that PyDriller reads")
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    options = parser.parse_args()
    header("repository", "commits", "tool", "seconds", "range", "peak MB", "note")
    results = [compare(repository, options) for repository in options.repositories]
    print()
    header(
        "times as fast", *(path.resolve().name for path in options.repositories), "geometric mean"
    )
    for peer in options.peers:
        bounds = ["" if result[peer].finished else "over " for result in results]
        for name in OURS:
            ratios = [result[peer].seconds / result[name].seconds for result in results]
            cells = zip([*bounds, max(bounds)], [*ratios, geometric_mean(ratios)], strict=True)
            row(f"{name} against {peer}", *(f"{bound}{ratio:.2f}" for bound, ratio in cells))


if __name__ == "__main__":
    main()
