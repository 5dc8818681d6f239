"""The tables of a source's state."""

import io
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from ...graph.table import Table, TableSet
from ..schema import (
    Definitions,
    EditedFunctions,
    Edits,
    ListedPeople,
    Order,
    OwnerFiles,
    Records,
    RefTips,
    TextOptions,
    Tip,
    TipWords,
    Tree,
)
from ..sources.git.source import GitSource
from ..sources.source import Source
from ..sources.texts.source import TextSource
from .files import write_durably
from .format1 import FORMAT_1_TABLES
from .sources import damaged_source, state_folder

__all__ = ["STATE_TABLES", "read_state", "read_table", "write_state"]

# For a state that was stored before a table or a column was added, that is empty, or null.
STATE_TABLES: dict[type[Source], tuple[type[Table], ...]] = {
    GitSource: (Order, RefTips, Tree, Tip, TipWords, TextOptions, OwnerFiles),
    TextSource: (Records, Edits, Definitions, EditedFunctions, ListedPeople),
}


def write_state(graph: Path, source: Source, tables: TableSet) -> None:
    for table, frame in tables.items():
        frame.write_parquet(data := io.BytesIO(), compression="lz4")
        write_durably(state_folder(graph, source) / f"{table.NAME}.parquet", data.getvalue())


def read_state(graph: Path, sources: Sequence[Source], table: type[Table]) -> pl.DataFrame:
    """One table of all the sources whose kind has it, with the further column `source`."""
    frames = [table.empty().with_columns(source=pl.lit(None, pl.String))]
    for source in sources:
        if table in STATE_TABLES[type(source)]:
            frames.append(read_table(graph, source, table).with_columns(source=pl.lit(source.id)))
    return pl.concat(frames, rechunk=True)


def read_table(graph: Path, source: Source, table: type[Table]) -> pl.DataFrame:
    """One table of one source."""
    file = state_folder(graph, source) / f"{table.NAME}.parquet"
    if not file.exists() and table.NAME not in FORMAT_1_TABLES:
        return table.empty()
    try:
        return table.of(pl.read_parquet(file, glob=False))
    except (FileNotFoundError, pl.exceptions.PolarsError):
        raise damaged_source(file.parent) from None
