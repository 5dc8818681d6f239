"""Writing a snapshot's full-text index, with SQLite's FTS5.

Each field is a table of its own, so that a long message does not lower the score of its title. A
row's number is its commit's `seq`. The index is written whole for each snapshot, so it never holds
a word of a commit that has left the graph.
"""

import sqlite3
from contextlib import closing
from enum import StrEnum
from pathlib import Path

import polars as pl
from polars import col

from ..schema import Commits, Events, Functions, Messages, Symbols, Touches
from ..table import TableSet

__all__ = ["Field", "split_identifiers", "write_index"]

_MOST_NAMES = 200  # of one commit; a bulk edit says little about any of its files
_CAMEL_CASE = r"[A-Za-z0-9]*(?:[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2})[A-Za-z0-9]*"


class Field(StrEnum):
    """The parts of a commit that are searched."""

    TITLE = "title"
    MESSAGE = "message"
    CODE = "code"  # the paths, functions, flags and APIs that it changes


def write_index(tables: TableSet, path: Path) -> None:
    try:
        with closing(sqlite3.connect(path)) as index, index:
            index.execute("PRAGMA journal_mode = OFF")
            index.execute("PRAGMA synchronous = OFF")
            for field, texts in _texts(tables).items():
                index.execute(
                    f"CREATE VIRTUAL TABLE {field} "
                    "USING fts5(text, content='', tokenize='porter unicode61')"
                )
                rows = texts.drop_nulls().sort("seq").select("seq", _with_parts(col("text")))
                insert = f"INSERT INTO {field} (rowid, text) VALUES (?, ?)"
                index.executemany(insert, rows.iter_rows())
    except sqlite3.OperationalError as error:  # such as a full disk
        raise OSError(f"{path.name}: {error}") from error


def split_identifiers(text: pl.Expr) -> pl.Expr:
    """`parseHTTPHeader` as `parse HTTP Header`. The tokenizer itself splits at `_`, `.` and `/`."""
    text = text.str.replace_all(r"([a-z0-9])([A-Z])", "$1 $2")
    return text.str.replace_all(r"([A-Z])([A-Z][a-z]{2})", "$1 $2")


def _with_parts(text: pl.Expr) -> pl.Expr:
    return text + " " + split_identifiers(text.str.extract_all(_CAMEL_CASE).list.join(" "))


def _texts(tables: TableSet) -> dict[Field, pl.DataFrame]:
    commits = tables[Commits].select("seq", "title", "headline", commit="id")
    headline = pl.when(~col("title").str.contains(col("headline"), literal=True)).then("headline")
    title = pl.concat_str("title", headline, separator=" ", ignore_nulls=True)
    symbols = tables[Events].join(tables[Symbols], left_on="symbol", right_on="id")
    names = pl.concat(
        [
            symbols.join(commits, on="commit").select("seq", "name").unique().sort("seq", "name"),
            tables[Touches].select("seq", name="path"),
            tables[Functions].join(commits, on="commit", maintain_order="left")["seq", "name"],
        ]
    )
    code = names.group_by("seq").agg(text=col("name").head(_MOST_NAMES))
    return {
        Field.TITLE: commits.select("seq", text=title),
        Field.MESSAGE: tables[Messages].join(commits, on="commit").select("seq", text="message"),
        Field.CODE: code.with_columns(col("text").list.join(" ")),
    }
