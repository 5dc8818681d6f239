"""Checks files' histories against `git log --follow`, and says why each difference arises.

python benchmarks/lineage.py REPOSITORY GRAPH [--files 200] [--seed 0]
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import polars as pl

from commitkg.graph import KnowledgeGraph
from commitkg.ingest.sources.git.command import Git
from commitkg.ingest.sources.git.patches import unquote


def followed(git: Git, path: str) -> list[list[str]]:
    """The sha, status and paths of each commit that git gives, newest first."""
    options = ["--follow", "--name-status", "--format=%x00%H"]
    log = git.text("--literal-pathspecs", "log", *options, "HEAD", "--", path)
    entries = [entry.strip().split("\n") for entry in log.split("\0")[1:]]
    return [[e[0], *map(unquote, e[-1].split("\t"))] for e in entries if len(e) > 1]


def cause(git: Git, log: list[list[str]], ours: set[str]) -> str:
    """What git did before the first commit that we lack."""
    lacking = next((place for place, entry in enumerate(log) if entry[0] not in ours), None)
    if lacking is None:
        return "holds every commit"
    for sha, status, *paths in log[:lacking]:
        if status[0] == "C":
            return "git goes on into the file that this one was copied from"
        if status[0] == "R":
            whole = git.text("diff-tree", "-r", "-M", "-l3000", "--name-status", sha) + "\n"
            if "\t" + "\t".join(paths) + "\n" not in whole:
                return "git follows a rename that its own diff of the whole commit does not have"
    if any(status == "A" for _, status, *_ in log[:lacking]):
        return "git goes on past the file's creation, into other content at the same path"
    return "unexplained"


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
    causes, git = Counter[str](), Git(options.repository)
    for file, path in random.Random(options.seed).sample(files, min(options.files, len(files))):
        log, ours = followed(git, path), set(touches.filter(file=file)["sha"])
        causes[why := cause(git, log, ours)] += 1
        if why == "unexplained" or "creation" in why:
            print(f"{path}: {why}, from {next(e[0] for e in log if e[0] not in ours)[:10]}")
    for why, count in causes.most_common():
        print(f"{count:5}  {why}")


if __name__ == "__main__":
    main()
