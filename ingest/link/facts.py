"""What linking is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar, cast

import polars as pl

from ...graph.table import Table
from ..sources.source import Source
from .files.lineage import CompareContents

__all__ = ["Facts"]

T = TypeVar("T", bound=Table)


@dataclass(frozen=True)
class Facts:
    """All that is known of the sources. `facts[Edits]` gives a table of any layer or state.

    A table that a source's state can hold has the further column `source`. That is null in the rows
    from a layer, which belong to every repository with their `key`. `Records` has a row for each
    source of a commit, and `text` says which are texts.
    """

    sources: list[Source]
    tables: Mapping[type[Table], pl.DataFrame]
    likeness: CompareContents
    read_tips: Callable[[], Mapping[type[Table], pl.DataFrame]]

    def __getitem__(self, table: type[T]) -> T:
        return cast(T, self.tables[table])

    def with_tips(self) -> "Facts":
        """Wait for what is read from the files at the tips, of which only the Tree comes first."""
        return replace(self, tables={**self.tables, **self.read_tips()})

    def without(self, *tables: type[Table]) -> "Facts":
        """Let go of tables that have served, to free their memory."""
        return replace(self, tables={**self.tables, **{t: self[t].clear() for t in tables}})
