"""Gathering the facts that are not stored yet, in parallel."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, as_completed
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from ..graph.schema import Tables
from ..graph.table import conform
from . import code, language
from .config import Config
from .executor import Executors, executors
from .plan import GitPlan
from .run import Progress
from .schema import Entities, Likeness, MessageKinds, Records, Tip, Tree
from .sources.git.command import Git
from .sources.git.diffs import DIFF_TABLES, Depth, read_diffs
from .sources.git.objects import read_commits, read_tip, read_tree
from .sources.git.source import GitSource
from .sources.source import Source
from .sources.texts.source import TextSource
from .store.facts import Layer
from .store.sources import start_state
from .store.state import read_state, write_state

__all__ = ["Layers", "gather", "layers"]

MIN_BATCH = 800
MAX_BATCH = 6000  # commits; bounds a worker's memory, and what a killed run loses
MAX_MESSAGES = 5000
MAX_HEADERS = 25_000


@dataclass(frozen=True)
class Layers:
    commits: Layer
    diffs: Layer
    mentions: Layer
    likeness: Layer


@dataclass(frozen=True)
class _Job:
    stage: str
    size: int
    future: Future[Tables]
    keep: Callable[[Tables], None]


def layers(graph: Path, config: Config) -> Layers:
    facts = graph / "facts"
    extractor = f"mentions-{language.VERSION}-{config.extraction_stamp()}"
    return Layers(
        Layer(facts / "commits", {"commits": Records.COLUMNS}),
        Layer(facts / "diffs", {table.NAME: table.COLUMNS for table in DIFF_TABLES}),
        Layer(facts / extractor, {"kinds": MessageKinds.COLUMNS, "mentions": Entities.COLUMNS}),
        Layer(facts / "likeness", {"likeness": Likeness.COLUMNS}),
    )


def gather(
    graph: Path,
    sources: list[Source],
    opened: list[GitPlan],
    facts: Layers,
    config: Config,
    *,
    scheduler: str | None,
    progress: Progress,
) -> pl.DataFrame:
    """Complete the facts of all sources, and return their commits with `source` and `text`.

    The repositories that are `opened` get a new state.
    """
    busy = any(_depth(plan) == Depth.LINES for plan in opened)
    with executors(scheduler, git_is_busy=busy) as pools:
        jobs = [job for plan in opened for job in _start_state(graph, plan, pools.reading)]
        records = _read_records(graph, sources, facts, pools.reading, progress)
        jobs += _diff_jobs(_unread_diffs(records, sources, opened, facts), pools, facts)
        unread = facts.mentions.missing(records.select("key", "message"))
        pool, workers = pools.extracting(unread.height)
        for batch in unread.iter_slices(min(unread.height // workers + 1, MAX_MESSAGES)):
            future = pool.submit(language.extract_facts, batch, config)
            jobs.append(_Job("Reading messages", batch.height, future, facts.mentions.append))
        _finish(jobs, progress)
    depths = facts.diffs.keys()
    for plan in opened:
        _note_gaps(
            plan,
            records.select("source", "key").filter(source=plan.source.id).join(depths, on="key"),
        )
    return records


def _start_state(graph: Path, plan: GitPlan, pool: Executor) -> list[_Job]:
    """Write what the repository holds now. Scanning its tip is left as a job."""
    source, repository, old = plan.source, plan.repository, plan.old
    source.depth, source.boundary = int(_depth(plan)), repository.boundary
    tree, jobs = Tree.empty(), []
    if repository.tips and repository.omits != "tree":
        tree = read_tree(repository.git, repository.tips[0])
    if _depth(plan) == Depth.LINES and tree.height:
        future = pool.submit(_tip, repository.git, tree)
        jobs.append(_Job("Scanning the code", 1, future, partial(write_state, graph, source)))
    if old and old.tips and source.tips and repository.reaches(old.tips):
        history = [
            *read_state(graph, [old], "order")["key"].to_list(),
            *repository.history(less=old.tips),
        ]
    else:
        history = repository.history()
    source.commits, reached = len(history), set(history)
    refs = [
        (r.kind, r.name, r.sha, r is repository.refs[0])
        for r in repository.refs
        if r.sha in reached
    ]
    start_state(graph, source)
    tables = {
        "order": pl.DataFrame({"key": history}),
        "refs": pl.DataFrame(refs, schema=["kind", "name", "sha", "main"], orient="row"),
        "tree": tree,
        "tip": Tip.empty(),
    }
    write_state(graph, source, tables)
    return jobs


def _headers(git: Git, shas: list[str]) -> Tables:
    return {"commits": read_commits(git, shas)}


def _diffs(git: Git, commits: list[str], merges: list[str], depth: Depth) -> Tables:
    return {table.NAME: rows for table, rows in read_diffs(git, commits, merges, depth).items()}


def _tip(git: Git, tree: Tree) -> Tables:
    return {"tip": read_tip(git, tree)}


def _read_records(
    graph: Path, sources: list[Source], facts: Layers, pool: Executor, progress: Progress
) -> pl.DataFrame:
    in_git = [source for source in sources if isinstance(source, GitSource)]
    order = read_state(graph, in_git, "order")
    missing, jobs = facts.commits.missing(order), []
    for source in in_git:
        for shas in missing.filter(source=source.id).iter_slices(MAX_HEADERS):
            future = pool.submit(_headers, source.git, shas["key"].to_list())
            jobs.append(_Job("Reading commits", shas.height, future, facts.commits.append))
    _finish(jobs, progress)
    commits = order.join(
        facts.commits.read(order["key"])["commits"], on="key", maintain_order="left"
    )
    in_text = read_state(
        graph, [source for source in sources if isinstance(source, TextSource)], "commits"
    )
    return pl.concat(
        conform(rows, Records.COLUMNS | {"source": pl.String}).with_columns(text=text)
        for rows, text in ((commits, False), (in_text, True))
    )


def _depth(plan: GitPlan) -> Depth:
    if plan.repository.omits:
        return Depth.NOTHING if plan.repository.omits == "tree" else Depth.NAMES
    return Depth.LINES if plan.source.diffs else Depth.RENAMES


def _unread_diffs(
    records: pl.DataFrame, sources: list[Source], opened: list[GitPlan], facts: Layers
) -> list[tuple[GitSource, pl.DataFrame]]:
    """For each repository, the commits whose changes have not been read as far as wanted.

    One that is not opened lacks only what a damaged part of the facts took with it.
    """
    known, wanted = facts.diffs.keys(), []
    commits = records.select("source", "key", merge=pl.col("parents").list.len() > 1)
    fresh = {plan.source.name for plan in opened}
    for source in (source for source in sources if isinstance(source, GitSource)):
        depth, enough = source.depth, known
        if source.name in fresh:
            stale = (pl.col("version") != code.VERSION) & (depth == Depth.LINES)
            enough = known.filter(pl.col("depth") >= depth, ~stale.fill_null(False))
        # git shows a shallow clone's oldest commits as adding every file.
        rows = commits.filter(~pl.col("key").is_in(source.boundary), source=source.id)
        rows = rows.join(enough, on="key", how="anti", maintain_order="left")
        wanted.append((source, rows))
        known = pl.concat([known, rows.select("key", depth=pl.lit(depth, pl.Int8))], how="diagonal")
    return wanted


def _diff_jobs(
    wanted: list[tuple[GitSource, pl.DataFrame]], pools: Executors, facts: Layers
) -> Iterator[_Job]:
    """Batches that shrink towards the end, so that all readers finish together."""
    left = sum(rows.height for _, rows in wanted)
    for source, rows in wanted:
        rows = rows.reverse()  # git stores the newest content whole, and older as differences
        while rows.height:
            size = min(max(left // (2 * pools.readers), MIN_BATCH), MAX_BATCH)
            batch, rows, left = rows.head(size), rows.slice(size), left - size
            commits, merges = (
                batch.filter(merge=merge)["key"].to_list() for merge in (False, True)
            )
            future = pools.reading.submit(_diffs, source.git, commits, merges, Depth(source.depth))
            yield _Job("Reading changes", batch.height, future, facts.diffs.append)


def _finish(jobs: list[_Job], progress: Progress) -> None:
    """Keep each job's result as it comes, and empty `jobs` so that its memory goes with it."""
    total, done = Counter[str](), Counter[str]()
    running = {job.future: job for job in jobs}
    for job in jobs:
        total[job.stage] += job.size
    jobs.clear()
    for stage in total:
        progress(stage, 0, total[stage])
    for future in as_completed(running):
        job = running.pop(future)
        job.keep(future.result())
        done[job.stage] += job.size
        progress(job.stage, done[job.stage], total[job.stage])


def _note_gaps(plan: GitPlan, depths: pl.DataFrame) -> None:
    source, repository = plan.source, plan.repository
    source.notes = [] if source.commits else ["it has no commits yet."]
    if repository.boundary:
        source.notes.append(
            "a shallow clone, so older history and the changes of its oldest commits are missing. "
            "`git fetch --unshallow` brings them."
        )
    if repository.omits:
        lacks = "diffs are missing" if repository.omits == "blob" else "files and diffs are missing"
        source.notes.append(f"a partial clone, so {lacks}. Ingest a full clone to get them.")
    short = depths.filter(pl.col("depth") < _depth(plan))["key"].sort()
    source.incomplete = not short.is_empty()
    if source.incomplete:
        source.notes.append(
            f"objects are missing, so there is no diff for {len(short):,} of its commits, "
            f"such as {short[0][:10]}."
        )
