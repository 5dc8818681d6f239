"""`ingest` and `sources`."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...graph import DamagedSnapshotError, Report, Section
from ..render import Format, count, emit
from ..text import plain
from .options import GRAPH, Graph

if TYPE_CHECKING:
    from ...ingest import Progress, Summary

__all__ = ["ingest", "repair", "run_ingest", "showing_progress", "sources"]


def ingest(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            help="A repository's path or URL, a text file, a folder of them, or -.",
            show_default=False,
        ),
    ] = None,
    rev: Annotated[
        list[str] | None,
        typer.Option(
            help="Read only what this reaches. Repeat it for more; the first is the main line."
        ),
    ] = None,
    diffs: Annotated[
        bool, typer.Option(help="Read diffs for lines, functions, flags and APIs.")
    ] = True,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Make the graph anew from its stored facts.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read on this Dask cluster.")
    ] = None,
    graph: Graph = GRAPH,
) -> None:
    """Add or update sources. With none named, update all that the graph has."""
    run_ingest(
        sources or [], graph, revs=rev or (), diffs=diffs, rebuild=rebuild, scheduler=scheduler
    )


def sources(
    remove: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Take a source out and delete its facts."),
    ] = None,
    format: Format = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """List the graph's sources, or remove some."""
    from ...ingest import list_sources, remove_sources

    if remove:
        _report(remove_sources(remove, graph), graph)
        return
    import polars as pl

    rows = [
        {
            "name": source.name,
            "format": source.format,
            "commits": source.commits,
            "location": source.location and _text(source.location),
            "notes": " ".join(source.notes),
            "options": _text(source.options),
        }
        for source in list_sources(graph)
    ]
    columns = ["name", "format", "commits", "location", "notes", "options"]
    table = pl.DataFrame(rows, schema=columns, infer_schema_length=None)
    emit(Report(f"The graph in {graph}", sections=[Section("Sources", table)]), format)


def run_ingest(sources: Sequence[str], graph: Path, **options: Any) -> None:
    """Ingest, with progress and a summary on standard error."""
    from ...ingest import ingest

    with showing_progress() as progress:
        summary = ingest(sources, graph, progress=progress, **options)
    _report(summary, graph)
    if summary.failed:
        raise typer.Exit(1)


def repair(error: DamagedSnapshotError) -> None:
    """Rebuild the graph that a command found damaged."""
    from ...ingest import ingest

    cause = plain(str(error.cause))
    print(f"The graph is damaged ({cause}). Rebuilding it from its facts.", file=sys.stderr)
    with showing_progress() as progress:
        ingest(graph=error.graph, rebuild=True, progress=progress)


def _text(path: str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


def _report(summary: "Summary", graph: Path) -> None:
    for note in summary.notes:
        print(plain(note), file=sys.stderr)
    dropped = f", {summary.dropped:,} dropped" if summary.dropped else ""
    commits = count(summary.commits, "commit")
    print(plain(f"{commits} in {graph} ({summary.new:,} new{dropped})."))


@contextmanager
def showing_progress() -> Iterator["Progress"]:
    """Bars on a terminal. Elsewhere a line now and then, once the work has proved long."""
    if not sys.stderr.isatty():
        due = time.monotonic() + 2

        def line(stage: str, done: int, total: int) -> None:
            nonlocal due
            if time.monotonic() >= due:
                print(f"{stage}: {done:,} of {total:,}" if total > 1 else stage, file=sys.stderr)
                due = time.monotonic() + 2

        yield line
        return
    from rich.console import Console
    from rich.progress import Progress as Bars

    with Bars(console=Console(stderr=True), transient=True) as bars:
        tasks = {}

        def bar(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=None)
            bars.update(tasks[stage], completed=done, total=total if done else None)

        yield bar
