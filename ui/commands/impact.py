"""The commands that say what a change affects, and how often that has been right."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...graph import CommitkgError, KnowledgeGraph
from ..render import Format, emit, print_json
from ..text import plain
from .ingest import showing_progress
from .options import GRAPH, Graph, Output, Repository
from .patches import read_patch

if TYPE_CHECKING:
    from ...graph import ProposedChange

__all__ = ["backtest", "impact"]

FAILED_GATE = 3  # a mistake exits with 1 or 2


def impact(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]...", help="Paths, folders, flags, APIs or tickets."),
    ] = None,
    diff: Annotated[
        str | None,
        typer.Option(
            metavar="RANGE",
            help="Commits, such as main..HEAD; or a patch's file, or - for standard input.",
        ),
    ] = None,
    message: Annotated[str | None, typer.Option(metavar="TEXT", help="The draft message.")] = None,
    author: Annotated[str | None, typer.Option(metavar="WHO", help="A name or address.")] = None,
    fail_above: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            metavar="P",
            help="Exit with 3 if a file is likelier than P, or a call breaks.",
        ),
    ] = None,
    limit: Annotated[
        int, typer.Option(min=0, metavar="N", help="Rows in each table; 0 for all. JSON is whole.")
    ] = 10,
    repository: Repository = None,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """Say what else a change affects: files, tests, flags, tickets and people.

    With no files and no --diff, the change is the working tree's.
    """
    kg, change = KnowledgeGraph.open(graph), _change(files, diff)
    if not change.files:  # no mistake: a hook or a gate meets empty changes
        verdict = "No file has changed. Name some files, or a range with --diff."
        print(json.dumps({"verdict": verdict, "files": []}) if format == Format.json else verdict)
        return
    result = kg.impact(change, message, author, limit=max(limit, 100), repository=repository)
    if format == Format.json:
        print_json(result.to_dict())
    else:
        emit(result.report(rows=limit), format)
    if fail_above is not None and result.broken:
        print(f"commitkg: the change breaks calls in {plain(result.broken[0])}.", file=sys.stderr)
        raise typer.Exit(FAILED_GATE)
    if fail_above is not None and result.files and result.files[0].probability > fail_above:
        hit = result.files[0]
        print(
            f"commitkg: {plain(hit.path)} is {hit.probability:.0%} likely to need a change too.",
            file=sys.stderr,
        )
        raise typer.Exit(FAILED_GATE)


def backtest(
    commits: Annotated[int, typer.Option(min=1, metavar="N", help="How many to replay.")] = 500,
    seed: Annotated[int, typer.Option(metavar="N", help="Chooses how commits are split.")] = 0,
    repository: Repository = None,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """Replay the history, and measure `impact` beside ROSE, TARMAQ and pairwise confidence."""
    kg = KnowledgeGraph.open(graph)
    with showing_progress() as progress:
        result = kg.backtest(commits=commits, seed=seed, repository=repository, progress=progress)
    emit(result.report(text=format != Format.json), format)


def _change(files: list[str] | None, diff: str | None) -> "ProposedChange":
    from ...graph import ProposedChange
    from ...ingest.change import from_names, from_patch, from_range, from_working_tree

    if diff is None:
        return from_names(Path.cwd(), files) if files else from_working_tree(Path.cwd())
    if files:
        raise CommitkgError("Give either files or --diff, not both.")
    if (patch := read_patch(diff)) is None:
        return from_range(Path.cwd(), diff)
    return from_patch(patch) if patch else ProposedChange(())
