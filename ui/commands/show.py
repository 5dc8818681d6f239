"""The commands that answer about things that a person names."""

from typing import Annotated

import typer

from ...graph import KnowledgeGraph, Report, Section
from ..render import Format, emit
from .options import GRAPH, Graph, Limit, Output, Repository

__all__ = ["compare", "connect", "search", "show"]

Kinds = Annotated[
    list[str] | None,
    typer.Option("--kind", metavar="KIND", help="Only this kind: file, flag, person, ticket..."),
]
Name = Annotated[str, typer.Argument(help="A ticket, path, flag, API, person, sha, tag or branch.")]
Ref = Annotated[str, typer.Argument(help="A tag, branch or sha.")]


def show(
    name: Name,
    kinds: Kinds = None,
    limit: Limit = 15,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """Tell the story of a ticket, file, folder, flag, API, person, commit or release.

    Old paths, old flag names, aliases, short shas, Change-Ids and changelists work too.
    FILE:LINE or FILE:FIRST-LAST tells which changes made those lines.
    Put -- before a name that starts with a dash.
    """
    emit(KnowledgeGraph.open(graph).show(name, kinds=kinds or ()), format, limit=limit)


def search(
    text: Annotated[
        list[str],
        typer.Argument(metavar="WORDS...", help="Parts of a name, or words of a message."),
    ],
    kinds: Kinds = None,
    limit: Limit = 20,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """Find names and commit messages, forgiving case and typos."""
    words = " ".join(text)
    hits = KnowledgeGraph.open(graph).search(words, kinds=kinds or (), limit=None)
    rows = hits.select("kind", name="label", name_id="id", detail="detail")
    emit(Report(f"Search for {words}", [], [Section("Matches", rows)]), format, limit=limit)


def compare(
    old: Ref,
    new: Ref,
    paths: Annotated[
        list[str] | None,
        typer.Option("--path", metavar="PATH", help="Only changes to this file or folder."),
    ] = None,
    kinds: Annotated[
        list[str] | None,
        typer.Option("--kind", metavar="KIND", help="Only this kind: fix, feature, breaking..."),
    ] = None,
    like: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help="A symptom that came after OLD: rank its suspects."),
    ] = None,
    repository: Repository = None,
    limit: Limit = 0,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """List the changes in NEW that OLD lacks, with their tickets, flags and APIs.

    Between two releases, --format markdown gives release notes. --path and --kind may be repeated.
    """
    report = KnowledgeGraph.open(graph).compare(
        old, new, repository=repository, paths=paths or (), kinds=kinds or (), like=like
    )
    emit(report, format, limit=limit)


def connect(a: Name, b: Name, format: Output = Format.table, graph: Graph = GRAPH) -> None:
    """Show how two things are connected, by a path that avoids hubs."""
    emit(KnowledgeGraph.open(graph).connect(a, b), format)
