"""Gathering the facts that are not stored yet, in parallel."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, as_completed
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from ..graph.schema import conform, empty
from . import code, language
from .config import Config
from .executor import executor
from .facts import Layer
from .git.command import Git
from .git.diffs import DIFF_TABLES, Depth, read_diffs
from .git.objects import LIKENESS, TREE, read_commits, read_tip, read_tree
from .git.repository import Repository
from .run import Progress
from .schema import COMMITS, KINDS, MENTIONS
from .sources import Source
from .state import read_state, write_state

__all__ = ["Layers", "gather", "layers", "objects_of"]

Tables = dict[str, pl.DataFrame]

MAX_BATCH = 4000  # commits; bounds a worker's memory, and what a killed run loses
MAX_MESSAGES = 20_000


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
    work: Callable[[], Tables]  # runs anywhere
    keep: Callable[[Tables], None]  # runs here


def layers(graph: Path, config: Config) -> Layers:
    facts = graph / "facts"
    extractor = f"mentions-{language.VERSION}-{config.extraction_stamp()}"
    return Layers(
        Layer(facts / "commits", {"commits": COMMITS}),
        Layer(facts / "diffs", DIFF_TABLES),
        Layer(facts / extractor, {"kinds": KINDS, "mentions": MENTIONS}),
        Layer(facts / "likeness", {"likeness": LIKENESS}),
    )


def gather(
    graph: Path,
    sources: list[Source],
    opened: dict[str, Repository],
    facts: Layers,
    config: Config,
    *,
    scheduler: str | None,
    progress: Progress,
) -> pl.DataFrame:
    """Complete the facts of all sources, and return their commits with `source` and `text`.

    The repositories that are `opened`, by their source's name, get a new state.
    """
    jobs: list[_Job] = []
    for source in sources:
        if source.name in opened:
            jobs += _start_state(graph, source, opened[source.name])
    records = _read_records(graph, sources, facts, progress)
    unread = records.select("key", "message").filter(
        pl.col("key").is_in(facts.mentions.missing(records["key"]).implode())
    )
    unread = unread.unique("key", maintain_order=True)
    wanted = _unread_diffs(records, sources, opened, facts)
    size = max(unread.height, sum(rows.height for _, _, rows in wanted))
    with executor(scheduler, size) as (pool, workers):
        # The longest jobs start first, so that all workers end together.
        jobs = [*_message_jobs(unread, facts, config), *jobs, *_diff_jobs(wanted, workers, facts)]
        _run(pool, jobs, progress)
    depths = facts.diffs.keys()
    for source in sources:
        if source.name in opened:
            _note_gaps(
                source, opened[source.name], records.filter(source=source.id).join(depths, on="key")
            )
    return records


def _start_state(graph: Path, source: Source, repository: Repository) -> list[_Job]:
    """Write what the repository holds now. Scanning its tip is left as a job."""
    source.start_state(graph)
    history = repository.history()
    source.commits = len(history)
    refs = [(ref.kind, ref.name, ref.sha, ref is repository.refs[0]) for ref in repository.refs]
    refs = pl.DataFrame(refs, schema=["kind", "name", "sha", "main"], orient="row").cast(
        {"sha": pl.String}
    )
    order = pl.DataFrame({"key": history}, schema={"key": pl.String})
    tree = (
        read_tree(repository.git, repository.tips[0])
        if history and repository.omits != "tree"
        else empty(TREE)
    )
    write_state(
        graph,
        source,
        {
            "order": order,
            "refs": refs.join(
                order, left_on="sha", right_on="key", how="semi", maintain_order="left"
            ),
            "tree": tree,
            "tip": empty(code.TIP),
        },
    )
    if _depth(source, repository) < Depth.LINES or tree.is_empty():
        return []
    return [
        _Job(
            "Scanning the code",
            1,
            partial(_tip, repository.git, tree),
            partial(write_state, graph, source),
        )
    ]


def _tip(git: Git, tree: pl.DataFrame) -> Tables:
    return {"tip": read_tip(git, tree)}


def _read_records(
    graph: Path, sources: list[Source], facts: Layers, progress: Progress
) -> pl.DataFrame:
    in_git = [source for source in sources if not source.is_text]
    order = read_state(graph, in_git, "order")
    missing = order.filter(pl.col("key").is_in(facts.commits.missing(order["key"]).implode()))
    missing, done = missing.unique("key", keep="first", maintain_order=True), 0
    for source in in_git:
        for batch in missing.filter(source=source.id).iter_slices(5 * MAX_MESSAGES):
            progress("Reading commits", done, missing.height)
            facts.commits.append(
                {"commits": read_commits(objects_of(source), batch["key"].to_list())}
            )
            progress("Reading commits", done := done + batch.height, missing.height)
    commits = order.join(
        facts.commits.read(order["key"])["commits"], on="key", maintain_order="left"
    )
    in_text = read_state(graph, [source for source in sources if source.is_text], "commits")
    return pl.concat(
        conform(rows, COMMITS | {"source": pl.String}).with_columns(text=text)
        for rows, text in ((commits, False), (in_text, True))
    )


def objects_of(source: Source) -> Git:
    return Git(Path(source.objects or ""), objects_only=True)


def _depth(source: Source, repository: Repository) -> Depth:
    if repository.omits:
        return Depth.NOTHING if repository.omits == "tree" else Depth.NAMES
    return Depth.LINES if source.diffs else Depth.RENAMES


def _unread_diffs(
    records: pl.DataFrame, sources: list[Source], opened: dict[str, Repository], facts: Layers
) -> list[tuple[Git, Depth, pl.DataFrame]]:
    """For each opened repository, the commits whose changes have not been read as far as wanted."""
    known, wanted = facts.diffs.keys(), []
    for source in sources:
        if repository := opened.get(source.name):
            depth = _depth(source, repository)
            stale = (pl.col("version") != code.VERSION) & (depth == Depth.LINES)
            enough = known.filter(pl.col("depth") >= depth, ~stale.fill_null(False))
            rows = records.filter(source=source.id).select(
                "key", merge=pl.col("parents").list.len() > 1
            )
            # git shows a shallow clone's oldest commits as adding every file.
            rows = rows.filter(~pl.col("key").is_in(repository.boundary))
            rows = rows.join(enough, on="key", how="anti", maintain_order="left")
            wanted.append((repository.git, depth, rows))
            known = pl.concat(
                [known, rows.select("key", depth=pl.lit(depth, pl.Int8))], how="diagonal"
            )
    return wanted


def _message_jobs(unread: pl.DataFrame, facts: Layers, config: Config) -> Iterator[_Job]:
    # Each worker that takes one must import spaCy first, so there are as few as will do.
    for batch in unread.iter_slices(MAX_MESSAGES):
        yield _Job(
            "Reading messages",
            batch.height,
            partial(language.extract_facts, batch, config),
            facts.mentions.append,
        )


def _diff_jobs(
    wanted: list[tuple[Git, Depth, pl.DataFrame]], workers: int, facts: Layers
) -> Iterator[_Job]:
    left = sum(rows.height for _, _, rows in wanted)
    for git, depth, rows in wanted:
        rows = rows.reverse()  # git stores the newest content whole, and older as differences
        while rows.height:
            size = min(max(left // (2 * workers), 500), MAX_BATCH)
            batch, rows, left = rows.head(size), rows.slice(size), left - size
            commits, merges = (
                batch.filter(merge=merge)["key"].to_list() for merge in (False, True)
            )
            yield _Job(
                "Reading changes",
                batch.height,
                partial(read_diffs, git, commits, merges, depth),
                facts.diffs.append,
            )


def _run(pool: Executor, jobs: list[_Job], progress: Progress) -> None:
    total, done = Counter[str](), Counter[str]()
    running: dict[Future[Tables], _Job] = {}
    for job in jobs:
        running[pool.submit(job.work)] = job
        total[job.stage] += job.size
    for stage in total:
        progress(stage, 0, total[stage])
    for future in as_completed(running):
        job = running.pop(future)
        job.keep(future.result())
        done[job.stage] += job.size
        progress(job.stage, done[job.stage], total[job.stage])


def _note_gaps(source: Source, repository: Repository, depths: pl.DataFrame) -> None:
    source.notes = [] if source.commits else ["it has no commits yet."]
    if repository.boundary:
        source.notes.append(
            "a shallow clone, so older history and the changes of its oldest commits are missing. "
            "`git fetch --unshallow` brings them."
        )
    if repository.omits:
        lacks = "diffs are missing" if repository.omits == "blob" else "files and diffs are missing"
        source.notes.append(f"a partial clone, so {lacks}. Ingest a full clone to get them.")
    short = depths.filter(pl.col("depth") < _depth(source, repository))["key"]
    source.incomplete = not short.is_empty()
    if source.incomplete:
        source.notes.append(
            f"objects are missing, so {len(short):,} of its commits have no diff, such as {short[0][:10]}."
        )
