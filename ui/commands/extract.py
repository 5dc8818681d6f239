"""`commitkg extract`: the entities in a text."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ...graph import CommitkgError, Report, Section
from ..render import emit, print_json

__all__ = ["extract"]

_COLUMNS = ("kind", "name", "action", "role", "value", "start", "end")


class Format(StrEnum):
    table = "table"
    json = "json"


def extract(
    file: Annotated[
        Path | None, typer.Argument(help="A text. Without one, or with -, standard input.")
    ] = None,
    format: Annotated[Format, typer.Option(help="JSON lists every mention.")] = Format.table,
) -> None:
    """List the tickets, files, people, flags and APIs that a text names."""
    from ...ingest import extract as find_entities
    from ...ingest.config import CONFIG_NAME, load_config

    config = load_config([Path(CONFIG_NAME)])
    entities = find_entities(_read(file), config=config)
    rows = [{column: getattr(entity, column) for column in _COLUMNS} for entity in entities]
    if format == Format.json:
        print_json(rows)
        return

    import polars as pl

    table = pl.DataFrame(rows, schema=dict.fromkeys(_COLUMNS[:5], pl.String))
    table = table.group_by(pl.all(), maintain_order=True).len("mentions")
    emit(Report(str(file or "Standard input"), sections=[Section("Entities", table)]))


def _read(file: Path | None) -> str:
    from ...ingest import MAX_BYTES, decode

    if file is None or str(file) == "-":
        if sys.stdin.isatty():
            print("Type or paste a message, then press Ctrl+D.", file=sys.stderr)
        return decode(sys.stdin.buffer.read(MAX_BYTES + 1), "Standard input")
    try:
        with file.open("rb") as stream:
            return decode(stream.read(MAX_BYTES + 1), str(file))
    except OSError as error:
        raise CommitkgError(
            f"Cannot read {file}: {error.strerror}. Give a text file, or pipe the text in."
        ) from None
