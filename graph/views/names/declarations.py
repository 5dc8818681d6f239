"""Finding functions and classes by the names that people give them."""

import re

import polars as pl
from polars import col

from ...paths import is_product
from ...schema import Declarations, Files, Functions
from ...snapshot import Snapshot

__all__ = ["declarations_called", "edits_of", "name_parts"]


def name_parts(name: str) -> list[str]:
    """The parts of `tsdb.Open`, `Shelf::open()` or `Shelf#open`."""
    return re.split(r"\.|::|#|/", name.strip().removesuffix("()"))


def declarations_called(snapshot: Snapshot, name: str) -> pl.DataFrame:
    """The Declarations that a name fits best, each with its file's `path`.

    What stands before the bare name may be a class, a namespace, a module or a folder.
    """
    *owners, bare = name_parts(name)
    found = snapshot.table(Declarations).filter(col("name").str.to_lowercase() == bare.lower())
    if found.is_empty():
        return found.with_columns(path=pl.lit(None, pl.String))
    files = snapshot.table(Files).select("path", file="id")
    found = found.join(files, on="file", maintain_order="left")
    place = (col("path").str.replace(r"\.\w+$", "") + "/" + col("label")).str.to_lowercase()
    place = "/" + place.str.replace_all(r"\.|::", "/")
    wanted = [pl.escape_regex(part.lower()) for part in (*owners, bare)]
    is_public_name = col("public_name").eq_missing(name.strip().removesuffix("()"))
    found = found.filter(is_public_name | place.str.contains("/" + "/(?:.*/)?".join(wanted) + "$"))
    in_a_row = place.str.ends_with("/" + "/".join([*owners, bare]).lower())
    is_member = col("parent").is_not_null()
    exact = is_public_name & bool(owners)
    # Each of these in turn narrows the choice, unless it would leave nothing.
    for better in (exact, col("name") == bare, is_product(col("path")), in_a_row, "has_body"):
        if (kept := found.filter(better)).height:
            found = kept
    # `module.open` is the module's own function, if it has one, and not some class's method.
    if owners and (kept := found.filter(~is_member)).height:
        found = kept
    return found


def edits_of(snapshot: Snapshot, bare: str) -> pl.DataFrame:
    """The rows of Functions for every function of this name, each with its file's `path`."""
    called = col("name").eq(bare) | col("name").str.ends_with(f"::{bare}")
    files = snapshot.table(Files).select("path", file="id")
    return snapshot.table(Functions).filter(called).join(files, on="file")
