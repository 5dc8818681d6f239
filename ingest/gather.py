"""Gathering the facts that are not stored yet, in parallel."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from ..graph.errors import CommitkgError
from ..graph.table import TableSet, among
from .executor import Executors, executors
from .layers import Holdings, Layer, Layers
from .layers.commits import CommitLayer
from .layers.diffs import DiffLayer
from .layers.layer import Batch
from .layers.outlines import OutlineLayer
from .plan import GitPlan
from .progress import Progress
from .repository_state import last_scan, note_gaps, store_state
from .schema import Tree
from .sources.git.diffs import Depth
from .sources.source import Source, SourceError
from .store.state import write_state
from .tip_state import scan_tip

__all__ = ["gather"]

_READ_EARLIER = (
    "an earlier commitkg read it, so what this one adds from the code may be missing. "
    "Ingest the repository again to get that."
)


@dataclass(frozen=True)
class _Job:
    stage: str
    batch: Batch
    keep: Callable[[TableSet], None]


def gather(
    graph: Path,
    sources: list[Source],
    opened: list[GitPlan],
    layers: Layers,
    *,
    scheduler: str | None,
    progress: Progress,
) -> Holdings:
    """Complete the facts of all sources, and note what each still lacks.

    The repositories that are `opened` get a new state. The others may be gone, and are asked only
    for essential facts that were lost.
    """
    ids = [plan.source.id for plan in opened]
    trees = [_store_state(graph, plan) for plan in opened]
    commits, outlines = layers[CommitLayer], layers[OutlineLayer]
    held = Holdings(graph, sources, pl.DataFrame())
    with executors(scheduler, diffs=sum(map(_new_diffs, opened))) as pools:
        reading_commits = _layer_jobs(commits, held, ids, pools)
        # The tips need no commits, so the other cores work on them meanwhile.
        jobs = [
            _scan_job(graph, plan, tree, pools)
            for plan, tree in zip(opened, trees, strict=True)
            if tree.height
        ]
        jobs += _layer_jobs(outlines, held, ids, pools)
        _finish(reading_commits, progress, {})
        held = commits.with_records(held)
        for layer in layers:
            if layer not in (commits, outlines) and not layer.AFTER:
                jobs += _layer_jobs(layer, held, ids, pools)
        later = {
            layer.AFTER.STAGE: partial(_layer_jobs, layer, held, ids, pools)
            for layer in layers
            if layer.AFTER
        }
        _finish(jobs, progress, later)

    partly_read = layers[DiffLayer].parts.index("depth").filter(pl.col("depth") < Depth.LINES)
    depths = held.records.select("source", "key").join(partly_read, on="key")
    for plan in opened:
        note_gaps(plan, depths.filter(source=plan.source.id))
    for source, note in outlines.notes(held):
        if source in ids:
            opened[ids.index(source)].source.notes.append(note)
    if len(opened) < len(held.repositories):
        _note_stale(held, layers, ids)
    return held


def _store_state(graph: Path, plan: GitPlan) -> Tree:
    with _blaming(plan.source):
        return store_state(graph, plan)


def _new_diffs(plan: GitPlan) -> int:
    """About how many commits of a repository git has to compare line by line."""
    if plan.source.depth < Depth.LINES:
        return 0
    return max(plan.source.commits - (plan.old.commits if plan.old else 0), 0)


def _scan_job(graph: Path, plan: GitPlan, tree: Tree, pools: Executors) -> _Job:
    future = pools.reading.submit(scan_tip, plan.repository.git, tree, last_scan(graph, plan))
    keep = partial(write_state, graph, plan.source)
    return _Job("Scanning the code", Batch(plan.source, 1, future), keep)


def _layer_jobs(layer: Layer, held: Holdings, opened: list[str], pools: Executors) -> list[_Job]:
    rows = layer.lacking(held)
    if layer.NEEDS_REPOSITORY:
        at_hand = among("source", opened)
        lost = pl.col("stale").is_null() & layer.ESSENTIAL
        rows = pl.concat([rows.filter(at_hand), rows.filter(~at_hand, lost)])
    rows = rows.unique("key", keep="first", maintain_order=True)
    batches = layer.submit(rows, held, pools) if rows.height else ()
    return [_Job(layer.STAGE, batch, layer.keep) for batch in batches]


def _finish(
    jobs: list[_Job], progress: Progress, later: dict[str, Callable[[], list[_Job]]]
) -> None:
    """Keep each job's result as it comes, and empty `jobs` so that its memory goes with it.

    Once a stage is complete, the jobs that `later` makes for it are started.
    """
    total, done = Counter[str](), Counter[str]()
    running: dict[Future[TableSet], _Job] = {}
    while jobs or running or later:
        running |= {job.batch.future: job for job in jobs}
        for job in jobs:
            total[job.stage] += job.batch.size
        for stage in dict.fromkeys(job.stage for job in jobs):
            progress(stage, 0, total[stage])
        jobs.clear()
        if complete := [stage for stage in later if done[stage] == total[stage]]:
            jobs += [job for stage in complete for job in later.pop(stage)()]
            continue
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            job = running.pop(future)
            with _blaming(job.batch.source):
                tables = job.batch.result()
            job.keep(tables)
            done[job.stage] += job.batch.size
            progress(job.stage, done[job.stage], total[job.stage])


@contextmanager
def _blaming(source: Source | None) -> Iterator[None]:
    try:
        yield
    except CommitkgError as error:
        raise SourceError(source and source.location, error) from None


def _note_stale(held: Holdings, layers: Layers, opened: list[str]) -> None:
    """Mark the repositories whose facts are behind, so that the next ingest of each reads them."""
    behind = {
        source
        for layer in layers
        if layer.NEEDS_REPOSITORY
        for source in layer.lacking(held).filter(pl.col("stale").fill_null(True))["source"].unique()
    }
    for source in held.repositories:
        if source.id in behind and source.id not in opened:
            source.read_by = ""
            source.notes = list(dict.fromkeys([*source.notes, _READ_EARLIER]))
