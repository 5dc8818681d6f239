"""How many of the test files that execute a function does `impact` list for it?

    python benchmarks/tests_reached.py GRAPH COVERAGE_JSON

COVERAGE_JSON is made at the top of the repository, at the commit that the graph has as its tip:

    pytest --cov --cov-context=test && coverage json --show-contexts
"""

import json
import random
import statistics
import sys
from pathlib import Path

import polars as pl

from commitkg.graph import KnowledgeGraph
from commitkg.graph.paths import is_product

SAMPLE = 50


def main(graph: str, coverage: str) -> None:
    kg, measured = KnowledgeGraph.open(graph), json.loads(Path(coverage).read_text())["files"]
    files = kg.table("files").filter("exists", is_product(pl.col("path"))).select("path", file="id")
    functions = kg.table("declarations").filter(pl.col("kind") != "class").join(files, on="file")
    cases = []
    for id, path, start, end in functions.sort("id")["id", "path", "start", "end"].rows():
        contexts = measured.get(path, {}).get("contexts", {})
        tests = (test for line in range(start + 1, end + 1) for test in contexts.get(str(line), ()))
        if executing := {test.partition("::")[0] for test in tests if "::" in test}:
            cases.append((id, executing))

    rows = []
    for id, executing in random.Random(0).sample(cases, min(SAMPLE, len(cases))):
        listed = kg.impact([id]).tables()["tests"]["file"].to_list()
        rows.append(
            (
                len(executing),
                len(listed),
                len(executing & set(listed)),
                bool(executing & set(listed[:5])),
            )
        )
    executing, listed, both, early = zip(*rows, strict=True)
    print(
        f"{len(rows)} functions, executed by a median of {statistics.median(executing)} test files"
    )
    share = statistics.mean(found / total for found, total in zip(both, executing, strict=True))
    print(f"listed: {sum(both)} of {sum(executing)}; mean share {share:.2f}")
    print(f"length of the list: median {statistics.median(listed)}, longest {max(listed)}")
    print(f"one that executes it is among the first five for {sum(early)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
