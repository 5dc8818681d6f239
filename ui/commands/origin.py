"""The command that goes from a fix to the origin of its bug."""

from pathlib import Path
from typing import Annotated

import typer

from ...graph import KnowledgeGraph
from ..render import Format, emit, print_json
from .options import GRAPH, Graph, Limit, Output, Repository
from .patches import read_patch

__all__ = ["origin"]


def origin(
    name: Annotated[
        str | None, typer.Argument(metavar="[FIX]", help="A commit, or a ticket that was fixed.")
    ] = None,
    diff: Annotated[
        str | None,
        typer.Option(
            metavar="PATCH",
            help="A patch's file, or - for standard input; or commits, such as main..HEAD.",
        ),
    ] = None,
    message: Annotated[str | None, typer.Option(metavar="TEXT", help="The draft subject.")] = None,
    repository: Repository = None,
    limit: Limit = 15,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """Rank the commits that brought a bug, and say which releases and branches have it.

    With no FIX and no --diff, the fix is the uncommitted work in this folder's repository.
    """
    kg = KnowledgeGraph.open(graph)
    patch = None if diff is None and name is not None else _patch(diff or "HEAD")
    found = kg.origin(name, diff=patch, message=message, repository=repository)
    if format == Format.json:
        print_json(found.to_dict())
    else:
        emit(found.report(), format, limit=limit)


def _patch(given: str) -> str:
    from ...ingest.change import patch_of_range

    patch = read_patch(given)
    return patch_of_range(Path.cwd(), given) if patch is None else patch
