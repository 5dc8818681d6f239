"""Reading a snapshot's full-text index."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import polars as pl

from ..errors import DamagedSnapshotError
from ..folder import SEARCH_INDEX
from ..snapshot import Snapshot
from .indexing import Field

__all__ = ["Index", "open_index"]

_SCORES = {"seq": pl.Int32, "score": pl.Float64}


class Index:
    """A term is a word or a phrase, of letters, digits and spaces only. Stems are compared."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def scores(
        self, field: Field, terms: Sequence[str], among: Sequence[int] | None = None
    ) -> pl.DataFrame:
        """The `seq` and BM25 `score` of each commit that has any of the terms in a field."""
        query = f"SELECT rowid, -bm25({field}) FROM {field} WHERE {field} MATCH ?"
        values = [_joined(terms, "OR")]
        if among is not None:
            # Without the `+`, SQLite would search again for each of the rows.
            query += " AND +rowid IN (SELECT value FROM json_each(?))"
            values.append(json.dumps(among))
        rows = self._connection.execute(query, values).fetchall() if terms else []
        return pl.DataFrame(rows, _SCORES, orient="row")

    def holding(self, field: Field, terms: Sequence[str]) -> list[int]:
        """The commits that have all of the terms in a field."""
        query = f"SELECT rowid FROM {field} WHERE {field} MATCH ?"
        rows = self._connection.execute(query, [_joined(terms, "AND")]) if terms else []
        return [seq for (seq,) in rows]

    def knows(self, word: str) -> bool:
        """Whether any commit has the word."""
        for field in Field:
            query = f"SELECT 1 FROM {field} WHERE {field} MATCH ? LIMIT 1"
            if self._connection.execute(query, [f'"{word}"']).fetchone():
                return True
        return False


@contextmanager
def open_index(snapshot: Snapshot) -> Iterator[Index]:
    """As the file is immutable, SQLite takes no lock and needs no right to write."""
    address = (snapshot.path / SEARCH_INDEX).absolute().as_uri() + "?mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(address, uri=True)) as connection:
            yield Index(connection)
    except sqlite3.DatabaseError as error:
        raise DamagedSnapshotError(snapshot.graph, "the search index cannot be read") from error


def _joined(terms: Sequence[str], operator: str) -> str:
    return f" {operator} ".join(f'"{term}"' for term in terms)
