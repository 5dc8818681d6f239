"""The commands that hand the graph to other programs: `export`, `publish` and `mcp`."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...graph import CommitkgError, KnowledgeGraph
from .options import GRAPH, Graph

__all__ = ["export", "mcp", "publish"]

Format = Literal["turtle", "ntriples", "jsonld", "graphml", "gexf"]


def export(
    file: Annotated[Path | None, typer.Argument(help="Without it, standard output.")] = None,
    format: Annotated[Format | None, typer.Option(help="By the suffix, or else turtle.")] = None,
    graph: Graph = GRAPH,
) -> None:
    """Write the whole graph as Turtle, N-Triples, JSON-LD, GraphML or GEXF."""
    kg = KnowledgeGraph.open(graph)
    if file is not None and str(file) != "-":
        kg.export(file, format)
    elif sys.stdout.isatty():
        raise CommitkgError("An export is not for a terminal. Name a file, or redirect it.")
    else:
        kg.export(sys.stdout.buffer, format)


def publish(
    url: Annotated[str, typer.Argument(help="Its graph store; may end in ?default or ?graph=IRI.")],
    graph: Graph = GRAPH,
) -> None:
    """Load the graph into a SPARQL server, replacing its earlier copy there."""
    done = KnowledgeGraph.open(graph).publish(url)
    where = f"the graph <{done.graph}>" if done.graph else "the default graph"
    print(f"Published {done.triples:,} triples as {where} of {done.url}")


def mcp(graph: Graph = GRAPH) -> None:
    """Serve the graph's answers and SPARQL to an assistant, by MCP over stdio."""
    if find_spec("mcp") is None:
        raise CommitkgError("The MCP server needs an extra. Run `pip install 'commitkg[mcp]'`.")
    from ..mcp import server

    server(graph).run()
