"""Kill ingests at random moments, and query through one. Exits with an error at any loss.

    python benchmarks/faults.py [--kills N] [--clients N] [--seed N] REPOSITORY

A throwaway clone's HEAD walks along its history, so every ingest has new commits to read.
"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import run

from measure import COMMITKG, clone, count_commits, git, ingest, measure

from commitkg.graph.errors import NoGraphError
from commitkg.graph.schema import TABLES
from commitkg.graph.snapshot import NS, Snapshot

COUNT = f"SELECT (COUNT(*) AS ?n) WHERE {{ ?commit a <{NS}Commit> }}"


def contents(graph: Path) -> dict[str, int] | None:
    """The number of commits, and a digest of each table and of the triples. Reads everything."""
    try:
        snapshot = Snapshot(graph)
    except NoGraphError:
        return None
    commits = snapshot.table("commits").height
    if int(next(snapshot.store.query(COUNT))["n"].value) != commits:
        sys.exit("The tables and the triples hold different commits.")
    digests = {name: sum(snapshot.table(name).hash_rows()) for name in TABLES}
    return digests | {"count": commits, "triples": sum(hash(str(quad)) for quad in snapshot.store)}


def kill_ingests(repository: Path, tips: list[str], kills: int, seed: int) -> None:
    pick, graph, fresh = (
        random.Random(seed),
        repository.parent / "killed",
        repository.parent / "fresh",
    )
    window = measure(ingest(repository, fresh)).seconds
    last, killed, attempt = None, 0, 0
    while killed < kills:
        attempt += 1
        git(repository, "update-ref", "HEAD", tips[attempt * len(tips) // (2 * kills) % len(tips)])
        # The window follows the length of a run, so that kills reach its last moments too.
        outcome = measure(ingest(repository, graph), limit=pick.uniform(0, window))
        window = outcome.seconds * 1.1 if outcome.finished else window * 1.05
        killed += not outcome.finished
        now = contents(graph)
        current = now is not None and now["count"] == count_commits(repository)
        if not current and (outcome.finished or now != last):
            sys.exit(
                f"After run {attempt}, the graph is neither the last good one nor the new one."
            )
        last = now
    git(repository, "update-ref", "HEAD", tips[-1])
    measure(ingest(repository, graph))
    ours, expected = contents(graph) or {}, contents(fresh) or {}
    if different := [name for name in expected if ours.get(name) != expected[name]]:
        sys.exit(f"The graph differs from a fresh one in: {', '.join(different)}.")
    print(f"{killed} kills in {attempt} runs: always whole, and at last equal to a fresh graph.")


def query_through_ingest(repository: Path, tips: list[str], clients: int) -> None:
    graph = repository.parent / "queried"
    git(repository, "update-ref", "HEAD", tips[len(tips) // 2])
    measure(ingest(repository, graph))
    old = str(count_commits(repository))
    git(repository, "update-ref", "HEAD", tips[-1])
    new = str(count_commits(repository))

    def client(_: int) -> list[str]:
        command, answers, last = [COMMITKG, "query", COUNT, "--format", "csv"], [], False
        while not last:
            last = writer.done()
            done = run([*command, "--graph", graph], capture_output=True, text=True)
            answers.append(done.stderr if done.returncode else done.stdout.split()[-1])
        return answers

    with ThreadPoolExecutor(clients + 1) as pool:
        writer = pool.submit(measure, ingest(repository, graph))
        answers = Counter(a for answers in pool.map(client, range(clients)) for a in answers)
        writer.result()
    if wrong := answers.keys() - {old, new}:
        sys.exit(f"Clients got errors or wrong answers: {sorted(wrong)}")
    print(f"{clients} clients: {answers[old]} old answers, {answers[new]} new ones and no error.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        repository = clone(options.repository, Path(folder))
        tips = git(repository, "rev-list", "--first-parent", "--reverse", "HEAD").decode().split()
        if options.kills:
            kill_ingests(repository, tips, options.kills, options.seed)
        if options.clients:
            query_through_ingest(repository, tips, options.clients)


if __name__ == "__main__":
    main()
