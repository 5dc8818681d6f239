"""How often search finds a changelog entry's change, and `compare --like` a regression's origin.

python benchmarks/search.py changelog GRAPH CHANGELOG [--most N]
python benchmarks/search.py suspects GRAPH [--most N]
"""

import argparse
import re
import sqlite3
from collections.abc import Callable
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import mean, median

from search_cases import entries, regressions

from commitkg.graph import KnowledgeGraph
from commitkg.graph.search.index import open_index
from commitkg.graph.search.suspects import clues, rank_suspects
from commitkg.graph.search.words import terms_of
from commitkg.graph.views.comparisons.commits import comparison

FIRST = 5


def bm25(kg: KnowledgeGraph) -> Callable[[str], list[str]]:
    """The baseline: the first commits by BM25 on the words of their messages."""
    index = sqlite3.connect(":memory:")
    index.execute("CREATE VIRTUAL TABLE messages USING fts5(id UNINDEXED, message)")
    index.executemany("INSERT INTO messages VALUES (?, ?)", kg.table("messages").iter_rows())

    def first(text: str) -> list[str]:
        words = " OR ".join(f'"{word}"' for word in set(re.findall(r"[^\W_]+", text.lower())))
        query = "SELECT id FROM messages WHERE messages MATCH ? ORDER BY rank LIMIT ?"
        return [id for (id,) in index.execute(query, [words, FIRST])] if words else []

    return first


def changelog(kg: KnowledgeGraph, text: str, most: int) -> None:
    cases = list(entries(kg, text))
    cases = [cases[n * len(cases) // most] for n in range(most)] if len(cases) > most else cases
    changes = dict(kg.table("commits")["id", "change"].rows())
    print(f"{len(cases)} entries. The right commit or pull request is in the first {FIRST} for:")
    for name, first in {
        "BM25": bm25(kg),
        "search": lambda text: kg.search(text, limit=FIRST)["id"],
    }.items():
        right = [
            any(id in case.tickets or changes.get(id) in case.changes for id in first(case.text))
            for case in cases
        ]
        print(f"  {name}: {mean(right):.2f}", flush=True)


def suspects(kg: KnowledgeGraph, most: int) -> None:
    between = cache(lambda good, bad: comparison(kg.snapshot, good, bad).commits)
    cases = (
        case
        for case in regressions(kg)
        if not case.changes.isdisjoint(between(case.good, case.bad)["change"])
    )
    places: dict[str, list[int]] = {"words alone": [], "size alone": [], "suspects": []}
    sizes = []
    with open_index(kg.snapshot) as index:
        for case in islice(cases, most):
            found = clues(kg.snapshot, index, between(case.good, case.bad), terms_of(case.symptom))
            sizes.append(found.height)
            orders = [found.sort(clue, "seq", descending=True) for clue in ("words", "size")]
            for name, order in zip(places, [*orders, rank_suspects(found)], strict=True):
                places[name].append(order["change"].is_in(list(case.changes)).arg_true()[0] + 1)
    if not sizes:
        raise SystemExit("No fix of this graph names an origin that an earlier release had.")
    print(f"{len(sizes)} regressions, each among {median(sizes):.0f} commits in the median.")
    for name, found in places.items():
        shares = [f"first {n}: {mean(place <= n for place in found):.2f}" for n in (1, 5, 10)]
        print(f"  {name}: {', '.join(shares)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["changelog", "suspects"])
    parser.add_argument("graph", type=Path)
    parser.add_argument("changelog", type=Path, nargs="?")
    parser.add_argument("--most", type=int, default=300)
    arguments = parser.parse_args()
    kg = KnowledgeGraph.open(arguments.graph)
    if arguments.what == "suspects":
        suspects(kg, arguments.most)
    elif arguments.changelog:
        changelog(kg, arguments.changelog.read_text(encoding="utf-8"), arguments.most)
    else:
        parser.error("Name the changelog's file.")


if __name__ == "__main__":
    main()
