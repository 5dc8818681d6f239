"""Typed tables: data frames whose class declares their columns."""

import re
from collections.abc import ItemsView, Iterable, Mapping, Sequence
from enum import EnumType
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast
from urllib.parse import quote

import polars as pl

__all__ = [
    "BASE_NAME", "Columns", "Id", "Table", "TableSet", "Time", "among", "conform", "empty",
    "from_seconds", "node_ids",
]  # fmt: skip

Id = pl.String  # a node's IRI less `urn:commitkg:`, such as `commit/<sha>` or `flag/USE_CACHE`
Time = pl.Datetime("ms", "UTC")
Columns = dict[str, pl.DataType | type[pl.DataType]]

BASE_NAME = pl.col("path").str.split("/").list.last()


# Polars refuses to join two subclasses of DataFrame, so only the type checker sees them as such.
if TYPE_CHECKING:
    _Frame = pl.DataFrame
else:
    _Frame = object


class Table(_Frame):
    """The type of a data frame with exactly the columns that the class and its bases declare.

    A subclass lists them in `DECLARED`, each with a Polars type or an enum, whose values are stored
    as text. It is stored under `name`, which by default is the class's name in snake case.
    """

    DECLARED: ClassVar[Mapping[str, Any]] = {}
    COLUMNS: ClassVar[Columns] = {}
    NAME: ClassVar[str]

    def __init_subclass__(cls, name: str = "") -> None:
        cls.NAME = name or re.sub(r"(?<=.)(?=[A-Z])", "_", cls.__name__).lower()
        cls.COLUMNS = cls.COLUMNS | {
            column: pl.String if isinstance(kind, EnumType) else kind
            for column, kind in cls.DECLARED.items()
        }

    @classmethod
    def of(cls, frame: pl.DataFrame) -> Self:
        """The frame's columns that this table declares. One that it lacks is null."""
        return cast(Self, conform(frame, cls.COLUMNS))

    @classmethod
    def of_rows(cls, rows: Iterable[Sequence[Any]]) -> Self:
        return cast(Self, pl.DataFrame(list(rows), schema=cls.COLUMNS, orient="row"))

    @classmethod
    def empty(cls) -> Self:
        return cast(Self, empty(cls.COLUMNS))


T = TypeVar("T", bound=Table)


class TableSet:
    """Some tables, each found by its class."""

    def __init__(self, frames: Mapping[type[Table], pl.DataFrame]) -> None:
        self._tables = {table: table.of(frame) for table, frame in frames.items()}

    def __getitem__(self, table: type[T]) -> T:
        return cast(T, self._tables[table])

    def __contains__(self, table: type[Table]) -> bool:
        return table in self._tables

    def __or__(self, other: "TableSet") -> "TableSet":
        return TableSet(self._tables | other._tables)

    def items(self) -> ItemsView[type[Table], Table]:
        return self._tables.items()


def empty(columns: Columns) -> pl.DataFrame:
    """A frame with no rows."""
    return pl.DataFrame(schema=columns)


def conform(frame: pl.DataFrame, columns: Columns) -> pl.DataFrame:
    """Exactly these columns, in order and of these types. An absent one is null."""
    present = {column.name: column for column in frame.get_columns()}

    def column(name: str, kind: pl.DataType | type[pl.DataType]) -> pl.Series:
        if name not in present:
            return pl.repeat(None, frame.height, dtype=kind, eager=True).alias(name)
        return present[name] if present[name].dtype == kind else present[name].cast(kind)

    return pl.DataFrame([column(name, kind) for name, kind in columns.items()])


def among(column: str, values: Iterable[object]) -> pl.Expr:
    """Whether a column's value is one of `values`."""
    if not isinstance(values, pl.Series):
        # Polars would give the members of an enum a type of their own.
        values = pl.Series([str(value) if isinstance(value, str) else value for value in values])
    return pl.col(column).is_in(values.implode()) if len(values) else pl.repeat(False, pl.len())


def from_seconds(column: str) -> pl.Expr:
    """A column of seconds since the epoch, as times."""
    return (pl.col(column) * 1000).cast(Time)


def node_ids(prefix: str | pl.Expr, name: pl.Expr) -> pl.Expr:
    """`prefix/name`, with the name percent-encoded so that any text gives a valid IRI."""
    prefix = pl.lit(prefix) if isinstance(prefix, str) else prefix
    return prefix + "/" + name.map_batches(_escape, return_dtype=pl.String, is_elementwise=True)


def _escape(names: pl.Series) -> pl.Series:
    unsafe = names.filter(names.str.contains(r"[^A-Za-z0-9_.~/:+-]")).unique()
    if unsafe.is_empty():
        return names
    return names.replace(unsafe, [quote(name, safe="/:+") for name in unsafe])
