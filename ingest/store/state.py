"""The tables of a source's state."""

import io
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from ...graph.table import Columns, conform, empty
from ..schema import Definitions, EditedFunctions, Edits, ListedPeople, Records, Tip, Tree
from ..sources.source import Source
from .sources import damaged_source, state_folder, write_durably

__all__ = ["read_state", "write_state"]

_TABLES: dict[str, Columns] = {
    # Of a repository.
    "order": {"key": pl.String},
    "refs": {"kind": pl.String, "name": pl.String, "sha": pl.String, "main": pl.Boolean},
    "tree": Tree.COLUMNS,
    "tip": Tip.COLUMNS,
    # Of a text.
    "commits": Records.COLUMNS,
    "edits": Edits.COLUMNS,
    "definitions": Definitions.COLUMNS,
    "functions": EditedFunctions.COLUMNS,
    "contributors": ListedPeople.COLUMNS,
}


def write_state(graph: Path, source: Source, tables: dict[str, pl.DataFrame]) -> None:
    for name, table in tables.items():
        conform(table, _TABLES[name]).write_parquet(data := io.BytesIO(), compression="lz4")
        write_durably(state_folder(graph, source) / f"{name}.parquet", data.getvalue())


def read_state(graph: Path, sources: Sequence[Source], name: str) -> pl.DataFrame:
    """One table of all these sources, with the column `source`."""
    frames = [empty(_TABLES[name] | {"source": pl.String})]
    for source in sources:
        try:
            frame = pl.read_parquet(state_folder(graph, source) / f"{name}.parquet", glob=False)
        except (FileNotFoundError, pl.exceptions.PolarsError):
            raise damaged_source(state_folder(graph, source)) from None
        frames.append(conform(frame, _TABLES[name]).with_columns(source=pl.lit(source.id)))
    return pl.concat(frames, rechunk=True)
