"""`commitkg ui`."""

from typing import Annotated

import typer

from .options import GRAPH, Graph

__all__ = ["ui"]


def ui(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="[SOURCE]...", help="What to ingest first.")
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8501,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Another address lets others read the graph.")
    ] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
    graph: Graph = GRAPH,
) -> None:
    """Serve the dashboard and /sparql."""
    from ..server import listen, serve

    with listen(host, port) as listener:
        if sources:
            from .ingest import run_ingest

            run_ingest(sources, graph)
        serve(graph, listener, host=host, browser=browser)
