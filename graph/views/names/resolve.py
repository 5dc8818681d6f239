"""From a name that a person types to the one node that it means."""

import re
from collections.abc import Iterator, Sequence

import polars as pl
from polars import col

from ...errors import CommitkgError
from ...model import Kind
from ...schema import Declarations
from ...snapshot import Snapshot
from ...table import among, node_ids
from ..scope import Scope, folder_table
from .declarations import name_parts
from .described import described
from .lookup import (
    commits_called,
    functions_called,
    kinds_named,
    name_key,
    names_holding,
    names_near,
    names_where,
    nodes_labelled,
    nodes_with,
    refs_numbered,
)

__all__ = ["UnknownNameError", "candidates", "folder_path", "resolve"]

_DECLARED = [Kind.FUNCTION, Kind.CLASS]
_SUGGESTED = 5


class UnknownNameError(CommitkgError):
    """The `name` means no node, or several. `choices` has the columns of a search."""

    def __init__(self, message: str, choices: pl.DataFrame, name: str = "") -> None:
        super().__init__(message)
        self.choices, self.name = choices, name


def resolve(snapshot: Snapshot, name: str, *, kinds: Sequence[str] = ()) -> str:
    """The id of the one node, or folder, that `name` means."""
    hits = candidates(snapshot, name, kinds)
    if hits.height == 1:
        return hits.item(0, "id")
    if hits.height:
        choices = described(snapshot, hits)
        lines = [f"  {id}  ({detail})" for id, detail in choices["id", "detail"].head(10).rows()]
        problem = f"{name!r} names {hits.height} things. Give one of these instead:"
        raise UnknownNameError("\n".join([problem, *lines]), choices, name)
    suggested_kinds = kinds or sorted(kinds_named(snapshot) - set(_DECLARED))
    near = _suggestions(snapshot, name_key(name), suggested_kinds)
    advice = (
        f"Did you mean {', '.join(near['label'])}?" if near.height else "Try `commitkg search`."
    )
    what = " or ".join(kinds) or "name"
    raise UnknownNameError(f"The graph has no {what} {name!r}. {advice}", near, name)


def candidates(snapshot: Snapshot, name: str, kinds: Sequence[str] = ()) -> pl.DataFrame:
    """The `id`, `kind` and `name` of the nodes that `name` fits best, the busiest first."""
    for hits in _fits(snapshot, name, kinds):
        if hits.is_empty():
            continue
        present = hits.filter(~col("gone"))
        hits = (present if present.height else hits).unique("id", maintain_order=True)
        # Of several programs' flags, one has the plain id, and its story names the others.
        if hits.height > 1 and (hits["kind"] == Kind.FLAG).all():
            plain = hits.filter(col("id") == node_ids(Kind.FLAG, col("label")))
            hits = plain if hits["label"].n_unique() == 1 and plain.height else hits
        return hits.sort(-col("weight"), "id").select("id", "kind", "name")
    return pl.DataFrame(schema=dict.fromkeys(["id", "kind", "name"], pl.String))


def _fits(snapshot: Snapshot, name: str, kinds: Sequence[str]) -> Iterator[pl.DataFrame]:
    """The nodes that fit a name in each way, from the closest fit to the loosest."""
    key = name_key(name)
    if "/" in name:
        yield nodes_with(snapshot, [name.strip()], kinds)
    in_code, is_declared = ~col("text_only"), among("kind", _DECLARED)
    if key == name.strip().lower():
        yield nodes_labelled(snapshot, name.strip(), kinds).filter(in_code, ~is_declared)
    names = names_where(snapshot, col("key").eq(key) | col("key").str.ends_with(f"/{key}"), kinds)
    names = names.filter(~is_declared)
    equal = names.filter(key=key)
    # Code tells names apart by case: the class `Shelf` is not the function `shelf`.
    apis = equal.filter(kind=Kind.API)
    if apis.height and not (apis["name"] == name.strip()).any():
        yield functions_called(snapshot, name, kinds).filter(
            among("id", _spelled_so(snapshot, name))
        )
    yield equal.filter("own", in_code)
    yield equal.filter(in_code)
    yield commits_called(snapshot, key, kinds)
    ending = names.filter(col("key") != key, among("kind", [Kind.FILE, Kind.FOLDER]))
    yield ending.filter("own", in_code)
    yield ending.filter(in_code)
    # A function has a common name more often than anything else, so it is tried late.
    yield functions_called(snapshot, name, kinds)
    yield equal
    yield ending
    if re.fullmatch(r"v?\d+(\.\d+)+", key) and (not kinds or Kind.RELEASE in kinds):
        yield refs_numbered(snapshot, key).filter(kind=Kind.RELEASE)


def _spelled_so(snapshot: Snapshot, name: str) -> pl.Series:
    """The declarations whose bare name is the last part of `name`, letter for letter."""
    return snapshot.table(Declarations).filter(name=name_parts(name)[-1])["id"]


def folder_path(snapshot: Snapshot, name: str) -> str:
    """The whole path of a folder that is named by its end, as `resolve` allows."""
    path, folders = Scope(folder=name).prefix.rstrip("/"), folder_table(snapshot)
    if not path or path in folders["path"]:
        return path
    return folders.filter(id=resolve(snapshot, name, kinds=[Kind.FOLDER])).item(0, "path")


def _suggestions(snapshot: Snapshot, key: str, kinds: Sequence[str]) -> pl.DataFrame:
    hits = names_holding(snapshot, key, kinds) if key else nodes_with(snapshot, ())["id", "name"]
    if key and hits.is_empty():
        hits = names_near(snapshot, key, kinds)
    return described(snapshot, hits.head(_SUGGESTED))
