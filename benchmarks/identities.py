"""Score the merging of identities, with a repository's .mailmap hidden and used as the truth.

    python benchmarks/identities.py [--pairs] REPOSITORY...

The pairs scored are those of HEAD's distinct authors (name and address). A pair is truly one person
if `git shortlog` counts the two under one name. Linking also sees committers and trailers.
"""

import argparse
import re
import time
from collections import defaultdict
from collections.abc import Hashable, Mapping
from itertools import combinations
from pathlib import Path

import networkx as nx
import polars as pl

from commitkg.ingest.config import Config
from commitkg.ingest.link.people.persons import Appearances, link_people
from commitkg.ingest.sources.git.command import Git

Author = tuple[str, str]
FORMAT = "%H%x01%an%x01%ae%x01%aN%x01%cn%x01%ce%x01%(trailers:only,unfold)"
TRAILER = re.compile(r"^([\w-]+-by): *([^<\n]+?) *(?:<([^>\n]*)>)?$", re.MULTILINE | re.IGNORECASE)
COLUMNS = {"commit": str, "seq": int, "role": str, "name": str, "email": str}


def read(repository: Path) -> tuple[pl.DataFrame, dict[Author, str]]:
    """Every appearance as recorded, and each author's name by .mailmap."""
    mailmap = ("-c", "mailmap.blob=HEAD:.mailmap")
    log = Git(repository).run(*mailmap, "log", "-z", "--reverse", f"--format={FORMAT}", "HEAD")
    rows, truth = [], {}
    for seq, record in enumerate(log.decode(errors="replace").split("\0")[:-1]):
        sha, name, email, proper, committer, address, trailers = record.split("\1", 6)
        truth[name, email] = proper
        parts = [("author", name, email), ("committer", committer, address)]
        rows += [(sha, seq, role.lower(), *who) for role, *who in parts + TRAILER.findall(trailers)]
    frame = pl.DataFrame(rows, COLUMNS, orient="row")
    return frame.with_columns(repository=pl.lit(repository.name), sure=True), truth


def baseline(authors: list[Author]) -> dict[Author, int]:
    """The same name or the same address, without regard to case."""
    graph = nx.Graph()
    for author in authors:
        graph.add_node(author)
        graph.add_edges_from((author, part.lower()) for part in author if part)
    parts = enumerate(nx.connected_components(graph))
    return {node: n for n, part in parts for node in part if isinstance(node, tuple)}


def pairs(people: Mapping[Author, Hashable]) -> set[tuple[Author, Author]]:
    members = defaultdict(list)
    for author, person in sorted(people.items()):
        members[person].append(author)
    return {pair for group in members.values() for pair in combinations(group, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--pairs", action="store_true", help="list the false and missed pairs")
    options = parser.parse_args()
    for repository in options.repositories:
        appearances, truth = read(repository)
        start = time.process_time()
        found = link_people(Appearances.of(appearances), mailmaps={}, config=Config())
        linked = appearances.with_columns(person=found.persons)
        seconds = time.process_time() - start
        authors = linked.filter(role="author").select("name", "email", "person").unique()
        ours = pairs({(name, email): person for name, email, person in authors.rows()})
        true = pairs(truth)
        print(f"{repository.name}: {len(truth)} authors, {len(true)} true pairs, ", end="")
        print(f"{appearances.height} appearances linked in {seconds:.2f} s of CPU")
        for method, found in (("baseline", pairs(baseline(list(truth)))), ("commitkg", ours)):
            right = len(found & true)
            print(
                f"  {method}: precision {right / max(len(found), 1):.3f}, "
                f"recall {right / max(len(true), 1):.3f} ({right} of {len(found)} pairs)"
            )
        for kind, listed in (("false", ours - true), ("missed", true - ours)):
            for a, b in sorted(listed) if options.pairs else ():
                print(f"    {kind}: {a[0]} <{a[1]}>  {b[0]} <{b[1]}>")


if __name__ == "__main__":
    main()
