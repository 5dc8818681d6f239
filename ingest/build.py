"""Building the next snapshot from sources and facts."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import polars as pl

from ..graph.errors import DamagedSnapshotError
from ..graph.rdf.store import load_store, update_store
from ..graph.schema import Tables
from ..graph.snapshot import Snapshot
from .config import Config
from .gather import Layers, gather, layers
from .link.facts import Facts
from .link.tables import link
from .plan import GitPlan, TextPlan
from .run import Progress
from .sources.git.command import GitError
from .sources.git.objects import read_likeness
from .sources.git.source import GitSource
from .sources.source import Source
from .sources.texts.source import TextSource
from .store.facts import DamagedFactsError, Layer
from .store.folder import sweep
from .store.state import read_state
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
    facts: Layers
    keys: pl.Series

    def tidy(self, forget: bool) -> None:
        """Once the snapshot is current. With `forget`, delete all that no source needs any more."""
        facts, graph = self.facts, self.snapshot.parent.parent
        every = (facts.commits, facts.diffs, facts.mentions, facts.likeness)
        sweep(graph / "facts", {layer.path.name for layer in every})
        for layer in every:
            layer.tidy(self.keys if forget and layer is not facts.likeness else None)
        if forget:
            sweep(
                graph / "clones",
                {Path(s.objects).name for s in self.sources if isinstance(s, GitSource)},
            )


def build(
    graph: Path,
    known: list[Source],
    plans: list[GitPlan | TextPlan],
    config: Config,
    *,
    previous: Snapshot | None,
    reuse: bool,
    scheduler: str | None,
    progress: Progress,
) -> Built:
    """With `reuse`, the previous snapshot was made the same way, and its store can be patched."""
    in_git = [plan for plan in plans if isinstance(plan, GitPlan)]
    opened = [
        replace(p, source=replace(p.source)) for p in in_git if not (reuse and p.source.state)
    ]
    named = {
        s.name: read_again(graph, s) if isinstance(s, TextSource) and not reuse else s
        for s in known
    }
    named |= {plan.source.name: plan.source for plan in opened}
    around = {folder for plan in in_git for folder in Path(plan.source.location or "").parents}
    texts = [plan for plan in plans if isinstance(plan, TextPlan)]
    sources, notes = keep_texts(graph, list(named.values()), texts, folders_used=around)
    sources.sort(key=lambda source: source.name)

    facts = layers(graph, config)
    while True:
        try:
            records = gather(
                graph, sources, opened, facts, config, scheduler=scheduler, progress=progress
            )
            progress("Linking", 0, 1)
            linked = link(_load(graph, sources, records, facts), config)
            tables = {table.NAME: rows for table, rows in linked.items()}
            progress("Linking", 1, 1)
            break
        except DamagedFactsError:
            continue

    snapshot = graph / "snapshots" / str(time.time_ns())
    snapshot.mkdir(parents=True)
    progress("Storing the graph", 0, 1)
    with ThreadPoolExecutor(1) as thread:
        written = thread.submit(_write_tables, snapshot, tables)
        if not (previous and reuse and update_store(previous, tables, snapshot / "rdf")):
            load_store(tables, snapshot / "rdf", partial(progress, "Storing the graph"))
        written.result()
    progress("Storing the graph", 1, 1)

    now = tables["commits"]["id"]
    try:
        before = previous.table("commits", "id")["id"] if previous else now.clear()
    except DamagedSnapshotError:
        before = now.clear()
    kept = int(now.is_in(before.implode()).sum())
    return Built(
        snapshot,
        sources,
        len(now),
        len(now) - kept,
        len(before) - kept,
        notes,
        facts,
        records["key"],
    )


def _write_tables(snapshot: Path, tables: Tables) -> None:
    for name, table in tables.items():
        table.write_parquet(snapshot / f"{name}.parquet", compression="lz4", statistics=False)


def _load(graph: Path, sources: list[Source], records: pl.DataFrame, facts: Layers) -> Facts:
    in_text = [source for source in sources if isinstance(source, TextSource)]
    in_git = [source for source in sources if isinstance(source, GitSource)]
    diffs = facts.diffs.read(records.filter(~pl.col("text"))["key"])
    for name in ("edits", "definitions", "functions"):
        diffs[name] = pl.concat([diffs[name], read_state(graph, in_text, name)], how="diagonal")
    return Facts(
        sources=sources,
        records=records,
        **facts.mentions.read(records["key"]),
        **diffs,
        **{name: read_state(graph, in_git, name) for name in ("refs", "tree", "tip")},
        contributors=read_state(graph, in_text, "contributors"),
        likeness=partial(_likeness, in_git, facts.likeness),
    )


def _likeness(sources: list[GitSource], layer: Layer, pairs: pl.DataFrame) -> pl.DataFrame:
    """Only linking knows which contents need comparing. Each answer is then kept as a fact."""
    for source in sources:
        missing = layer.missing(pairs.filter(repository=source.id).drop_nulls("key"))["key"]
        if len(missing):
            with suppress(GitError):  # a blobless clone, or one that is no longer there
                layer.append({"likeness": read_likeness(source.git, missing.to_list())})
    return pairs.join(layer.read(pairs["key"])["likeness"], on="key", how="left")
