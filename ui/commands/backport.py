"""The command that takes a fix to an older release or branch."""

from typing import Annotated

import typer

from ...graph import KnowledgeGraph
from ..render import Format, emit, print_json
from .options import GRAPH, Graph, Limit, Output, Repository

__all__ = ["backport"]


def backport(
    fix: Annotated[str, typer.Argument(help="A commit, a pull request's merge or a ticket.")],
    to: Annotated[
        str, typer.Option(metavar="REF", help="The branch, tag or commit to take it to.")
    ],
    repository: Repository = None,
    limit: Limit = 0,
    format: Output = Format.table,
    graph: Graph = GRAPH,
) -> None:
    """Say whether a branch or release needs a fix, and which cherry-picks take it there.

    The picks are tried in a temporary folder. Your repository is only read.
    """
    found = KnowledgeGraph.open(graph).backport(fix, to, repository=repository)
    if format == Format.json:
        print_json(found.to_dict())
    else:
        emit(found.report(), format, limit=limit)
