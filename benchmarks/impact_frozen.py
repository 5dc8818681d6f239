"""Measure `impact` on graphs that are older than the changes that they are asked about.

python benchmarks/impact_frozen.py REPOSITORY... [--back 500] [--cases 200]

Each repository is ingested up to a cut on its main line. Later commits are then split as in the
backtest, and asked through `KnowledgeGraph.impact`, from files alone and from a diff and message.
"""

import argparse
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from measure import header, row

from commitkg.graph import KnowledgeGraph
from commitkg.graph.cochange import FOCUSED
from commitkg.graph.impact.baselines import tarmaq
from commitkg.graph.impact.cases import average_precision
from commitkg.graph.impact.history import history_of
from commitkg.ingest import ingest


def git(repository: Path, *arguments: str) -> str:
    command = ["git", "--literal-pathspecs", "-C", repository, *arguments]
    return subprocess.run(command, check=True, capture_output=True).stdout.decode(errors="replace")


def splits(
    repository: Path, cut: str, known: dict[str, int]
) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each commit after the cut, with its given files and its missing ones."""
    for sha in git(repository, "rev-list", "--no-merges", "--reverse", f"{cut}..HEAD").split():
        names = git(repository, "diff-tree", "-r", "-z", "--name-only", "--no-commit-id", sha)
        paths = names.split("\0")[:-1]
        old, chance = [path for path in paths if path in known], random.Random(sha)
        if len(old) >= 2 and len(paths) <= FOCUSED:
            chance.shuffle(old)
            given = chance.randint(1, len(old) - 1)
            yield sha, old[:given], old[given:]


def measure(repository: Path, graph: Path, back: int, count: int) -> tuple[int, np.ndarray]:
    """How many commits were asked, and the MAP of TARMAQ, of files and of a diff."""
    cut = git(repository, "rev-parse", f"HEAD~{back}").strip()
    ingest([repository], graph=graph, revs=[cut])
    kg = KnowledgeGraph.open(graph)
    history = history_of(kg.snapshot, kg.sources()["id"][0])
    past = history.today(len(history))
    live = np.flatnonzero(past.live)
    known = dict(zip(past.paths(live), live.tolist(), strict=True))
    asked, scores = list(splits(repository, cut, known)), []
    for sha, given, missing in random.Random(0).sample(asked, min(count, len(asked))):
        diff = git(repository, "diff", "--no-ext-diff", f"{sha}^", sha, "--", *given)
        message = git(repository, "log", "-1", "--format=%B", sha)
        answers = kg.impact(given), kg.impact(diff=diff, message=message)
        rankings = [tarmaq(past, np.array([known[path] for path in given]))]
        rankings += [np.array([known[hit.path] for hit in answer.files]) for answer in answers]
        truth = np.array([known[path] for path in missing])
        scores.append([average_precision(ranking, truth) for ranking in rankings])
    return len(scores), np.mean(scores, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--back", type=int, default=500, help="first parents before HEAD")
    parser.add_argument("--cases", type=int, default=200, help="drawn from the later commits")
    parser.add_argument("--graphs", type=Path, help="a folder that keeps the graphs")
    options = parser.parse_args()
    header("MAP", "commits", "TARMAQ", "files only", "diff and message")
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        for repository in options.repositories:
            graph = (options.graphs or Path(scratch)) / repository.name
            count, scores = measure(repository, graph, options.back, options.cases)
            row(repository.name, count, *(f"{score:.3f}" for score in scores))
            ratios.append(scores / scores[0])
    row("times TARMAQ", "", *(f"{geometric_mean(own):.2f}" for own in np.transpose(ratios)))


if __name__ == "__main__":
    main()
