"""How many backports a graph finds, and how many it claims that git does not bear out.

    python benchmarks/ports.py REPOSITORY GRAPH BRANCH...

A landing is a commit on the main line's first-parent chain, with all that it merged. It counts as
backported if a commit of the branch names it in a `cherry picked from` line, or shares most of its
changed lines. It is found if `compare` lists none of its commits as missing. A port is doubtful if
no such line names it, and under a third of the smaller diff's lines are in the other.
"""

import re
import subprocess
import sys
from collections import Counter
from functools import cache

from commitkg.graph import KnowledgeGraph


@cache
def git(repository: str, *arguments: str) -> str:
    command = ["git", "-C", repository, *arguments]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")


def changed_lines(repository: str, *revisions: str) -> dict[str, set[str]]:
    """For each commit, the lines that it adds and deletes against its first parent."""
    options = ("-U0", "--diff-merges=first-parent", "--format=%x00%x00%H")
    found = {}
    for entry in git(repository, "log", *options, *revisions).split("\0\0")[1:]:
        lines = re.findall(r"(?m)^(?!\+\+\+ |--- )([-+])[ \t]*(\S.*)", entry)
        found[entry[:40]] = {sign + text for sign, text in lines}
    return found


def measure(repository: str, kg: KnowledgeGraph, branch: str) -> Counter[str]:
    ref = f"origin/{branch}"
    landings = changed_lines(repository, "--first-parent", f"{ref}..HEAD")
    # The main line may have merged the branch since, ports and all.
    since_fork = f"{list(landings)[-1]}^..{ref}"
    ports = changed_lines(repository, "--no-merges", since_fork)
    merges = set(git(repository, "rev-list", "--merges", f"{ref}..HEAD").split())
    messages = git(repository, "log", "--format=%B", since_fork)
    named = set(re.findall(r"cherry picked from commit (\w{40})", messages))
    gap = kg.comparison(branch, git(repository, "rev-parse", "HEAD").strip())
    missing = {*gap.commits["sha"], *gap.cancelled["sha"]} - set(gap.reverted_ports["sha"])
    twins = dict(zip(gap.ported["sha"], gap.ported["twin"].str.slice(-40), strict=True))

    counts = Counter[str]()
    for landing, lines in landings.items():
        backported = landing in named or any(
            len(lines & other) > 0.8 * max(len(lines), len(other))
            for other in ports.values()
            if 0.8 * len(lines) < len(other) < len(lines) / 0.8
        )
        brought = [landing]
        if landing in merges:
            span = (f"{landing}^..{landing}", f"^{ref}")
            brought = git(repository, "rev-list", "--no-merges", *span).split()
        if backported and brought:
            counts["backported"] += 1
            if missing.isdisjoint(brought):
                counts["found"] += 1
            else:
                print(f"  missed {landing[:10]}: {len(missing & {*brought})} of {len(brought)}")
        for sha in twins.keys() & brought:
            counts["commits ported"] += 1
            if named.isdisjoint([sha, landing]) and twins[sha] in ports:
                own = lines if sha == landing else changed_lines(repository, "-1", sha)[sha]
                if not any(_share(each, ports[twins[sha]]) >= 1 / 3 for each in (lines, own)):
                    counts["doubtful"] += 1
                    print(f"  doubtful {sha[:10]} as {twins[sha][:10]}")
    return counts


def _share(one: set[str], other: set[str]) -> float:
    return len(one & other) / min(len(one), len(other)) if one and other else float(one == other)


def main(repository: str, graph: str, *branches: str) -> None:
    kg, total = KnowledgeGraph.open(graph), Counter[str]()
    for branch in branches:
        counts = measure(repository, kg, branch)
        print(branch, dict(counts), flush=True)
        total += counts
    print("all", dict(total))


if __name__ == "__main__":
    main(*sys.argv[1:])
