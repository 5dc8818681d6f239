"""Building the next snapshot from sources and facts."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import polars as pl

from ..graph.collector import collector_paused
from ..graph.errors import DamagedSnapshotError
from ..graph.folder import SEARCH_INDEX, next_number
from ..graph.impact_tables import impact_tables
from ..graph.rdf.store import StoreWriter
from ..graph.schema import Commits
from ..graph.search.indexing import write_index
from ..graph.snapshot import Snapshot
from ..graph.table import Table, TableSet
from ..graph.version import code_stamp
from .gather import gather
from .layers import LAYERS, Holdings, Layers
from .layers.commits import CommitLayer
from .layers.likeness import LikenessLayer
from .link.earlier import Earlier
from .link.facts import Facts
from .link.tables import link
from .plan import GitPlan, Plan
from .progress import Progress
from .schema import Records
from .sources.source import Source
from .sources.texts.source import TextSource
from .store.parts import DamagedFactsError
from .store.settings import Settings
from .store.state import STATE_TABLES
from .store.texts import keep_texts, read_again

__all__ = ["Built", "build"]


@dataclass(frozen=True)
class Built:
    snapshot: Path
    sources: list[Source]
    commits: int
    new: int
    dropped: int
    notes: list[str]


def build(
    graph: Path,
    known: list[Source],
    plan: Plan,
    settings: Settings,
    *,
    previous: Snapshot | None,
    reuse: bool,
    scheduler: str | None,
    progress: Progress,
) -> Built:
    """With `reuse`, the previous snapshot was made the same way, so parts of it are kept."""
    opened = [each for each in plan.repositories if each.source is not each.old]
    sources, notes = _next_sources(graph, known, plan, opened)
    earlier = Earlier(previous if reuse and not any(map(_loses_mailmap_entry, opened)) else None)

    def read_facts() -> Facts:
        layers = Layers(LAYERS, graph, settings)
        held = gather(graph, sources, opened, layers, scheduler=scheduler, progress=progress)
        progress("Linking", 0, 1)
        return _load(held, layers)

    while True:
        try:
            # Only linking holds the facts, so that it can free each table that has served.
            linked = link(read_facts(), settings.config, earlier)
            with collector_paused():
                snapshot, tables = _write_snapshot(graph, linked, earlier, progress)
            break
        except DamagedFactsError:
            continue

    now, before = tables[Commits]["id"], _commits_of(previous)
    kept = int(now.is_in(before.implode()).sum())
    return Built(snapshot, sources, len(now), len(now) - kept, len(before) - kept, notes)


def _next_sources(
    graph: Path, known: list[Source], plan: Plan, opened: list[GitPlan]
) -> tuple[list[Source], list[str]]:
    """The sources as they will be, and notes on skipped files. The known ones are not changed."""
    named: dict[str, Source] = {}
    for source in known:
        if isinstance(source, TextSource) and source.read_by != code_stamp():
            source = read_again(graph, source)
        named[source.name] = replace(source)
    named |= {each.source.name: each.source for each in opened}
    places = [Path(each.source.location or "") for each in plan.repositories]
    around = {folder for place in places for folder in place.parents}
    sources, notes = keep_texts(graph, list(named.values()), plan.texts, folders_used=around)
    return sorted(sources, key=lambda source: source.name), notes


def _loses_mailmap_entry(plan: GitPlan) -> bool:
    """A name that only that entry gave would stay in a patched store."""
    before = plan.old.mailmap.splitlines() if plan.old else []
    return not set(before) <= set(plan.source.mailmap.splitlines())


def _load(held: Holdings, layers: Layers) -> Facts:
    in_states = {table for tables in STATE_TABLES.values() for table in tables} - {Records}
    tables: dict[type[Table], pl.DataFrame] = {table: held.state(table) for table in in_states}
    for layer in layers:
        if not isinstance(layer, CommitLayer):
            linked = [table for table in layer.TABLES if table not in layer.UNLINKED]
            for table, rows in layer.parts.read(layer.keys(held)["key"], *linked).items():
                frames = [rows, tables[table]] if table in tables else [rows]
                tables[table] = pl.concat(frames, how="diagonal")
    likeness = partial(layers[LikenessLayer].compare, held.repositories)
    return Facts(held.sources, tables | {Records: held.records}, likeness)


def _write_snapshot(
    graph: Path, linked: Iterator[TableSet], earlier: Earlier, progress: Progress
) -> tuple[Path, TableSet]:
    """Store the tables as they are linked. Returns the snapshot's folder, and all its tables."""
    snapshot = graph / "snapshots" / str(next_number(graph / "snapshots"))
    snapshot.mkdir(parents=True)
    tables, jobs = TableSet({}), []
    with ThreadPoolExecutor(2) as aside, StoreWriter(snapshot / "rdf", earlier.snapshot) as store:
        for some in linked:
            tables |= some
            jobs.append(aside.submit(_write_tables, snapshot, some))
            store.add(some)
        progress("Linking", 1, 1)
        progress("Storing the graph", 0, 1)
        jobs.append(aside.submit(write_index, tables, snapshot / SEARCH_INDEX, earlier.snapshot))
        jobs.append(aside.submit(_write_impact_tables, snapshot, tables, earlier))
        jobs.append(aside.submit(earlier.save, snapshot))
        store.finish(partial(progress, "Storing the graph"))
        for job in jobs:
            job.result()
    progress("Storing the graph", 1, 1)
    return snapshot, tables


def _write_impact_tables(snapshot: Path, tables: TableSet, earlier: Earlier) -> None:
    _write_tables(snapshot, impact_tables(tables, lambda table: earlier[table]))


def _write_tables(snapshot: Path, tables: TableSet) -> None:
    for table, rows in tables.items():
        rows.write_parquet(snapshot / f"{table.NAME}.parquet", compression="lz4", statistics=False)


def _commits_of(snapshot: Snapshot | None) -> pl.Series:
    try:
        return (snapshot.table(Commits, "id") if snapshot else Commits.empty())["id"]
    except DamagedSnapshotError:
        return Commits.empty()["id"]
