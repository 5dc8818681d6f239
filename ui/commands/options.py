"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from ...graph.snapshot import DEFAULT_GRAPH

__all__ = ["GRAPH", "Graph"]

GRAPH = Path(DEFAULT_GRAPH)
Graph = Annotated[Path, typer.Option("--graph", metavar="DIR", help="The graph's folder.")]
