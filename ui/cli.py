"""The `commitkg` command."""

import atexit
import gc
import importlib
import io
import os
import sys
from typing import Annotated

import typer

from ..graph import CommitkgError, DamagedSnapshotError
from .text import plain

__all__ = ["application", "main"]

# Each command, by the module of `commands` that holds it, in the order of the help.
_MODULES = {
    "ingest": ["ingest", "sources"],
    "ui": ["ui"],
    "show": ["show", "search", "compare", "connect"],
    "origin": ["origin"],
    "backport": ["backport"],
    "impact": ["impact", "backtest"],
    "analyses": ["hotspots", "owners", "clusters"],
    "query": ["query", "queries"],
    "extract": ["extract"],
    "export": ["export", "publish", "mcp"],
    "sample": ["sample"],
}


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"commitkg {version('commitkg')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version and exit.")
    ] = False,
) -> None:
    """Turn commit history into a knowledge graph, and ask it questions."""


def application(only: str | None = None) -> typer.Typer:
    """The commands or, since setting one up takes time, `only` the one of that name."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_options)
    every = [(module, name) for module, names in _MODULES.items() for name in names]
    for module, name in [pair for pair in every if pair[1] == only] or every:
        app.command()(getattr(importlib.import_module(f".commands.{module}", __package__), name))
    return app


def main() -> None:
    # Python's collector would take a fifth of a short command's time, walking imported modules.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # NumPy's threads would spin when it is imported, and no matrix here is large enough for them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    command = next(iter(sys.argv[1:]), None)
    app = application(command)
    piped = None
    if command in {"query", "impact", "origin"} and "-" in sys.argv:
        from ..ingest import MAX_BYTES

        piped = sys.stdin.buffer.read(MAX_BYTES + 1)

    def run() -> None:
        if piped is not None:  # after a repair, the command needs its input again
            sys.stdin = io.TextIOWrapper(io.BytesIO(piped))
        app()

    try:
        try:
            run()
        except DamagedSnapshotError as error:
            from .commands.ingest import repair

            repair(error)
            run()
    except CommitkgError as error:
        print(f"commitkg: {plain(str(error))}", file=sys.stderr)
        sys.exit(1)
    except OSError as error:
        print(f"commitkg: {plain(str(error))}. Put that right and run again.", file=sys.stderr)
        sys.exit(1)
