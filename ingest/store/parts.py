"""How a layer of facts is stored: as folders of Parquet files, each written once."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

import polars as pl

from ...graph.errors import CommitkgError
from ...graph.folder import NUMBERED, delete_folder, next_number, own_folders
from ...graph.table import Table, TableSet, among, conform
from .files import flush_folder
from .format1 import FORMAT_1_TABLES

__all__ = ["DamagedFactsError", "Parts"]

SMALL_PART = 200  # keys
MAX_SMALL_PARTS = 16

_DAMAGE = (FileNotFoundError, pl.exceptions.PolarsError, pl.exceptions.PanicException)


class DamagedFactsError(CommitkgError):
    """A part could not be read and has been dropped, so that the next attempt makes it again."""


@dataclass(frozen=True, eq=False)
class _Part:
    path: Path
    version: str
    columns: dict[type[Table], tuple[str, ...]]  # of the tables that it has, in the layer's order
    _first_table: dict[str, pl.Series] = field(default_factory=dict)  # the columns read so far

    @property
    def keys(self) -> pl.Series:
        return self.first_columns(["key"])["key"]

    def first_columns(self, names: Sequence[str]) -> pl.DataFrame:
        """Those of some columns of the first table that it has. Each is read only once."""
        table = next(iter(self.columns))
        present = [name for name in names if name in self.columns[table]]
        if unread := [name for name in present if name not in self._first_table]:
            self._first_table.update(self.read(table, unread).to_dict())
        return pl.DataFrame([self._first_table[name] for name in present])

    def read(self, table: type[Table], columns: Sequence[str] = ()) -> pl.DataFrame:
        """Those of the columns that it has, or all."""
        if table not in self.columns:
            return table.empty()
        present = [name for name in columns if name in self.columns[table]]
        with _dropping_if_damaged(self.path):
            return pl.read_parquet(_file(self.path, table), columns=present or None, glob=False)

    def read_keys(self, table: type[Table], keys: pl.Series) -> pl.DataFrame:
        """The rows of some of its own keys."""
        rows = self.read(table)
        return rows if len(keys) == len(self.keys) else rows.filter(among("key", keys))


class Parts:
    """Tables with a `key` column, of which the first has one row for each key.

    A part appears whole or not at all, and a later part overrules an earlier one. One that another
    version wrote, or that lacks a table or a column, is stale. It is read all the same: what it
    lacks is empty, or null.
    """

    def __init__(self, path: Path, tables: Sequence[type[Table]], version: str) -> None:
        self.path, self.tables, self.version = path, tables, version
        self._known: dict[Path, _Part] = {}
        self._indexes: dict[tuple[str, ...], pl.DataFrame] = {}  # of the known parts

    def index(self, *columns: str) -> pl.DataFrame:
        """Each `key`, the `part` that counts, whether it is `stale`, and first-table columns."""
        parts = self._parts()
        if columns not in self._indexes:
            stale = [number for number, part in enumerate(parts) if self._is_stale(part)]
            rows = self._first_columns(parts, columns).unique("key", keep="last")
            self._indexes[columns] = rows.with_columns(stale=pl.col("part").is_in(stale))
        return self._indexes[columns]

    def read(self, keys: pl.Series, *tables: type[Table]) -> TableSet:
        """All that is known of these keys, or only what these tables have."""
        live = self._live(keys)
        return TableSet({table: _read_rows(table, live) for table in tables or self.tables})

    def peek(self, keys: Collection[str]) -> Iterator[pl.DataFrame]:
        """Current rows of the first table, for a reader who lacks the lock, and so changes nothing.

        An ingest may be deleting a part, which then is passed over.
        """
        for path in own_folders(self.path, NUMBERED):
            with suppress(OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
                if _version_of(path) == self.version:
                    rows = pl.scan_parquet(_file(path, self.tables[0]), glob=False)
                    yield rows.filter(among("key", keys)).collect()

    def append(self, tables: TableSet) -> None:
        draft = self._draft({table: tables[table] for table in self.tables}, self.version)
        draft.rename(draft.with_suffix(""))

    def release(self) -> None:
        """Free the keys that were read."""
        self._known = {path: replace(part, _first_table={}) for path, part in self._known.items()}
        self._indexes = {}

    def tidy(self, keep: pl.Series | None) -> None:
        """Delete what is overruled and any key not in `keep`, and merge many small parts."""
        for draft in own_folders(self.path, rf"{NUMBERED}\.new"):
            delete_folder(draft)
        live = self._live(keep)
        alike: dict[object, dict[_Part, pl.Series]] = defaultdict(dict)
        for part in self._parts():
            if part not in live:
                _drop(part.path)
            elif len(live[part]) < len(part.keys):
                self._rewrite({part: live[part]})
            elif len(part.keys) < SMALL_PART:
                alike[part.version, *part.columns.items()][part] = live[part]
        for small in alike.values():
            if len(small) > MAX_SMALL_PARTS:
                self._rewrite(small)

    def _live(self, wanted: pl.Series | None) -> dict[_Part, pl.Series]:
        """The parts in order, each with the wanted keys for which it counts, if there are any."""
        parts, index = self._parts(), self.index()
        if wanted is not None:
            index = index.filter(among("key", wanted))
        groups = index.sort("part").partition_by("part", maintain_order=True)
        return {parts[rows["part"][0]]: rows["key"] for rows in groups}

    def _rewrite(self, parts: Mapping[_Part, pl.Series]) -> None:
        """Replace parts of one version and layout by one part that holds the rows of some keys."""
        first = next(iter(parts))
        frames = {
            table: pl.concat(part.read_keys(table, keys) for part, keys in parts.items())
            for table in first.columns
        }
        draft = self._draft(frames, first.version)
        flush_folder(draft)  # it is about to be the only copy
        draft.rename(draft.with_suffix(""))
        for part in parts:
            _drop(part.path)

    def _draft(self, frames: Mapping[type[Table], pl.DataFrame], version: str) -> Path:
        draft = self.path / f"{next_number(self.path)}.new"
        draft.mkdir(parents=True)
        (draft / "version").write_text(version, "ascii")
        for table, frame in frames.items():
            frame.write_parquet(_file(draft, table), compression="lz4", statistics=False)
        return draft

    def _is_stale(self, part: _Part) -> bool:
        whole = all(table.COLUMNS.keys() <= {*part.columns.get(table, ())} for table in self.tables)
        return part.version != self.version or not whole

    def _parts(self) -> list[_Part]:
        paths = own_folders(self.path, NUMBERED)
        if paths != list(self._known):
            self._known = {path: self._known.get(path) or self._describe(path) for path in paths}
            self._indexes = {}
        return list(self._known.values())

    def _describe(self, path: Path) -> _Part:
        columns = {}
        for table in self.tables:
            file = _file(path, table)
            # A table that was added after format 1 may be newer than the part.
            if file.exists() or table.NAME in FORMAT_1_TABLES or table is self.tables[0]:
                with _dropping_if_damaged(path):
                    columns[table] = tuple(pl.scan_parquet(file, glob=False).collect_schema())
        return _Part(path, _version_of(path), columns)

    def _first_columns(self, parts: list[_Part], columns: Sequence[str]) -> pl.DataFrame:
        """The `key` and some columns of the first table, with each part's number as `part`."""
        table = self.tables[0]
        types = {name: table.COLUMNS[name] for name in ("key", *columns)}
        frames = [_numbered(pl.DataFrame(schema=types), 0)]
        for number, part in enumerate(parts):
            frames.append(_numbered(conform(part.first_columns(list(types)), types), number))
        return pl.concat(frames, rechunk=True)


