"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from ...graph import DEFAULT_GRAPH
from ..render import Format

__all__ = ["GRAPH", "Graph", "Limit", "Output", "Repository"]

GRAPH = Path(DEFAULT_GRAPH)
Graph = Annotated[Path, typer.Option("--graph", metavar="DIR", help="The graph's folder.")]
Output = Annotated[Format, typer.Option("--format", help="How to print the answer.")]
Limit = Annotated[int, typer.Option(min=0, metavar="N", help="Rows in each table; 0 for all.")]
Repository = Annotated[str | None, typer.Option(metavar="NAME", help="One of the graph's sources.")]
