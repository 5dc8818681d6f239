"""Time every answer on a graph: as a command, as a Python call and as an MCP tool.

    python benchmarks/answers.py GRAPH [--cpu] [--only PATTERN] [--ways command,python,mcp]

The subjects are the graph's busiest of each kind, so these are the slow cases. Before each command
and each first call, what earlier answers cached in the graph's folder is deleted. A first call is
made on a graph that was just opened. Of each, the median of five counts. An MCP tool is called
once, on one running server.
"""

import argparse
import asyncio
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

from mcp import Client
from measure import COMMITKG, header, row
from polars import col
from queries import busiest_values, cpu

from commitkg.graph import CommitkgError, Kind, KnowledgeGraph
from commitkg.ui.mcp import server

SHOWN = ["file", "person", "flag", "api", "function", "class", "ticket", "commit", "repository"]
# The parameters that a command takes as options. The rest are its arguments.
OPTIONS = {"like", "to"}
TURNS = 5


@dataclass(frozen=True)
class Case:
    """One answer. Its command, method and tool are all named `name`, and take these `values`."""

    title: str
    name: str
    values: dict[str, Any] = field(default_factory=dict)

    def command(self, graph: Path) -> list[str | Path]:
        options, arguments = [], []
        for key, value in self.values.items():
            if key == "params":
                options += [f"--param={name}={each}" for name, each in value.items()]
            elif key in OPTIONS:
                options.append(f"--{key}={value}")
            else:
                arguments += value if isinstance(value, list) else [value]
        return [COMMITKG, self.name, "--graph", graph, *options, "--", *arguments]

    def call(self, kg: KnowledgeGraph) -> object:
        answer = getattr(kg, self.name)(**self.values)
        return answer.rows if self.name == "query" else answer

    @property
    def tool(self) -> str:
        return "sparql" if self.name == "query" else self.name


def cases(kg: KnowledgeGraph) -> Iterator[Case]:
    subjects = {kind: found for kind in SHOWN if (found := kg.busiest(kind))}
    path, person = subjects[Kind.FILE][1], subjects[Kind.PERSON][1]
    for kind, (id, label) in subjects.items():
        yield Case(f"show {kind}", "show", {"name": label if _means(kg, label) == id else id})
    if folders := kg.folders():
        yield Case("show folder", "show", {"name": max(folders, key=_size_of(kg))})
    if kg.table("files").filter(id=subjects[Kind.FILE][0]).item(0, "exists"):
        yield Case("show line", "show", {"name": f"{path}:10"})
    for title, text in {
        "words": "memory leak",
        "a sentence": "do not crash when the configuration file is empty",
        "a typo": "memroy leak",
        "a name": path.rpartition("/")[2],
        "an owner": f"who knows {path}?",
        "a person": f"what did {person} work on?",
    }.items():
        yield Case(f"search {title}", "search", {"text": text})
    yield from _about_releases(kg)
    yield Case("impact", "impact", {"files": [path]})
    yield Case("connect", "connect", {"a": subjects[Kind.FILE][0], "b": subjects[Kind.PERSON][0]})
    for name in ("hotspots", "owners", "clusters"):
        yield Case(name, name)
    values = busiest_values(kg)
    for name, query in kg.saved_queries().items():
        if all(parameter.name in values for parameter in query.parameters):
            params = {parameter.name: values[parameter.name] for parameter in query.parameters}
            yield Case(f"query {name}", "query", {"query": name, "params": params})


def _about_releases(kg: KnowledgeGraph) -> Iterator[Case]:
    fix = kg.recent_fixes()["sha"].first()
    if fix:
        yield Case("origin", "origin", {"name": fix})
    if refs := kg.refs_to_compare():
        sides = {"old": refs[0], "new": refs[1]}
        yield Case("show release", "show", {"name": refs[1]})
        yield Case("compare", "compare", sides)
        yield Case("compare --like", "compare", sides | {"like": "crash on an empty file"})
        yield Case("search a release", "search", {"text": f"what changed in {refs[1]}?"})
        if fix:
            yield Case("backport", "backport", {"fix": fix, "to": refs[0]})


def _means(kg: KnowledgeGraph, name: str) -> str | None:
    try:
        return kg.resolve(name)
    except CommitkgError:
        return None


def _size_of(kg: KnowledgeGraph) -> Callable[[str], int]:
    paths = kg.table("files").filter(col("exists").ne_missing(False))["path"]
    return lambda folder: int(paths.str.starts_with(f"{folder}/").sum())


def forget_cached(kg: KnowledgeGraph) -> None:
    for file in kg.version.glob("cached_*.parquet"):
        file.unlink()


async def report(graph: Path, only: str, ways: list[str], clock: Callable[[], float]) -> None:
    def timed(work: Callable[..., object], *arguments: Any) -> float:
        start = clock()
        work(*arguments)
        return clock() - start

    def turn(case: Case) -> Iterator[float]:
        if "command" in ways:
            forget_cached(kg)
            yield timed(_run, case.command(graph))
        if "python" in ways:
            case.call(KnowledgeGraph.open(graph))  # imports its modules
            forget_cached(kg)
            opened = KnowledgeGraph.open(graph)
            yield from (timed(case.call, opened), timed(case.call, opened))

    kg = KnowledgeGraph.open(graph)
    columns = {"command": ["command"], "python": ["first call", "repeated"], "mcp": ["MCP tool"]}
    header("seconds", *(name for way in columns if way in ways for name in columns[way]))
    async with Client(server(graph)) as client:
        for case in (case for case in cases(kg) if re.search(only, case.title)):
            turns = [list(turn(case)) for _ in range(TURNS)]
            times = [f"{median(column):.3f}" for column in zip(*turns, strict=True)]
            if "mcp" in ways:
                start, answer = clock(), await client.call_tool(case.tool, case.values)
                times.append("failed" if answer.is_error else f"{clock() - start:.3f}")
            row(case.title, *times)


def _run(command: list[str | Path]) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    parser.add_argument("--only", default="", help="the answers whose titles match this")
    parser.add_argument("--ways", default="command,python,mcp")
    options = parser.parse_args()
    clock = cpu if options.cpu else time.perf_counter
    asyncio.run(report(options.graph, options.only, options.ways.split(","), clock))


if __name__ == "__main__":
    main()
