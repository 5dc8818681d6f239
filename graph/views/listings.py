"""Plain lists of what the graph holds."""

from datetime import date

import polars as pl
from polars import col

from ..model import Kind
from ..schema import Commits, Nodes, Packages, Refs, Sources
from ..snapshot import Snapshot
from ..table import among
from .scope import Scope, files_in, repository_id

__all__ = ["busiest", "days", "files", "kinds", "refs", "refs_to_compare", "repositories"]


def repositories(snapshot: Snapshot) -> list[str]:
    return sorted(snapshot.table(Nodes).filter(kind=Kind.REPOSITORY)["label"])


def refs(snapshot: Snapshot, repository: str | None) -> pl.DataFrame:
    """Newest first, each with its repository's name."""
    sources = snapshot.table(Sources)
    name = col("repository").replace(sources["id"], sources["name"])
    return _refs_in(snapshot, repository).reverse().select("id", "name", "kind", name)


def refs_to_compare(
    snapshot: Snapshot, new: str | None, repository: str | None
) -> tuple[str, str] | None:
    """The names of an old and a new ref. A `new` that names no ref counts as not given."""
    table = _refs_in(snapshot, repository)
    names = table["name"].reverse().unique(maintain_order=True).to_list()
    if len(names) < 2:
        return None
    if new is None or new not in names:
        releases = table.filter("ships", prerelease=False)
        main = releases.filter(among("package", snapshot.table(Packages).filter("main")["id"]))
        releases = main if main.height else releases
        releases = releases.unique("commit", keep="first", maintain_order=True)["name"]
        new = str(releases[-1] if len(releases) else names[0])
    if before := table.filter(name=new).item(0, "previous"):
        return table.filter(id=before).item(0, "name"), new
    return next(name for name in names if name != new), new


def files(snapshot: Snapshot, repository: str | None) -> list[str]:
    present = files_in(snapshot, Scope(repository)).filter(col("exists").ne_missing(False))
    return present["path"].unique().sort().to_list()


def kinds(snapshot: Snapshot) -> list[str]:
    return snapshot.table(Nodes)["kind"].unique().sort().to_list()


def days(snapshot: Snapshot) -> list[date]:
    moments = snapshot.table(Commits)["committed"].drop_nulls()
    return moments.dt.date().unique().sort().to_list()


def busiest(snapshot: Snapshot, kind: str) -> tuple[str, str] | None:
    top = snapshot.table(Nodes).filter(kind=kind).top_k(1, by=["weight", "id"])
    return (top.item(0, "id"), top.item(0, "label")) if top.height else None


def _refs_in(snapshot: Snapshot, repository: str | None) -> pl.DataFrame:
    table = snapshot.table(Refs)
    return table.filter(repository=repository_id(snapshot, repository)) if repository else table
