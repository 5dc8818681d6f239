"""The commands that answer about things that a person names."""

from typing import Annotated

import typer

from ...graph import KnowledgeGraph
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
        typer.Argument(metavar="WORDS...", help="A question, a name or part of one, or any words."),
    ],
    kinds: Kinds = None,
    limit: Limit = 20,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """Answer a question in plain words, and find names and commits, forgiving case and typos."""
    most = None if format == Format.json else limit or None
    found = KnowledgeGraph.open(graph).answer(" ".join(text), kinds=kinds or (), limit=most)
    emit(found.report(), format)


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
