"""Building the next snapshot from sources and facts."""

from collections.abc import Callable, Iterable, Iterator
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
from ..graph.snapshot import Snapshot, write_table
from ..graph.table import Table, TableSet
from ..graph.version import code_stamp
from .forget import keep_only
from .gather import gathering
from .layers import LAYERS, Holdings, Layer, Layers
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
from .tip_state import SCANNED

__all__ = ["Built", "build"]

_Tables = dict[type[Table], pl.DataFrame]


@dataclass(frozen=True)
class Built:
    snapshot: Path
    sources: list[Source]
    commits: int
    new: int
    dropped: int
    notes: list[str]
    forget: Callable[[], None]  # deletes the facts that only the last snapshot needed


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

    while True:
        layers = Layers(LAYERS, graph, settings)
        reading = gathering(graph, sources, opened, layers, scheduler=scheduler, progress=progress)
        try:
            with reading as (held, wait_for_tips), collector_paused():
                progress("Linking", 0, 1)
                # Only linking holds the facts, so that it can free each table that has served.
                linked = link(_facts(held, layers, wait_for_tips), settings.config, earlier)
                snapshot, tables = _write_snapshot(graph, linked, earlier, progress)
            break
        except DamagedFactsError:
            continue

    now, before = tables[Commits]["id"], _commits_of(previous)
    kept = int(now.is_in(before.implode()).sum())
    forget = partial(keep_only, held, layers)
    return Built(snapshot, sources, len(now), len(now) - kept, len(before) - kept, notes, forget)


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


def _facts(held: Holdings, layers: Layers, wait_for_tips: Callable[[], None]) -> Facts:
    in_states = {table for tables in STATE_TABLES.values() for table in tables} - {Records}
    others = [layer for layer in layers if not isinstance(layer, CommitLayer)]

    def read_tips() -> _Tables:
        wait_for_tips()
        return _load(held, SCANNED, [layer for layer in others if layer.AT_TIP])

    tables = _load(held, in_states - {*SCANNED}, [layer for layer in others if not layer.AT_TIP])
    tables[Records] = held.records
    held.release_records()
    layers[CommitLayer].parts.release()
    likeness = partial(layers[LikenessLayer].compare, held.repositories)
    return Facts(held.sources, tables, likeness, read_tips)


def _load(held: Holdings, in_states: Iterable[type[Table]], layers: list[Layer]) -> _Tables:
    tables: _Tables = {table: held.state(table) for table in in_states}
    for layer in layers:
        linked = [table for table in layer.TABLES if table not in layer.UNLINKED]
        for table, rows in layer.parts.read(layer.keys(held)["key"], *linked).items():
            frames = [rows, tables[table]] if table in tables else [rows]
            tables[table] = pl.concat(frames, how="diagonal")
        layer.parts.release()
    return tables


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
            if Commits in some:  # only the nodes are still to come
                index = snapshot / SEARCH_INDEX
                jobs.append(aside.submit(write_index, tables, index, earlier.snapshot))
                jobs.append(aside.submit(_write_impact_tables, snapshot, tables, earlier))
        progress("Linking", 1, 1)
        progress("Storing the graph", 0, 1)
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
        write_table(snapshot / f"{table.NAME}.parquet", rows)


def _commits_of(snapshot: Snapshot | None) -> pl.Series:
    try:
        return (snapshot.table(Commits, "id") if snapshot else Commits.empty())["id"]
    except DamagedSnapshotError:
        return Commits.empty()["id"]
