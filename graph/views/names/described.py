"""A line about each node that a name or a search found, which tells it from the others."""

import polars as pl

from ...schema import Declarations, Files, Sources, Symbols
from ...snapshot import Snapshot
from ...table import among
from ..homes import repositories_of
from ..scope import commit_table
from ..wording import count
from .lookup import nodes_with

__all__ = ["described"]


def described(snapshot: Snapshot, hits: pl.DataFrame) -> pl.DataFrame:
    """The `id`, `kind`, `label` and `detail` of each hit, which has an `id` and a `name`.

    One that is no node is left out. Where the graph has several sources, the detail starts with
    the hit's own.
    """
    nodes = nodes_with(snapshot, hits["id"])
    nodes = hits.join(nodes.drop("name"), on="id", maintain_order="left")
    commits, subjects = commit_table(snapshot), {}
    for column in ("id", "change"):
        subjects |= dict(commits[column, "subject"].filter(among(column, hits["id"])).rows())
    declared = snapshot.table(Declarations).filter(among("id", hits["id"]))
    declared = declared.join(snapshot.table(Files), left_on="file", right_on="id")
    places = {id: f"{path}:{line}" for id, path, line in declared["id", "path", "start"].rows()}
    symbols = snapshot.table(Symbols)
    renamed = symbols.filter(among("id", hits["id"]))["id", "renamed_to"]
    renamed = renamed.join(symbols.select("name", renamed_to="id"), on="renamed_to")
    successors = dict(renamed["id", "name"].rows())
    sources = dict(snapshot.table(Sources)["id", "name"].rows())
    homes = dict(repositories_of(snapshot, hits["id"]).rows()) if len(sources) > 1 else {}
    rows = []
    columns = "id", "name", "kind", "label", "weight", "gone", "default"
    for id, name, kind, label, weight, gone, default in nodes[columns].rows():
        ended = f"renamed to {successors[id]}" if id in successors else "removed"
        state = ended if gone else default and f"default {default}"
        notes = [
            # A function's weight is only the commits that name it, and not those that edit it.
            places.get(id) or (weight and count(weight, "commit")),
            state,
            name not in (label, None) and f"also {name}",
        ]
        detail = subjects[id] if id in subjects else ", ".join(filter(None, notes)) or kind
        home = f"{sources[homes[id]]}: " if id in homes else ""
        rows.append((id, kind, label, home + (detail or "")))
    schema = dict.fromkeys(["id", "kind", "label", "detail"], pl.String)
    return pl.DataFrame(rows, schema, orient="row")
