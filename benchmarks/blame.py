"""Checks the commit that wrote each line, as worked out from hunks, against `git blame`.

python benchmarks/blame.py REPOSITORY GRAPH [--files 60] [--seed 0]
"""

import argparse
import random
from pathlib import Path

from commitkg.graph import KnowledgeGraph
from commitkg.graph.lines.blame import Blame
from commitkg.graph.lines.versions import file_versions
from commitkg.ingest.sources.git.command import Git


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("graph", type=Path)
    parser.add_argument("--files", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    kg, git = KnowledgeGraph.open(options.graph), Git(options.repository)
    shas, versions = kg.table("commits")["sha"].to_list(), file_versions(kg.snapshot)
    tip = shas[kg.table("refs").filter("main").item(0, "seq")]
    # A file is drawn as often as it was edited, since those with long histories are the hard ones.
    present = kg.table("files").filter("exists").select(file="id")
    edits = kg.table("touches").join(present, on="file", maintain_order="left").drop_nulls("added")
    files = random.Random(options.seed).sample(edits["file"].to_list(), options.files)
    same = lines = 0
    for file in dict.fromkeys(files):
        version = versions.at_tip(file)
        assert version, file
        blame = Blame(versions, version)
        said = git.text("blame", "--ignore-revs-file=", "-ls", "--root", tip, "--", version.path)
        theirs = [line.split(" ")[0] for line in said.split("\n") if line]
        ours = [blame.writer(number + 1) for number in range(len(theirs))]
        agreeing = sum(bool(w and shas[w.seq] == sha) for w, sha in zip(ours, theirs, strict=True))
        if agreeing < 0.95 * len(theirs):
            print(f"{version.path}: {agreeing:,} of {len(theirs):,}")
        same, lines = same + agreeing, lines + len(theirs)
    print(f"{same / lines:.2%} of {lines:,} lines in {len(set(files))} files agree")


if __name__ == "__main__":
    main()
