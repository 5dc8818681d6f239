"""Checks files' histories against `git log --follow`, and says why each difference arises.

python benchmarks/lineage.py REPOSITORY GRAPH [--files 200] [--seed 0]
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import polars as pl

from commitkg.graph import KnowledgeGraph
from commitkg.ingest.git.command import Git
from commitkg.ingest.git.patches import unquote


def followed(git: Git, path: str) -> list[tuple[str, str, str]]:
    """The sha, status and path of each commit that git gives, newest first."""
    log = git.text(
        "--literal-pathspecs",
        "log",
        "--follow",
        "--name-status",
        "--format=%x00%H",
        "HEAD",
        "--",
        path,
    )
    entries = [entry.strip().split("\n") for entry in log.split("\0")[1:]]
    return [(e[0], e[-1][0], unquote(e[-1].split("\t")[-1])) for e in entries if len(e) > 1]


def cause(log: list[tuple[str, str, str]], ours: set[str]) -> str | None:
    """What git did just before the first commit that we lack."""
    for place, (sha, _, _) in enumerate(log):
        if sha not in ours:
            before = {status for _, status, _ in log[:place]}
            if "C" in before:
                return "git went on into the file that this one was copied from"
            if "A" in before:
                return "git went on past this file's creation, into another at the same path"
            return "unexplained"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("graph", type=Path)
    parser.add_argument("--files", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    kg = KnowledgeGraph.open(options.graph)
    files = kg.table("files").filter("exists").sort("path").select("id", "path").rows()
    touches = kg.table("touches").select("file", sha=pl.col("commit").str.strip_prefix("commit/"))
    causes = Counter[str]()
    for file, path in random.Random(options.seed).sample(files, min(options.files, len(files))):
        log, ours = followed(Git(options.repository), path), set(touches.filter(file=file)["sha"])
        why = cause(log, ours)
        causes[why or "holds every commit"] += 1
        if why and "copied" not in why:
            lacking = [entry for entry in log if entry[0] not in ours]
            print(f"{path}: lacks {len(lacking)} of {len(log)}, from {lacking[0]}: {why}")
    for why, count in causes.most_common():
        print(f"{count:5}  {why}")


if __name__ == "__main__":
    main()
