"""How a layer of facts is stored: as folders of Parquet files, each written once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ...graph.errors import CommitkgError
from ...graph.folder import NUMBERED, delete_folder, next_number, own_folders
from ...graph.table import Table, TableSet, conform
from .files import flush_folder
from .format1 import FORMAT_1_TABLES

__all__ = ["DamagedFactsError", "Parts"]

SMALL_PART = 200  # keys
MAX_SMALL_PARTS = 16


class DamagedFactsError(CommitkgError):
    """A part could not be read and has been dropped, so that the next attempt makes it again."""


@dataclass(frozen=True)
class _Part:
    path: Path
    version: str
    columns: dict[type[Table], tuple[str, ...]]  # of the tables that it has

    def read(self, table: type[Table], columns: Sequence[str] = ()) -> pl.DataFrame:
        """Those of the columns that it has, or all."""
        if table not in self.columns:
            return table.empty()
        present = [name for name in columns if name in self.columns[table]]
        with _dropping_if_damaged(self.path):
            file = self.path / f"{table.NAME}.parquet"
            return pl.read_parquet(file, columns=present or None, glob=False)


class Parts:
    """Tables with a `key` column, of which the first has one row for each key.

    A part appears whole or not at all, and a later part overrules an earlier one. One that another
    version wrote, or that lacks a table or a column, is stale. It is read all the same: what it
    lacks is empty, or null.
    """

    def __init__(self, path: Path, tables: Sequence[type[Table]], version: str) -> None:
        self.path, self.tables, self.version = path, tables, version
        self._known: dict[Path, _Part] = {}

    def index(self, *columns: str) -> pl.DataFrame:
        """Each `key`, the `part` that counts, whether it is `stale`, and first-table columns."""
        stale = [number for number, part in enumerate(self._parts()) if self._is_stale(part)]
        rows = self._read(self.tables[0], "key", *columns).unique("key", keep="last")
        return rows.with_columns(stale=pl.col("part").is_in(stale))

    def read(self, keys: pl.Series, *tables: type[Table]) -> TableSet:
        """All that is known of these keys, or only what these tables have."""
        wanted = self.index().filter(pl.col("key").is_in(keys.implode()))
        tables = tables or tuple(self.tables)
        return TableSet({table: _among(self._read(table), wanted) for table in tables})

    def append(self, tables: TableSet) -> None:
        draft = self._draft({table: tables[table] for table in self.tables}, self.version)
        draft.rename(draft.with_suffix(""))

    def tidy(self, keep: pl.Series | None) -> None:
        """Delete what is overruled and any key not in `keep`, and merge many small parts."""
        for draft in own_folders(self.path, rf"{NUMBERED}\.new"):
            delete_folder(draft)
        parts, stored = self._parts(), self._read(self.tables[0], "key")
        live = stored.unique("key", keep="last")
        if keep is not None:
            live = live.filter(pl.col("key").is_in(keep.implode()))
        before, after = (dict(rows.group_by("part").len().iter_rows()) for rows in (stored, live))

        alike: dict[object, dict[int, _Part]] = defaultdict(dict)
        for number, part in enumerate(parts):
            if after.get(number, 0) != before.get(number):
                self._rewrite({number: part}, live)
            elif after[number] < SMALL_PART:
                alike[part.version, *part.columns.items()][number] = part
        for small in alike.values():
            if len(small) > MAX_SMALL_PARTS:
                self._rewrite(small, live)

    def _rewrite(self, parts: Mapping[int, _Part], live: pl.DataFrame) -> None:
        """Replace parts of one version and layout by one part that holds their live rows."""
        live = live.filter(pl.col("part").is_in(list(parts)))
        first = next(iter(parts.values()))
        if live.height:
            frames = {}
            for table in first.columns:
                rows = pl.concat(_numbered(part.read(table), n) for n, part in parts.items())
                frames[table] = _among(rows, live).drop("part")
            draft = self._draft(frames, first.version)
            flush_folder(draft)  # it is about to be the only copy
            draft.rename(draft.with_suffix(""))
        for part in parts.values():
            _drop(part.path)

    def _draft(self, frames: Mapping[type[Table], pl.DataFrame], version: str) -> Path:
        draft = self.path / f"{next_number(self.path)}.new"
        draft.mkdir(parents=True)
        (draft / "version").write_text(version, "ascii")
        for table, frame in frames.items():
            frame.write_parquet(
                draft / f"{table.NAME}.parquet", compression="lz4", statistics=False
            )
        return draft

    def _is_stale(self, part: _Part) -> bool:
        whole = all(table.COLUMNS.keys() <= {*part.columns.get(table, ())} for table in self.tables)
        return part.version != self.version or not whole

    def _parts(self) -> list[_Part]:
        paths = own_folders(self.path, NUMBERED)
        self._known = {path: self._known.get(path) or self._describe(path) for path in paths}
        return list(self._known.values())

    def _describe(self, path: Path) -> _Part:
        columns = {}
        for table in self.tables:
            file = path / f"{table.NAME}.parquet"
            # A table that was added after format 1 may be newer than the part.
            if file.exists() or table.NAME in FORMAT_1_TABLES or table is self.tables[0]:
                with _dropping_if_damaged(path):
                    columns[table] = tuple(pl.scan_parquet(file, glob=False).collect_schema())
        version = path / "version"
        text = version.read_text("ascii", "ignore") if version.exists() else ""
        return _Part(path, text, columns)

    def _read(self, table: type[Table], *columns: str) -> pl.DataFrame:
        """The rows of every part, with its number as `part`."""
        types = {name: table.COLUMNS[name] for name in columns or table.COLUMNS}
        frames = [_numbered(pl.DataFrame(schema=types), 0)]
        for number, part in enumerate(self._parts()):
            frames.append(_numbered(conform(part.read(table, columns), types), number))
        return pl.concat(frames, rechunk=True)


def _numbered(rows: pl.DataFrame, number: int) -> pl.DataFrame:
    return rows.with_columns(part=pl.lit(number, pl.Int32))


def _among(rows: pl.DataFrame, wanted: pl.DataFrame) -> pl.DataFrame:
    return rows.join(wanted, on=["key", "part"], how="semi", maintain_order="left")


def _drop(part: Path) -> None:
    """It becomes a draft first, so that a kill leaves no half of a part."""
    delete_folder(part.rename(part.with_suffix(".new")))


@contextmanager
def _dropping_if_damaged(part: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        _drop(part)
        raise DamagedFactsError(f"{part} was damaged. Run the ingest again.") from None
