"""How often `backport` finds a plan, judged by running `git cherry-pick` in a scratch clone.

    python benchmarks/backports.py REPOSITORY GRAPH [--fixes 25] [--seed 0]

Fixes are drawn from the main line's latest 600. Each goes to one of the three latest minor or major
releases before it, also drawn at random, that is neither unaffected nor fixed already.
"""

import argparse
import os
import random
import re
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from polars import col

from commitkg.graph import Backport, KnowledgeGraph, Need

LATEST_FIXES = 600
LATEST_RELEASES = 3
SHORT = 6  # picks; such a plan is also run without each of its prerequisites
MINOR_RELEASE = re.compile(r"\D*\d+[._]\d+([._]0)?")


def questions(kg: KnowledgeGraph, seed: int) -> Iterator[tuple[str, str]]:
    chance = random.Random(seed)
    fixes = kg.table("commits").filter("main", "ranked", kind="fix").tail(LATEST_FIXES)
    releases = kg.table("refs").filter("ships", ~col("prerelease"), kind="release").sort("date")
    for sha, day in chance.sample(fixes["sha", "committed"].rows(), fixes.height):
        names = releases.filter(col("date") < day)["name"]
        if minor := [name for name in names if MINOR_RELEASE.fullmatch(name)]:
            yield sha, chance.choice(minor[-LATEST_RELEASES:])


class Clone:
    """It has objects of its own, so that picks touch nothing of the repository."""

    def __init__(self, repository: Path, folder: Path) -> None:
        self.folder = folder
        command = ["git", "clone", "-q", "--no-hardlinks", "--no-checkout", repository, folder]
        subprocess.run(command, check=True)

    def git(self, *args: str) -> bool:
        settings = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "gc.auto=0"]
        done = subprocess.run(["git", *settings, *args], cwd=self.folder, capture_output=True)
        return done.returncode == 0

    def applies(self, onto: str, shas: list[str]) -> bool:
        self.git("cherry-pick", "--quit")
        assert self.git("checkout", "-q", "--force", "--detach", onto)
        return self.git("cherry-pick", "-m", "1", *shas)


def judge(clone: Clone, fix: str, found: Backport) -> str:
    picks = [pick.sha for pick in found.picks]
    if clone.applies(found.onto, [fix]):
        return "applies alone" if picks == [fix] else "WRONG: it applies alone"
    if not picks:
        return "no plan"
    if not clone.applies(found.onto, picks):
        return "WRONG: the plan does not apply"
    shorter = ([other for other in picks if other != sha] for sha in picks[:-1])
    if len(picks) <= SHORT and any(clone.applies(found.onto, rest) for rest in shorter):
        return "WRONG: the plan has a needless pick"
    return "the plan applies"


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("graph", type=Path)
    parser.add_argument("--fixes", type=int, default=25)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    kg, results, seconds = KnowledgeGraph.open(options.graph), Counter[str](), []
    with tempfile.TemporaryDirectory() as folder:
        clone = Clone(options.repository, Path(folder))
        for fix, release in questions(kg, options.seed):
            start = cpu_seconds()
            found = kg.backport(fix, release)
            if found.state in (Need.NEEDED, Need.UNKNOWN):
                seconds.append(cpu_seconds() - start)
                results[result := judge(clone, fix, found)] += 1
                size = f"{len(found.picks)} picks, {seconds[-1]:.2f} s"
                lacks = [function.name for function in found.missing_functions]
                print(fix[:10], release, found.state, result, size, *lacks, flush=True)
            if results.total() == options.fixes:
                break
    print(dict(results), f"median {statistics.median(seconds):.2f} s of CPU time")


if __name__ == "__main__":
    main()
