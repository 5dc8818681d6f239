"""What linking is given."""

from dataclasses import dataclass, replace

import polars as pl

from ..sources.source import Source
from .files.lineage import CompareContents

__all__ = ["Facts"]


@dataclass(frozen=True)
class Facts:
    """All that is known of the sources. A table of state has the column `source`."""

    sources: list[Source]
    records: pl.DataFrame  # Records, with `source` and `text`
    mentions: pl.DataFrame
    kinds: pl.DataFrame
    # Of git's diffs, by `key`; of a text's, by `source` and `key`.
    keys: pl.DataFrame
    edits: pl.DataFrame
    definitions: pl.DataFrame
    functions: pl.DataFrame
    refs: pl.DataFrame
    tree: pl.DataFrame
    tip: pl.DataFrame
    contributors: pl.DataFrame
    likeness: CompareContents

    def without(self, *tables: str) -> "Facts":
        """Let go of tables that have served, to free their memory."""
        return replace(self, **{name: getattr(self, name).clear() for name in tables})
