"""Gathering the facts that are not stored yet, in parallel."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import polars as pl

from ..graph.table import among
from .executor import Executors, executors
from .jobs import Job, Jobs, blaming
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
from .sources.source import Source
from .store.state import write_state
from .tip_state import scan_tip

__all__ = ["gathering"]

_READ_EARLIER = (
    "an earlier commitkg read it, so what this one adds from the code may be missing. "
    "Ingest the repository again to get that."
)


@contextmanager
def gathering(
    graph: Path,
    sources: list[Source],
    opened: list[GitPlan],
    layers: Layers,
    *,
    scheduler: str | None,
    progress: Progress,
) -> Iterator[tuple[Holdings, Callable[[], None]]]:
    """Complete the facts of all sources' history. Those of their tips are read meanwhile.

    It yields a function that waits for the tips, and then notes what each source still lacks. The
    repositories that are `opened` get a new state. The others may be gone, and are asked only for
    essential facts that were lost.
    """
    ids = [plan.source.id for plan in opened]
    trees = [_store_state(graph, plan) for plan in opened]
    commits, history, tips = Jobs(), Jobs(), Jobs()
    held = Holdings(graph, sources, pl.DataFrame())
    with executors(scheduler, diffs=sum(map(_new_diffs, opened))) as pools:
        commits.add(_layer_jobs(layers[CommitLayer], held, ids, pools))
        tips.add(
            _scan_job(graph, plan, tree, pools)
            for plan, tree in zip(opened, trees, strict=True)
            if tree.height
        )
        commits.finish(progress)
        held = layers[CommitLayer].with_records(held)
        for layer in layers:
            jobs = tips if layer.AT_TIP else history
            start = partial(_layer_jobs, layer, held, ids, pools)
            if layer.AFTER:
                jobs.add_after(layer.AFTER.STAGE, start)
            elif not isinstance(layer, CommitLayer):
                jobs.add(start())
        with tips.finishing_aside() as finish_tips:
            history.finish(progress)
            _note_history(held, opened, layers)

            def wait_for_tips() -> None:
                finish_tips(progress)
                _note_tips(held, opened, layers)
                progress("Linking", 0, 1)

            yield held, wait_for_tips


def _store_state(graph: Path, plan: GitPlan) -> Tree:
    with blaming(plan.source):
        return store_state(graph, plan)


def _new_diffs(plan: GitPlan) -> int:
    """About how many commits of a repository git has to compare line by line."""
    if plan.source.depth < Depth.LINES:
        return 0
    return max(plan.source.commits - (plan.old.commits if plan.old else 0), 0)


def _scan_job(graph: Path, plan: GitPlan, tree: Tree, pools: Executors) -> Job:
    future = pools.reading.submit(scan_tip, plan.repository.git, tree, last_scan(graph, plan))
    keep = partial(write_state, graph, plan.source)
    return Job("Scanning the code", Batch(plan.source, 1, future), keep)


def _layer_jobs(layer: Layer, held: Holdings, opened: list[str], pools: Executors) -> list[Job]:
    rows = layer.lacking(held)
    if layer.NEEDS_REPOSITORY:
        at_hand = among("source", opened)
        lost = pl.col("stale").is_null() & layer.ESSENTIAL
        rows = pl.concat([rows.filter(at_hand), rows.filter(~at_hand, lost)])
    rows = rows.unique("key", keep="first", maintain_order=True)
    batches = layer.submit(rows, held, pools) if rows.height else ()
    return [Job(layer.STAGE, batch, layer.keep) for batch in batches]


def _note_history(held: Holdings, opened: list[GitPlan], layers: Layers) -> None:
    partly_read = layers[DiffLayer].parts.index("depth").filter(pl.col("depth") < Depth.LINES)
    depths = held.records.select("source", "key").join(partly_read, on="key")
    for plan in opened:
        note_gaps(plan, depths.filter(source=plan.source.id))


def _note_tips(held: Holdings, opened: list[GitPlan], layers: Layers) -> None:
    sources = {plan.source.id: plan.source for plan in opened}
    for source, note in layers[OutlineLayer].notes(held):
        if source in sources:
            sources[source].notes.append(note)
    if len(opened) < len(held.repositories):
        _note_stale(held, layers, list(sources))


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
