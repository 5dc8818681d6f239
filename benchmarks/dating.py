"""How often a flag is dated by the commit whose code first wrote its name.

    python benchmarks/dating.py GRAPH REPOSITORY [--sample 40]

The reference is the first added line of `git log -p`, outside tests, docs and comments, that holds
the name. A common word may have meant something else there, so each disagreement is printed with
both commits' lines, to be read.
"""

import argparse
import re
import subprocess
from pathlib import Path

import polars as pl

from commitkg.graph import KnowledgeGraph, paths
from commitkg.graph.model import Kind, Usage
from commitkg.graph.schema import Symbols, Touches
from commitkg.graph.views.subjects.symbols import ARRIVALS, symbol_life

CODE = [
    ".c", ".cc", ".cpp", ".h", ".hpp", ".go", ".rs", ".py", ".java", ".scala", ".js", ".ts", ".sh",
    ".pl", ".ac", ".am", ".m4", ".cmake", "CMakeLists.txt", "Makefile", "Cargo.toml", "meson*",
]  # fmt: skip


def added_lines(repository: Path) -> pl.DataFrame:
    """The `sha`, `path` and `line` of each line of code that the main line added, oldest first."""
    log = ["log", "--reverse", "--date-order", "-p", "-U0", "-M", "--format=commit %H"]
    log += ["--full-history", "--", *(f"*{ending}" for ending in CODE), ":!*vendor/*", ":!*.min.js"]
    output = subprocess.run(["git", "-C", repository, *log], capture_output=True, check=True).stdout
    kept = re.findall(rb"(?m)^(?:\+|commit ).{0,300}", output)
    lines = pl.DataFrame({"line": [line.decode(errors="replace") for line in kept]})
    line, path = pl.col("line"), pl.col("path")
    lines = lines.with_columns(
        sha=line.str.extract(r"^commit (\w+)").forward_fill(),
        path=line.str.extract(r"^\+\+\+ b/(.*)").forward_fill(),
    )
    code = lines.select(path.unique()).filter(paths.is_product(path))
    lines = lines.join(code, on="path", maintain_order="left")
    return lines.filter(~line.str.contains(r"^commit |^\+\+\+ |^\+\s*(//|/\*|\* |# )"))


def lines_holding(lines: pl.DataFrame, name: str) -> pl.DataFrame:
    """The lines with the name as it is typed or as a string or, if there are none, as a field."""
    bare = re.escape(name.lstrip("-"))
    last = re.escape(name.lstrip("-").rpartition(".")[2].replace("-", "_"))
    written = rf"""--{bare}([^\w-]|$)|["'`]{bare}["'`,=]"""
    if name.isupper():
        written = rf"(\b|-D){bare}\b"
    field = rf"""^\+\s*(pub )?{last}\??: |:"{last}[",]"""
    found = lines.filter(pl.col("line").str.contains(written))
    return found if found.height else lines.filter(pl.col("line").str.contains(field))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--sample", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    snapshot = KnowledgeGraph.open(arguments.graph).snapshot
    flags = snapshot.table(Symbols).filter("exists", kind=Kind.FLAG)
    flags = flags.sample(min(arguments.sample, flags.height), seed=arguments.seed)
    lines = added_lines(arguments.repository)
    agreed = unknown = 0
    for id, name in flags["id", "name"].rows():
        life = symbol_life(snapshot, id)
        history = life.history.filter("main", symbol=id)
        ours = history.filter(pl.col("action").is_in(ARRIVALS))["commit"].first()
        holding = lines_holding(lines, name)
        if life.namesakes:  # only its own files tell it from the other programs' flags
            files = life.usages.filter(relation=Usage.DEFINES)
            own = snapshot.table(Touches).join(files, on="file")["path"]
            holding = holding.filter(pl.col("path").is_in(own.implode()))
        if ours is None:
            unknown += 1
            print(f"{id}: unknown")
            continue
        sha = str(ours).removeprefix("commit/")
        if sha == holding["sha"].first():
            agreed += 1
            continue
        print(f"{id}: {sha[:10]}")
        for side, rows in (("git", holding), ("ours", holding.filter(sha=sha))):
            for line, commit, path in rows["line", "sha", "path"].head(1).rows():
                print(f"  {side:4} {commit[:10]} {path}: {line[1:].strip()[:110]}")
    print(f"{flags.height} flags: {agreed} agree with git, {unknown} unknown")


if __name__ == "__main__":
    main()
