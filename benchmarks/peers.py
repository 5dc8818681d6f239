"""Time commitkg beside other tools (the `peers` extra) on the commits of HEAD. For Linux.

    python benchmarks/peers.py [--earlier COMMITKG] [--peers NAME...] REPOSITORY...

Each is a whole command that starts from nothing. They take turns, and the median time counts.
commitkg builds its whole graph. Perceval and PyDriller only read commits, and code-review-graph
only parses the code, so a user's alternative is one of the two together with it. `git` prints
every diff on all cores and keeps nothing, which no reader of diffs can beat.

Install code-review-graph apart, with pipx for example: it needs an older `mcp` than commitkg does.
"""

import argparse
import shutil
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean, median

from measure import BRANCH, COMMITKG, Run, clone, count_commits, git, header, ingest, measure, row

PARSER = "code-review-graph"
PAIR = f"Perceval + {PARSER}"
# Each prints how many commits it read, and the seconds that it spent on them one by one.
READERS = {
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
    "git": """
import os, subprocess, sys
from concurrent.futures import ThreadPoolExecutor
git = ["git", "-C", sys.argv[1]]
shas = subprocess.check_output([*git, "rev-list", "HEAD"]).splitlines(keepends=True)
def diff(start):
    command = [*git, "diff-tree", "--stdin", "--root", "-M", "-p", "-U0"]
    some = b"".join(shas[start : start + 500])
    subprocess.run(command, input=some, stdout=subprocess.DEVNULL, check=True)
list(ThreadPoolExecutor(os.cpu_count()).map(diff, range(0, len(shas), 500)))
print(len(shas), 0)
""",
}


def run_reader(name: str, repository: Path, options: argparse.Namespace) -> Run:
    """One run, its time scaled up to all commits if it was capped. `output` says so."""
    commits = count_commits(repository)
    wanted = min(commits, options.cap) if name == "PyDriller" else commits
    command = [sys.executable, "-c", READERS[name], repository, str(wanted)]
    run = measure(command, limit=options.limit)
    if not run.finished:
        return run
    read, seconds = map(float, run.output.split())
    if read != wanted:
        sys.exit(f"{name} read {read:.0f} commits of {repository.name}, not {wanted}.")
    note = f"extrapolated from the newest {wanted:,} commits" if wanted < commits else ""
    return replace(run, seconds=run.seconds + seconds * (commits / wanted - 1), output=note)


def run_parser(repository: Path, options: argparse.Namespace) -> Run:
    """It may edit settings, so it gets a throwaway checkout and home, and no network."""
    with tempfile.TemporaryDirectory() as home:
        git(Path(home), "clone", "--quiet", "--shared", repository, "checkout")
        apart = ["unshare", "--map-root-user", "--net", "env", f"HOME={home}"]
        command = [*apart, options.parser, "build", "--quiet", "--repo", Path(home, "checkout")]
        return replace(measure(command, limit=options.limit), output="")


def run_commitkg(program: Path, repository: Path) -> Run:
    graph = repository.parent / "graph"
    run = measure([program, *ingest(repository, graph)[1:]])
    shutil.rmtree(graph)
    return replace(run, output="")


def compare(original: Path, options: argparse.Namespace) -> dict[str, Run]:
    """Print and return each tool's median run."""
    runs: dict[str, list[Run]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        repository = clone(original, Path(folder))
        commits = count_commits(repository)
        for _ in range(options.repeats):
            runs["commitkg"].append(run_commitkg(COMMITKG, repository))
            if options.earlier:
                runs["earlier commitkg"].append(run_commitkg(options.earlier, repository))
            for name in options.peers:
                if not all(run.finished for run in runs[name]):
                    continue
                if name == PARSER:
                    runs[name].append(run_parser(repository, options))
                else:
                    runs[name].append(run_reader(name, repository, options))
    medians = {}
    for name, turns in runs.items():
        times = [run.seconds for run in turns]
        run = medians[name] = replace(turns[-1], seconds=median(times))
        row(
            repository.name, f"{commits:,}", name, f"{run.seconds:.2f}",
            f"{min(times):.2f} to {max(times):.2f}", round(max(t.megabytes for t in turns)),
            run.output if run.finished else "stopped at the time limit",
        )  # fmt: skip
    if (reader := medians.get("Perceval")) and (parser := medians.get(PARSER)):
        finished = reader.finished and parser.finished
        medians[PAIR] = replace(reader, seconds=reader.seconds + parser.seconds, finished=finished)
    return medians


def main() -> None:
    peers = [*READERS, PARSER]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--limit", type=float, default=200, help="seconds for one run of a peer")
    parser.add_argument("--cap", type=int, default=1500, help="commits that PyDriller reads")
    parser.add_argument("--peers", nargs="*", choices=peers, default=peers)
    parser.add_argument("--earlier", type=Path, help="the command of another commitkg")
    parser.add_argument("--parser", default=PARSER, help=f"{PARSER}'s command")
    options = parser.parse_args()
    header("repository", "commits", "tool", "seconds", "range", "peak MB", "note")
    results = [compare(repository, options) for repository in options.repositories]
    print()
    names = [path.resolve().name for path in options.repositories]
    header("times as fast as", *names, "geometric mean")
    for peer in list(results[0])[1:]:
        bounds = ["" if result[peer].finished else "over " for result in results]
        ratios = [result[peer].seconds / result["commitkg"].seconds for result in results]
        cells = zip([*bounds, max(bounds)], [*ratios, geometric_mean(ratios)], strict=True)
        row(peer, *(f"{bound}{ratio:.2f}" for bound, ratio in cells))


if __name__ == "__main__":
    main()
