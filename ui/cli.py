"""The `commitkg` command."""

import importlib
import pkgutil
import sys

import typer

from ..graph.errors import CommitkgError
from . import commands

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _root() -> None:
    """Turn commit history into a knowledge graph, and ask it questions."""


for module in pkgutil.iter_modules(commands.__path__):
    for command in getattr(
        importlib.import_module(f"{commands.__name__}.{module.name}"), "COMMANDS", ()
    ):
        app.command()(command)


def main() -> None:
    try:
        app()
    except CommitkgError as error:
        print(f"commitkg: {error}", file=sys.stderr)
        sys.exit(1)
