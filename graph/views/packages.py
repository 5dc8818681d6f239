"""The packages of a monorepo: which one a question is about, and where changes first shipped."""

from collections.abc import Iterable

import polars as pl
from polars import col

from ..packages import nearest_folder
from ..schema import Commits, Packages, Refs, Shipments
from ..snapshot import Snapshot
from ..table import among
from .wording import label

__all__ = ["changes_of", "first_shipments", "package_of_refs", "shipping_facts"]


def first_shipments(snapshot: Snapshot, changes: pl.Series, paths: Iterable[str] = ()) -> Shipments:
    """One row for each change: that of a package which ships one of `paths`, or else its first."""
    rows = snapshot.table(Shipments).filter(among("change", changes))
    owners = among("package", _packages_with(snapshot, list(paths))).fill_null(False)
    rows = rows.sort(~owners, maintain_order=True)
    return Shipments.of(rows.unique("change", keep="first", maintain_order=True))


def package_of_refs(snapshot: Snapshot, ids: Iterable[str]) -> str | None:
    """The package that the tags among these refs release, if it is one of a monorepo's."""
    tagged = snapshot.table(Refs).filter(among("id", ids))["package"].drop_nulls()
    packages = _of_monorepos(snapshot).filter(among("id", tagged))
    return packages.item(0, "id") if tagged.n_unique() == 1 and packages.height else None


def changes_of(snapshot: Snapshot, package: str) -> pl.Series:
    """The changes that are part of a package."""
    return snapshot.table(Shipments).filter(package=package)["change"]


def shipping_facts(snapshot: Snapshot, commit: str) -> dict[str, object]:
    """A story's lines about where a commit's change first shipped, for each of its packages."""
    change, own_release = snapshot.table(Commits).filter(id=commit)["change", "release"].row(0)
    rows = snapshot.table(Shipments).filter(change=change)
    if rows["unknown"].any():
        return {"First shipped": "unknown: it is in no package that has release tags"}
    shipped = rows.drop_nulls("release")
    releases = []
    for release, carrier in shipped["release", "commit"].rows():
        as_port = carrier != commit and release != own_release
        port = f", as {label(snapshot, carrier)}" if as_port else ""
        releases.append(label(snapshot, release) + port)
    waiting = rows.filter(col("release").is_null())["package"]
    return {
        "First shipped": releases and ("\n".join(releases), shipped.item(0, "release")),
        "Not yet in": ", ".join(_of_monorepos(snapshot).filter(among("id", waiting))["name"]),
    }


def _of_monorepos(snapshot: Snapshot) -> pl.DataFrame:
    """The packages whose folders are known, and are not the whole of their repository."""
    packages = snapshot.table(Packages).filter(col("folders").list.len() > 0)
    return packages.filter((pl.len().over("repository") > 1) | ~col("folders").list.contains(""))


def _packages_with(snapshot: Snapshot, paths: list[str]) -> pl.Series:
    owners = _of_monorepos(snapshot).select("id", "folders").explode("folders")
    known = set(owners["folders"])
    return owners.filter(among("folders", {nearest_folder(path, known) for path in paths}))["id"]
