"""Keeps a syntax error from looking like an API that came or went."""

import re
from typing import Any

import polars as pl

from ...graph.model import Difference
from ...graph.repository import ApiDifferences
from ..code.structure.parse import UnreadableError, parse
from ..code.structure.tree import READERS
from ..sources.git.blobs import read_blobs
from ..sources.git.command import Git

__all__ = ["less_misread"]


def less_misread(
    git: Git, rows: ApiDifferences, old: pl.DataFrame, new: pl.DataFrame
) -> ApiDifferences:
    """Each tree has a `path` and `key`. A file where this happens gets the row of an unread one.

    It happens where the side that seems to lack an API has the start of its signature in the same
    file, yet no declaration of that name could be parsed there.
    """
    numbered = rows.with_row_index()
    sides = [
        numbered.filter(what=Difference.REMOVED).with_columns(path="old_path", text="before"),
        numbered.filter(what=Difference.ADDED).with_columns(text="after"),
    ]
    suspects = pl.concat(
        side.join(tree, on="path") for side, tree in zip(sides, (new, old), strict=True)
    )
    by_key = suspects.drop_nulls("text").partition_by("key", as_dict=True)
    keys = [str(key).split(":") for (key,) in by_key]
    sources = read_blobs(git, [blob for _, blob in keys]) if keys else ()
    misread = []
    for (reader, _), own, source in zip(keys, by_key.values(), sources, strict=True):
        written = [row for row in own.iter_rows(named=True) if _is_written(row, source or b"")]
        if source and written:
            misread += _undeclared(reader, source, written)
    unread = ApiDifferences.of(numbered.filter(pl.col("index").is_in(misread)))
    paths = unread.select(path=pl.coalesce("path", "old_path")).unique().sort("path")
    kept = ApiDifferences.of(numbered.filter(~pl.col("index").is_in(misread)))
    return ApiDifferences.of(pl.concat([kept, ApiDifferences.of(paths)]))


def _is_written(row: dict[str, Any], source: bytes) -> bool:
    """Whether a line that is no comment starts as the signature does, up to the name."""
    head, name, _ = row["text"].partition(row["bare"])
    if not name or name.encode() not in source:
        return False
    words = r"\s*".join(map(re.escape, (head + name).split()))
    return bool(re.search(rf"(?m)^[\w \t]*\b{words}\s*[(<={{:]".encode(), source))


def _undeclared(reader: str, source: bytes, rows: list[dict[str, Any]]) -> list[int]:
    try:
        parsed = parse(READERS[reader], source)
    except UnreadableError:
        return []
    if not (parsed.root and parsed.root.has_error):
        return []
    names = {declaration.name for declaration in parsed.outline.declarations}
    return [row["index"] for row in rows if row["bare"] not in names]