def _read_rows(table: type[Table], live: Mapping[_Part, pl.Series]) -> pl.DataFrame:
    """The rows of each part's keys. Whole parts of one layout are quicker to read in one go."""

    def layout(part: _Part) -> tuple[str, ...] | None:
        return part.columns.get(table) if len(live[part]) == len(part.keys) else None

    frames = [table.empty()]
    for columns, group in groupby(live, layout):
        parts = list(group)
        if columns:
            with suppress(*_DAMAGE):  # reading each alone then finds the damaged one
                files = [_file(part.path, table) for part in parts]
                frames.append(table.of(pl.read_parquet(files, glob=False)))
                continue
        frames += (table.of(part.read_keys(table, live[part])) for part in parts)
    return pl.concat(frames, rechunk=True)


def _file(part: Path, table: type[Table]) -> Path:
    return part / f"{table.NAME}.parquet"


def _version_of(part: Path) -> str:
    file = part / "version"
    return file.read_text("ascii", "ignore") if file.exists() else ""


def _numbered(rows: pl.DataFrame, number: int) -> pl.DataFrame:
    return rows.with_columns(part=pl.lit(number, pl.Int32))


def _drop(part: Path) -> None:
    """It becomes a draft first, so that a kill leaves no half of a part."""
    delete_folder(part.rename(part.with_suffix(".new")))


@contextmanager
def _dropping_if_damaged(part: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        _drop(part)
        raise DamagedFactsError(f"{part} was damaged. Run the ingest again.") from None
