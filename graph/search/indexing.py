"""Writing a snapshot's full-text index, with SQLite's FTS5.

Each field is a table of its own, so that a long message does not lower the score of its title. A
row's number is its commit's `seq`. An update copies the previous snapshot's index and replaces the
rows that differ. It scores as a fresh index does, and holds no word of a text that has left.
"""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from enum import StrEnum
from itertools import chain
from pathlib import Path

import polars as pl
from polars import col

from ..errors import DamagedSnapshotError
from ..folder import SEARCH_INDEX
from ..schema import Commits, Events, Functions, Messages, Symbols, Touches
from ..snapshot import Snapshot
from ..table import Table, TableSet

__all__ = ["Field", "split_identifiers", "write_index"]

_MOST_NAMES = 200  # of one commit; a bulk edit says little about any of its files
_MOST_REPLACED = 0.3  # of the rows; with more, a fresh index is written sooner
_BATCH = 5000  # rows in one statement, during which other Python threads can run
# Nearly every commit of a project has these lines, so a maintainer's name would find them all.
_BOILERPLATE = r"\n(?:Signed-off-by|Change-Id): .*"
_CAMEL_CASE = r"[A-Za-z0-9]*(?:[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2})[A-Za-z0-9]*"


class Field(StrEnum):
    """The parts of a commit that are searched."""

    TITLE = "title"
    MESSAGE = "message"
    CODE = "code"  # the paths, functions, flags and APIs that it changes


# For each field, the `seq` and `text` of the commits that have one, in order.
_Texts = dict[Field, pl.DataFrame]


def write_index(tables: TableSet, path: Path, previous: Snapshot | None = None) -> None:
    """Write the index of these tables. The same code must have written the `previous` one."""
    texts = _texts(tables.__getitem__)
    with suppress(DamagedSnapshotError, sqlite3.DatabaseError, OSError):
        if previous and _update(previous, texts, path):
            return
    path.unlink(missing_ok=True)
    try:
        _create(texts, path)
    except sqlite3.OperationalError as error:  # such as a full disk
        raise OSError(f"{path.name}: {error}") from error


def split_identifiers(text: pl.Expr) -> pl.Expr:
    """`parseHTTPHeader` as `parse HTTP Header`. The tokenizer itself splits at `_`, `.` and `/`."""
    text = text.str.replace_all(r"([a-z0-9])([A-Z])", "$1 $2")
    return text.str.replace_all(r"([A-Z])([A-Z][a-z]{2})", "$1 $2")


def _create(texts: _Texts, path: Path) -> None:
    with _writing(path) as index:
        for field, rows in texts.items():
            index.execute(
                f"CREATE VIRTUAL TABLE {field} "
                "USING fts5(text, content='', tokenize='porter unicode61')"
            )
            # Merging takes time. With this, segments are merged only once there are 16.
            index.execute(f"INSERT INTO {field} ({field}, rank) VALUES ('automerge', 0)")
            _send(index, field, rows)


def _update(previous: Snapshot, texts: _Texts, path: Path) -> bool:
    """Copy the previous index and apply the difference. False if too much differs."""
    gone, new = {}, {}
    for field, before in _texts(previous.table).items():
        pairs = before.join(texts[field], on="seq", how="full", coalesce=True, suffix="_now")
        pairs = pairs.filter(col("text").ne_missing(col("text_now"))).sort("seq")
        gone[field] = pairs.select("seq", "text").drop_nulls()
        new[field] = pairs.select("seq", text="text_now").drop_nulls()
    if gone[Field.MESSAGE].height > _MOST_REPLACED * texts[Field.MESSAGE].height:
        return False
    shutil.copyfile(previous.path / SEARCH_INDEX, path)
    # Most rows only get another number, when an older commit arrives. A text that really leaves
    # stays in the file until its table is merged and the free pages are dropped.
    losing = [field for field in Field if gone[field].join(new[field], "text", "anti").height]
    with _writing(path) as index:
        for field in Field:
            _send(index, field, gone[field], delete=True)
            _send(index, field, new[field])
        for field in losing:
            index.execute(f"INSERT INTO {field} ({field}) VALUES ('optimize')")
        if losing:
            index.commit()
            index.execute("VACUUM")
    return True


@contextmanager
def _writing(path: Path) -> Iterator[sqlite3.Connection]:
    """No journal is needed, since nothing reads a snapshot until it is complete."""
    with closing(sqlite3.connect(path)) as index, index:
        index.execute("PRAGMA journal_mode = OFF")
        index.execute("PRAGMA synchronous = OFF")
        yield index


def _send(
    index: sqlite3.Connection, field: Field, rows: pl.DataFrame, *, delete: bool = False
) -> None:
    """Insert rows or delete them. The index keeps no texts, so to delete one it needs it again."""
    rows = rows.with_columns(col("text").str.replace_all(_BOILERPLATE, ""))
    parts = split_identifiers(col("text").str.extract_all(_CAMEL_CASE).list.join(" "))
    rows = rows.select("seq", col("text") + " " + parts)
    row = "('delete', ?, ?)" if delete else "(NULL, ?, ?)"
    for batch in rows.iter_slices(_BATCH):
        values = ", ".join([row] * batch.height)
        index.execute(
            f"INSERT INTO {field} ({field}, rowid, text) VALUES {values}",
            list(chain.from_iterable(batch.rows())),
        )


def _texts(read: Callable[[type[Table]], pl.DataFrame]) -> _Texts:
    commits = read(Commits).select("seq", "title", "headline", commit="id")
    headline = pl.when(~col("title").str.contains(col("headline"), literal=True)).then("headline")
    title = pl.concat_str("title", headline, separator=" ", ignore_nulls=True)
    numbers = commits.select("commit", "seq")
    symbols = read(Events).join(read(Symbols), left_on="symbol", right_on="id")
    names = pl.concat(
        [
            symbols.join(numbers, on="commit").select("seq", "name").unique().sort("seq", "name"),
            read(Touches).select("seq", name="path"),
            read(Functions).join(numbers, on="commit", maintain_order="left")["seq", "name"],
        ]
    )
    code = names.group_by("seq").agg(text=col("name").head(_MOST_NAMES))
    texts = {
        Field.TITLE: commits.select("seq", text=title),
        Field.MESSAGE: read(Messages).join(numbers, on="commit").select("seq", text="message"),
        Field.CODE: code.with_columns(col("text").list.join(" ")),
    }
    return {field: rows.drop_nulls().sort("seq") for field, rows in texts.items()}
