"""How often `origin`, given only a fix's subject and diff, finds the commit that its author named.

python benchmarks/origins.py GRAPH... [--fixes 150]

The baselines blame the lines that the fix deletes, looking past changes of white space. B-SZZ names
every such commit, and the one with the most lines counts as its first. R-SZZ takes the newest.
"""

import argparse
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from origin_cases import Case, find_cases

from commitkg.graph import Exposure, KnowledgeGraph, Origin
from commitkg.graph.lines.access import tracing
from commitkg.graph.lines.tracing import Deed, Tracer
from commitkg.ingest.live import find_repository

BINS = 10


@dataclass(frozen=True)
class Outcome:
    first: bool
    top_three: bool
    probability: float  # of the first suspect
    b_szz: bool
    b_szz_any: bool
    r_szz: bool
    verdicts: Counter[tuple[Exposure, Exposure]]  # of releases: what was said, and what is true


def blamed(tracer: Tracer, seq: int) -> Counter[int]:
    """How many of the lines that a commit deletes each earlier one wrote."""
    lines = Counter[int]()
    for version in tracer.versions.of_commit(seq):
        before = tracer.versions.before(version)
        if before and version.steps[0].deleted and (text := tracer.text(before)):
            blame = tracer.blame(before)
            for hunk in version.steps[0].ranges:
                for line in range(hunk.old_start, hunk.old_start + hunk.deleted):
                    stops = tracer.history(blame.mark(line), text[line - 1])
                    if stop := next((s for s in stops if s.deed != Deed.REFORMATTED), None):
                        lines[stop.version.seq] += 1
    return lines


def verdicts(found: Origin, culprits: list[int]) -> Counter[tuple[Exposure, Exposure]]:
    truth = replace(found.bug, causes=[{seq: 1.0} for seq in culprits]).releases()
    return Counter(
        (said.state, true.state) for said, true in zip(found.releases, truth, strict=True)
    )


def outcomes(graph: Path, fixes: int) -> list[Outcome]:
    kg = KnowledgeGraph.open(graph)
    repository = find_repository(graph, kg.sources()["id"][0])
    assert repository, f"The repository of {graph} is gone."
    seqs = dict(kg.table("commits").select("sha", "seq").rows())

    def outcome(case: Case) -> Outcome:
        patch = repository.objects.text("diff-tree", "-p", "-M", f"{case.sha}^", case.sha)
        culprits = [seqs[sha] for sha in case.culprits]
        found = kg.origin(diff=patch, message=case.subject) if "\n@@ " in patch else None
        suspects = found.suspects if found else []
        right = [suspect.sha in case.culprits for suspect in suspects]
        with tracing(kg.snapshot, repository) as tracer:
            assert tracer
            lines = blamed(tracer, case.seq)
        return Outcome(
            first=any(right[:1]),
            top_three=any(right[:3]),
            probability=suspects[0].probability if suspects else 0,
            b_szz=any(seq in culprits for seq, _ in lines.most_common(1)),
            b_szz_any=any(seq in culprits for seq in lines),
            r_szz=max(lines, default=None) in culprits,
            verdicts=verdicts(found, culprits) if found else Counter(),
        )

    return [outcome(case) for case in find_cases(kg, fixes)]


def calibration_error(given: np.ndarray, right: np.ndarray) -> float:
    """The mean gap between the first suspect's probability and its share of hits, by tenths."""
    bins = np.minimum(given * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, given - right)).sum() / len(given))


def row(name: str, found: list[Outcome]) -> str:
    columns = ("b_szz", "b_szz_any", "r_szz", "first", "top_three")
    shares = [np.mean([getattr(each, column) for each in found]) for column in columns]
    cells = [name, str(len(found)), *(f"{share:.2f}" for share in shares)]
    given, right = np.array([(each.probability, each.first) for each in found]).T
    # So few fixes would show some error even if every probability were exactly right.
    draws = np.random.default_rng(0).random((200, len(given))) < given
    by_chance = np.mean([calibration_error(given, hits) for hits in draws])
    return f"| {' | '.join(cells)} | {calibration_error(given, right):.2f} ({by_chance:.2f}) |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path, nargs="+")
    parser.add_argument("--fixes", type=int, default=150, help="the newest of each repository")
    options = parser.parse_args()
    print("| | fixes | B-SZZ | B-SZZ, any | R-SZZ | first | top three | calibration (chance) |")
    everything = []
    for graph in options.graphs:
        everything += (found := outcomes(graph, options.fixes))
        print(row(graph.name, found), flush=True)
    print(row("all", everything))
    pairs = sum((each.verdicts for each in everything), Counter())
    for state in (Exposure.AFFECTED, Exposure.NEVER_AFFECTED, Exposure.UNKNOWN):
        said = sum(count for (given, _), count in pairs.items() if given == state)
        print(f"{state}: said of {said:,} releases, and true of {pairs[state, state]:,}")
    wrong = sum(
        (Exposure.NEVER_AFFECTED, Exposure.AFFECTED) in each.verdicts for each in everything
    )
    print(f"{wrong} fixes have an affected release that is called never affected")


if __name__ == "__main__":
    main()
