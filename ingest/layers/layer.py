"""What a layer of facts declares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast

import polars as pl

from ...graph.table import Table, TableSet, among
from ..code.readers import outline_keys
from ..executor import Executors
from ..schema import Tree
from ..sources.git.diffs import Depth
from ..sources.git.source import GitSource
from ..sources.source import Source
from ..store.parts import Parts
from ..store.settings import Settings
from ..store.state import read_state

__all__ = ["Batch", "Holdings", "Layer", "Layers"]


@dataclass
class Holdings:
    """The sources of a graph and what they hold, from which each layer takes its keys."""

    graph: Path
    sources: list[Source]
    records: pl.DataFrame  # Records, with `source` and `text`; empty until the commits are read

    @property
    def repositories(self) -> list[GitSource]:
        return [source for source in self.sources if isinstance(source, GitSource)]

    @cached_property
    def files(self) -> pl.DataFrame:
        """The `source`, `path`, `blob` and `outline` key of each file at a tip that can be read."""
        whole = [source.id for source in self.repositories if source.depth == Depth.LINES]
        return self.state(Tree).filter(among("source", whole)).with_columns(outline=outline_keys())

    def release_records(self) -> None:
        """Keep of the records only what says which keys are held, to free their memory."""
        self.records = self.records.select(
            "source", "key", message=pl.lit(None), parents=pl.lit(None, pl.List(pl.String))
        )

    def state(self, table: type[Table]) -> pl.DataFrame:
        """A table of the sources' state, with the further column `source`."""
        return read_state(self.graph, self.sources, table)


@dataclass(frozen=True)
class Batch:
    """Keys that are being read."""

    source: Source | None  # the one to blame if that fails
    size: int
    future: Future[Any]
    to_tables: Callable[[Any], TableSet] | None = None  # from what the future gives

    def result(self) -> TableSet:
        found = self.future.result()
        return self.to_tables(found) if self.to_tables else found


class Layer(ABC):
    """Facts that are read once for each key, and kept for as long as a source holds that key.

    After `VERSION` is raised, or a table or a column is added, the stored facts are stale. They
    still count, and each is read again when its repository is next ingested.
    """

    NAME: ClassVar[str]  # of its folder
    VERSION: ClassVar[int]
    TABLES: ClassVar[tuple[type[Table], ...]]  # each has `key`; the first has one row for each
    STAGE: ClassVar[str]  # what progress calls the reading
    NEEDS_REPOSITORY: ClassVar[bool] = True  # if not, it is read from other stored facts
    ESSENTIAL: ClassVar[bool] = False  # a run stops rather than link without one of its keys
    HOLDS_TEXT: ClassVar[bool] = True  # if not, a key need never be forgotten
    AT_TIP: ClassVar[bool] = False  # if so, history is linked while it is still being read
    AFTER: ClassVar["type[Layer] | None"] = None  # one with the same AT_TIP that must end first
    UNLINKED: ClassVar[tuple[type[Table], ...]] = ()  # the tables that linking does not read

    def __init__(self, graph: Path, settings: Settings) -> None:
        self.settings = settings
        self.parts = Parts(graph / "facts" / self.NAME, self.TABLES, self.version())

    def version(self) -> str:
        """All that the facts depend on, besides their key."""
        return str(self.VERSION)

    @abstractmethod
    def keys(self, held: Holdings) -> pl.DataFrame:
        """Each `source` with each `key` that it holds, and any column that `submit` needs."""

    @abstractmethod
    def submit(self, rows: pl.DataFrame, held: Holdings, pools: Executors) -> Iterator[Batch]:
        """Start reading some rows of `keys`, in batches. No key is among them twice."""

    def lacking(self, held: Holdings) -> pl.DataFrame:
        """The rows of `keys` that are worth reading, with `stale`, which is null for a new key."""
        rows = self.keys(held).join(self.parts.index(), on="key", how="left", maintain_order="left")
        return rows.filter(pl.col("stale").fill_null(True))

    def keep(self, tables: TableSet) -> None:
        """Store what a batch has read."""
        self.parts.append(tables)


L = TypeVar("L", bound=Layer)


class Layers:
    """The layers of one graph, each found by its class."""

    def __init__(self, kinds: Iterable[type[Layer]], graph: Path, settings: Settings) -> None:
        self._layers = {kind: kind(graph, settings) for kind in kinds}

    def __getitem__(self, kind: type[L]) -> L:
        return cast(L, self._layers[kind])

    def __iter__(self) -> Iterator[Layer]:
        return iter(self._layers.values())
