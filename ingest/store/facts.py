"""The stored facts: append-only Parquet, in layers that each go stale for their own reasons."""

import shutil
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ...graph.errors import CommitkgError
from ...graph.schema import Tables
from ...graph.table import Columns, conform, empty

__all__ = ["DamagedFactsError", "Layer"]

SMALL_PART = 200  # keys
MAX_SMALL_PARTS = 16


class DamagedFactsError(CommitkgError):
    """A part could not be read and has been dropped, so that the next attempt makes it again."""


@dataclass(frozen=True)
class Layer:
    """Tables with a `key` column, kept in parts. The first table has one row for each key.

    A part appears whole or not at all, and a later part overrules an earlier one.
    """

    path: Path
    columns: Mapping[str, Columns]

    def keys(self) -> pl.DataFrame:
        """The first table's keys and numbers, with the `part` that counts for each key."""
        name, columns = next(iter(self.columns.items()))
        wanted = [column for column in ("key", "depth", "version") if column in columns]
        return self._read(name, wanted).unique("key", keep="last")

    def missing(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The first row of each `key` that the layer lacks."""
        rows = rows.join(self.keys(), on="key", how="anti", maintain_order="left")
        return rows.unique("key", keep="first", maintain_order=True)

    def read(self, keys: pl.Series) -> Tables:
        """All that is known of these keys."""
        parts = self.keys().filter(pl.col("key").is_in(keys.implode()))
        return {
            name: self._read(name)
            .join(parts, on=["key", "part"], how="semi", maintain_order="left")
            .drop("part")
            for name in self.columns
        }

    def append(self, tables: Tables) -> None:
        draft = self.path / f"{time.time_ns()}.new"
        draft.mkdir(parents=True)
        for name, columns in self.columns.items():
            conform(tables[name], columns).write_parquet(
                draft / f"{name}.parquet", compression="lz4", statistics=False
            )
        draft.rename(draft.with_suffix(""))

    def tidy(self, keep: pl.Series | None = None) -> None:
        """Merge the small parts once there are many. With `keep`, forget every other key."""
        for draft in self.path.glob("*.new"):
            shutil.rmtree(draft)
        keys, parts = self.keys(), self._parts()
        if keep is None:
            sizes = dict(keys.group_by("part").len().iter_rows())
            chosen = [n for n in range(len(parts)) if sizes.get(n, 0) < SMALL_PART]
            if len(chosen) <= MAX_SMALL_PARTS:
                return
            keep, parts = (
                keys.filter(pl.col("part").is_in(chosen))["key"],
                [parts[n] for n in chosen],
            )
        self.append(self.read(keep))
        for part in parts:
            shutil.rmtree(part.rename(part.with_suffix(".new")))

    def _parts(self) -> list[Path]:
        return sorted(path for path in self.path.glob("*") if path.name.isdigit())

    def _read(self, name: str, columns: list[str] | None = None) -> pl.DataFrame:
        nothing = empty(self.columns[name]).select(columns or pl.all())
        frames = [nothing.with_columns(part=pl.lit(0, pl.Int32))]
        for number, part in enumerate(self._parts()):
            try:
                frame = pl.read_parquet(part / f"{name}.parquet", columns=columns, glob=False)
            except (FileNotFoundError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
                shutil.rmtree(part)
                raise DamagedFactsError(f"{part} was damaged. Run the ingest again.") from None
            frames.append(frame.with_columns(part=pl.lit(number, pl.Int32)))
        return pl.concat(frames, rechunk=True)
