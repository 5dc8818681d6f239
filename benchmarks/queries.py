"""Time the saved queries on a graph, beside rdflib's memory store.

    python benchmarks/queries.py GRAPH [--rdflib]

Each parameter is the graph's busiest thing of its kind, so these are the slow cases.
"""

import argparse
import os
import signal
import statistics
import time
from collections.abc import Callable

import polars as pl
import psutil

from commitkg.graph import KnowledgeGraph
from commitkg.graph.snapshot import BASE

PATIENCE = 5.0  # seconds; rdflib joins some queries in an order that takes many minutes


def cpu() -> float:
    """The processor time of this process and its children, living or ended."""
    living = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
    return time.process_time() + sum(os.times()[2:4]) + living


def measure(work: Callable[[], object], clock: Callable[[], float]) -> float:
    """Seconds for one call: the mean of as many as fit in half a second."""
    start, calls, until = clock(), 0, time.perf_counter() + 0.5
    while not calls or time.perf_counter() < until:
        work()
        calls += 1
    return (clock() - start) / calls


def patiently(work: Callable[[], object], clock: Callable[[], float]) -> float:
    """As `measure`, but counting a call that takes longer than PATIENCE as taking just that."""
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    try:
        return measure(work, clock)
    except KeyboardInterrupt:
        if signal.getitimer(signal.ITIMER_PROF)[0]:
            raise
        return PATIENCE
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def busiest_values(kg: KnowledgeGraph) -> dict[str, str]:
    """A value for each parameter of the saved queries."""
    found = {kind: node[0] for kind in kg.kinds() if (node := kg.busiest(kind))}
    if releases := kg.table("changes")["release"].drop_nulls().mode().sort().to_list():
        found["release"] = releases[0]
    values = {kind: BASE + node for kind, node in found.items()}
    changelist = kg.table("commits").select(pl.col("changelist").max()).item()
    return values | {"changelist": changelist or "0"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph")
    parser.add_argument("--rdflib", action="store_true", help="compare with rdflib's memory store")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    options = parser.parse_args()
    clock = cpu if options.cpu else time.perf_counter
    kg = KnowledgeGraph.open(options.graph)
    values, memory, ratios, times = busiest_values(kg), None, [], []
    if options.rdflib:
        import rdflib

        memory = rdflib.Graph() + kg.to_rdflib()
    for name, question in kg.saved_queries().items():
        params = {p.name: values.get(p.name, f"{BASE}absent") for p in question.parameters}
        fresh, start = KnowledgeGraph.open(options.graph), clock()
        rows = len(list(fresh.query(name, params)))  # starts a worker, whose caches are empty
        times.append(clock() - start)
        warm = measure(lambda k=fresh, n=name, p=params: list(k.query(n, p)), clock)
        line = (
            f"{name:22} {rows:6} rows  first {times[-1] * 1000:5.0f} ms  then {warm * 1000:6.1f} ms"
        )
        if memory is not None:
            text = kg.prepare(name, params)
            theirs = patiently(lambda t=text: list(memory.query(t)), clock)
            ratios.append(theirs / warm)
            line += f"   rdflib {theirs * 1000:9.1f} ms {ratios[-1]:7.1f}x"
        print(line, flush=True)
    print(f"slowest first run: {max(times):.3f} s")
    if ratios:
        mean, median = statistics.geometric_mean(ratios), statistics.median(ratios)
        print(f"times as fast as rdflib: geometric mean {mean:.1f}, median {median:.1f}")


if __name__ == "__main__":
    main()
