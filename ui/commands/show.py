"""The commands that answer about things that a person names."""

from typing import Annotated

import typer

from ...graph.report import Report, Section
from ...graph.snapshot import Snapshot
from ..render import Format, emit
from .options import GRAPH, Graph

__all__ = ["Limit", "Output", "Repository", "compare", "connect", "search", "show"]

Output = Annotated[Format, typer.Option("--format", help="How to print the answer.")]
Limit = Annotated[int, typer.Option(min=0, metavar="N", help="Rows in each table; 0 for all.")]
Repository = Annotated[str | None, typer.Option(metavar="NAME", help="One of the graph's sources.")]
Kinds = Annotated[
    list[str] | None,
    typer.Option("--kind", metavar="KIND", help="Only this kind: file, flag, person, ticket..."),
]
Name = Annotated[str, typer.Argument(help="A ticket, path, flag, API, person, sha, tag or branch.")]
Ref = Annotated[str, typer.Argument(help="A tag, branch or sha.")]


def show(
    name: Name,
    kind: Kinds = None,
    limit: Limit = 15,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """Tell the story of a ticket, file, folder, flag, API, person, commit or release.

    Old paths, old flag names, aliases, short shas, Change-Ids and changelists work too.
    Put -- before a name that starts with a dash.
    """
    from ...graph.views import stories

    emit(stories.show(Snapshot(graph), name, kinds=kind or ()), format, limit=limit)


def search(
    words: Annotated[list[str], typer.Argument(help="Parts of a name, or words of a message.")],
    kind: Kinds = None,
    limit: Limit = 20,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """Find names and commit messages, forgiving case and typos."""
    from ...graph.views.search import search as find

    text = " ".join(words)
    hits = find(Snapshot(graph), text, kinds=kind or (), limit=None)
    rows = hits.select("kind", name="label", name_id="id", detail="detail")
    emit(Report(f"Search for {text}", [], [Section("Matches", rows)]), format, limit=limit)


def compare(
    old: Ref,
    new: Ref,
    repository: Repository = None,
    limit: Limit = 0,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """List the changes in NEW that OLD lacks, with their tickets, flags and APIs."""
    from ...graph.views import releases

    emit(releases.compare(Snapshot(graph), old, new, repository=repository), format, limit=limit)


def connect(a: Name, b: Name, format: Output = Format.table, graph: Graph = GRAPH) -> None:
    """Show how two things are connected, by a path that avoids hubs."""
    from ...graph.views import network

    snapshot = Snapshot(graph)
    emit(network.as_report(snapshot, network.connect(snapshot, a, b)), format)
